"""Check `skviz tasks` and `skviz compare` on the whole PyPTO runs of the corpus.

Usage: python .ci/check_pypto.py CORPUS
"""

import json
import sys
import tarfile
import tempfile
from pathlib import Path

from skviz import pypto
from skviz.pypto.engine import ENGINE
from skviz.pypto.reports.tasks_json import tasks_json
from skviz.pypto.tasks.calls import count_calls

SLOWER_THAN = {"rms_norm-2x1024": "rms_norm-8x1024", "attention-32x16": "attention-128x32"}
NOT_IN_A_SWIMLANE = ("total", "leaves")


def contains(found, expected):
    if isinstance(expected, dict):
        return all(contains(found.get(key), value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(contains, found, expected))
    return found == expected


def report_on(program):
    run = pypto.kernel_run(program)
    return tasks_json(run, run.check)


def checks_of_a_run(archive, expected):
    program = pypto.load(archive)
    found = report_on(program)
    for key, value in expected.items():
        yield key, contains(found[key], value)
    if expected["unit"] != "cycles":
        yield "verdict", found["verdict"] == "not_replayed"
        return
    yield "verdict", found["verdict"] == "match"
    calls = count_calls(program)
    yield "calls", all(calls[leaf["hash"]].total == leaf["calls"] for leaf in expected["leaves"])
    alone = swimlane_alone(archive)
    for key in expected.keys() - NOT_IN_A_SWIMLANE:
        yield f"{key} of the swimlane", contains(alone[key], expected[key])


def swimlane_alone(archive):
    with tarfile.open(archive) as packed, tempfile.TemporaryDirectory() as folder:
        member = next(each for each in packed if each.name.endswith("merged_swimlane.json"))
        path = Path(folder, "renamed.json")
        path.write_bytes(packed.extractfile(member).read())
        return report_on(pypto.load(path))


def all_checks(runs):
    for name, expected in json.loads((runs / "expected.json").read_text()).items():
        for check, passed in checks_of_a_run(runs / f"{name}.tar.xz", expected):
            yield f"{name}: {check}", passed
    for slower, faster in SLOWER_THAN.items():
        a, b = (pypto.load(runs / f"{name}.tar.xz") for name in (slower, faster))
        data = ENGINE.compare(a, {}, b, {}).data
        yield f"{faster} is faster", data["kernel"]["faster"] == "b"
        yield f"{faster} pairs up", all(pair["before"] and pair["after"] for pair in data["leaves"])


def main(corpus):
    results = list(all_checks(corpus / "dumps" / "pypto" / "runs"))
    failed = [name for name, passed in results if not passed]
    print(*failed, f"{len(results) - len(failed)} passed, {len(failed)} failed", sep="\n")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
