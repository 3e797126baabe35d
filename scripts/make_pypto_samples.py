"""Compile the kernels in data/pypto into the PyPTO samples. No NPU is needed.

    python scripts/make_pypto_samples.py PYTHON

PYTHON is the interpreter of another environment, with pypto 0.2.0, torch and sympy. The cycles
that PyPTO's own simulator reports are saved too, for the tests to compare the replay with.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

from skviz.pypto.model.program import LEAF_GRAPH
from skviz.pypto.readers import program_json
from skviz.pypto.readers.programs import shareable_path
from skviz.pypto.readers.task_times import JsonTask
from skviz.samples import samples_of

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "data" / "pypto"
SIMULATED = ROOT / "tests" / "pypto" / "cost_model" / "simulated_by_pypto.json"
SIMULATION = "CostModelSimulationOutput"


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


def trimmed_caller(function):
    """Of a function that is no leaf, only its calls matter."""
    calls = [op for op in function["operations"] if "calleehash" in op]
    ops = [{key: op[key] for key in ("opmagic", "opcode", "calleehash")} for op in calls]
    tables = {"operations": ops, "tensors": [], "rawtensors": [], "incasts": [], "outcasts": []}
    return only_read(function, program_json.JsonFunction) | tables


def save(path, data):
    path.write_text(json.dumps(data, separators=(",", ":")) + "\n")


def save_run(output, sample):
    """The program with its callers, the task graph, the times and the total."""
    functions = [
        trimmed_leaf(each) if each["graphtype"] == LEAF_GRAPH else trimmed_caller(each)
        for each in json.loads((output / "program.json").read_text())["functions"]
    ]
    kept = [each for each in functions if each["operations"]]
    save(sample / "program.json", {"functions": kept, "version": "2.0"})
    shutil.copy(output / "dyn_topo.txt", sample)
    times, report = (
        Path(SIMULATION, f"_simulate.{each}") for each in ("swim.json", "stat.report.txt")
    )
    cores = json.loads((output / times).read_text())
    for core in cores:
        core["tasks"] = [only_read(task, JsonTask) for task in core.get("tasks") or ()]
    save(sample / times, cores)
    (sample / report).write_text(re.search("Total Cycles.*\n", (output / report).read_text())[0])


@contextmanager
def compiled(python, *arguments):
    """The output folder of a kernel."""
    with tempfile.TemporaryDirectory() as folder:
        script = shutil.copy(arguments[0], Path(folder, "kernels.py"))
        command = [Path(python).absolute(), script, *arguments[1:]]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        (output,) = Path(folder).glob("output/output_*")
        yield output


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
        path = SAMPLES / sample.path
        if path.is_dir():
            source = path.parent / "kernels.py.txt"
            with compiled(python, source, path.parent.name, path.name) as output:
                save_run(output, path)
            continue
        with compiled(python, SAMPLES / "kernels.py", sample.name) as output:
            functions = json.loads((output / "program.json").read_text())["functions"]
            swim = output / SIMULATION / "_simulate.pipe.swim.json"
            simulated[sample.name] = simulated_tasks(json.loads(swim.read_text()))
        leaves = [trimmed_leaf(leaf) for leaf in functions if leaf["graphtype"] == LEAF_GRAPH]
        save(path, {"functions": leaves, "version": "2.0"})
    SIMULATED.write_text(json.dumps(simulated) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
