"""Compile data/pypto/kernels.py into the PyPTO samples. No NPU is needed.

    python scripts/make_pypto_samples.py PYTHON

PYTHON is the interpreter of another environment, with pypto 0.2.0, torch and sympy. The cycles
that PyPTO's own simulator reports are saved too, for the tests to compare the replay with.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from skviz.pypto.model.program import LEAF_GRAPH
from skviz.pypto.readers import program_json
from skviz.pypto.readers.programs import shareable_path
from skviz.samples import samples_of

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "data" / "pypto"
SIMULATED = ROOT / "tests" / "pypto" / "simulated_by_pypto.json"


def only_read(entry, shape):
    return {key: value for key, value in entry.items() if key in shape.__struct_encode_fields__}


def trimmed_op(op):
    op = only_read(op, program_json.JsonOperation)
    if "op_attr" in op:
        op["op_attr"] = only_read(op["op_attr"], program_json.JsonAttributes)
    if "file" in op:
        op["file"] = shareable_path(op["file"])
    return op


def trimmed_leaf(leaf):
    return only_read(leaf, program_json.JsonFunction) | {
        "operations": [trimmed_op(op) for op in leaf["operations"]],
        "tensors": [only_read(tensor, program_json.JsonTensor) for tensor in leaf["tensors"]],
        "rawtensors": [only_read(raw, program_json.JsonRawTensor) for raw in leaf["rawtensors"]],
    }


def simulated_tasks(cores):
    """For each leaf, the span of each op, counted from the start of the first."""
    tasks = defaultdict(dict)
    for core in cores:
        for events in core.get("pipeLogs", {}).values():
            for event in events:
                if match := re.match(r"(\d+) [A-Z].*TASK\[(\d+)\]", event["tileOp"]):
                    tasks[int(match[2])][match[1]] = event["execStart"], event["execEnd"]
    return [from_zero(spans) for _, spans in sorted(tasks.items())]


def from_zero(spans):
    origin = min(start for start, _ in spans.values())
    return {op: [start - origin, end - origin] for op, (start, end) in sorted(spans.items())}


def main(python):
    simulated = {}
    for sample in samples_of("pypto"):
        with tempfile.TemporaryDirectory() as folder:
            command = [Path(python).absolute(), SAMPLES / "kernels.py", sample.name]
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
            (output,) = Path(folder).glob("output/output_*")
            functions = json.loads((output / "program.json").read_text())["functions"]
            swim = output / "CostModelSimulationOutput" / "_simulate.pipe.swim.json"
            simulated[sample.name] = simulated_tasks(json.loads(swim.read_text()))
        leaves = [trimmed_leaf(leaf) for leaf in functions if leaf["graphtype"] == LEAF_GRAPH]
        program = json.dumps({"functions": leaves, "version": "2.0"}, separators=(",", ":"))
        (SAMPLES / sample.path).write_text(program + "\n")
    SIMULATED.write_text(json.dumps(simulated) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
