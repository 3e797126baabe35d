"""Made-up PyPTO programs: many copies of the samples' leaves, or one long leaf."""

import json
import random
from pathlib import Path

from skviz.samples import sample_path, samples_of
from tests.pypto.builder import Leaf, document_of

BYTES = 60 * 10**6

# The samples are cut down to what skviz reads. A real program has about 6 kB for each op of a
# leaf, most of it symbolic expressions in fields and functions that are passed over.
UNREAD = [[2, 16, 4, 1, "RUNTIME_COA_GET_PARAM_OFFSET", 0, 2, 0, 10, 0, 0]] * 85


def write(path: Path, size: int = BYTES) -> None:
    chance = random.Random(0)
    programs = (json.loads(sample_path(each.name).read_bytes()) for each in samples_of("pypto"))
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


def write_leaf(path: Path, ops: int) -> None:
    """A loop that was unrolled: each turn loads two tiles, computes, and stores one."""
    leaf = Leaf()
    while len(leaf.json["operations"]) < ops:
        light, heavy = leaf.load(), leaf.load()
        leaf.store(leaf.apply("ADD", light, leaf.apply("EXP", heavy)))
    path.write_text(json.dumps(document_of(leaf)))
