"""Made-up PyPTO programs: many copies of the samples' leaves, one long leaf, or a long run."""

import json
import random
import shutil
from pathlib import Path

from skviz import pypto
from skviz.pypto.model.task_record import NO_CORE
from skviz.samples import sample_path, samples_of
from tests.pypto.builder import Leaf, document_of

BYTES = 60 * 10**6
TIMES = "CostModelSimulationOutput/_simulate.swim.json"

# The samples are cut down to what skviz reads. A real program has about 6 kB for each op of a
# leaf, most of it symbolic expressions in fields and functions that are passed over.
UNREAD = [[2, 16, 4, 1, "RUNTIME_COA_GET_PARAM_OFFSET", 0, 2, 0, 10, 0, 0]] * 85


def write(path: Path, size: int = BYTES) -> None:
    chance = random.Random(0)
    paths = (sample_path(each.name) for each in samples_of("pypto"))
    programs = (json.loads(path.read_bytes()) for path in paths if path.is_file())
    leaves = [leaf for program in programs for leaf in program["functions"]]
    functions: list[str] = []
    written = 0
    while written < size:
        leaf, magic = chance.choice(leaves), len(functions) + 1
        copy = leaf | {
            "func_magicname": f"generated_leaf{magic}_{magic}",
            "rawname": f"generated_leaf{magic}",
            "funcmagic": magic,
            "hash": str(chance.getrandbits(64)),
            "operations": [op | {"unread": UNREAD} for op in leaf["operations"]],
        }
        functions.append(json.dumps(copy))
        written += len(functions[-1])
    path.write_text(f'{{"functions": [{", ".join(functions)}], "version": "2.0"}}\n')


def write_run(folder: Path, tasks: int) -> None:
    """A sample's tasks again and again, each time as a batch, with the times of our own replay."""
    sample = sample_path("attention-small-tiles")
    shutil.copytree(sample, folder)
    header, *lines = (sample / "dyn_topo.txt").read_text().split()
    batches = range(tasks // len(lines))
    repeated = [f"{batch},{line.partition(',')[2]}" for batch in batches for line in lines]
    (folder / "dyn_topo.txt").write_text("\n".join([header, *repeated]))
    run = pypto.kernel_run(pypto.load(folder))
    record, replay = run.record, run.check.dispatch
    assert replay is not None
    times: list[list[dict[str, int]]] = [[] for _ in record.cores]
    for task, core in enumerate(replay.core_of):
        if core != NO_CORE:
            key = {"seqNo": record.batches[task], "subGraphId": 0, "taskId": record.ids[task]}
            span = {"execEnd": replay.ends[task], "execStart": replay.starts[task]}
            times[core].append({"completeSeq": task, **span, **key})
    cores = [
        {"blockIdx": core.number, "coreType": core.type, "tasks": times[core.number]}
        for core in record.cores
    ]
    (folder / TIMES).write_text(json.dumps(cores, indent=1))
    (folder / TIMES).with_name("_simulate.stat.report.txt").write_text(
        f"Total Cycles: {replay.total}"
    )


def write_leaf(path: Path, ops: int) -> None:
    """A loop that was unrolled: each turn loads two tiles, computes, and stores one."""
    leaf = Leaf()
    while len(leaf.json["operations"]) < ops:
        light, heavy = leaf.load(), leaf.load()
        leaf.store(leaf.apply("ADD", light, leaf.apply("EXP", heavy)))
    path.write_text(json.dumps(document_of(leaf)))
