"""Check skviz on the corpus's whole SuperKernel dumps. Arguments: the corpus, and the command."""

import gzip
import json
import runpy
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

CORPUS, SKVIZ = Path(sys.argv[1]), sys.argv[2]
DUMPS = CORPUS / "dumps" / "superkernel"
UNKNOWN_REVISION = "small-later"
LOGGED_OF_A_BREAK = ("reason", "trigger_node", "trigger_stream")
first_difference = runpy.run_path(str(CORPUS / "conformance" / "run.py"))["first_difference"]

Check = tuple[str, object]
"""What was checked, and what is wrong with it, if anything."""


def skviz(*arguments: object) -> Any:
    command = [SKVIZ, *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)


def dump(name: str) -> Path:
    return next((DUMPS / name).glob("sk_meta*"))


def expected(name: str) -> Any:
    return json.loads(gzip.decompress((DUMPS / name / "expected.json.gz").read_bytes()))


def replays() -> Iterator[Check]:
    for name in sorted(folder.name for folder in DUMPS.iterdir() if folder.is_dir()):
        if name == UNKNOWN_REVISION:
            yield from unknown_revision(name)
            continue
        yield f"verify {name}", first_difference({"verdict": "match"}, skviz("verify", dump(name)))
        if (DUMPS / name / "expected.json.gz").exists():
            yield f"split {name}", first_difference(expected(name), skviz("split", dump(name)))


def unknown_revision(name: str) -> Iterator[Check]:
    """No replay equals this compiler's answer, so the scopes must come from its logs."""
    answer = expected(name)
    passes = dict.fromkeys(each["pass"] for each in answer["passes"] if each["pass"][0].isupper())
    verdict = {"verdict": "unknown_revision", "unknown_revision": {"passes": list(passes)}}
    yield f"verify {name}", first_difference(verdict, skviz("verify", dump(name)))
    for scope in answer["scopes"]:
        scope["post"]["main_node"] = None
        scope["break"] = {key: scope["break"][key] for key in LOGGED_OF_A_BREAK}
    logged = {key: answer[key] for key in ("status", "iterations", "scopes")}
    yield f"split {name}", first_difference(logged, skviz("split", dump(name)))


def edits() -> Iterator[Check]:
    """The two dumps differ in one kernel, so each is the compiler's answer to editing the other."""
    pairs = [
        ("compare-base", "unfusible", "compare-rank"),
        ("compare-rank", "fusible", "compare-base"),
    ]
    for name, edit, other in pairs:
        edited = skviz("split", dump(name), "--edit", f"{edit}:176")
        yield f"edit {name}", first_difference(expected(other)["scopes"], edited["scopes"])
    compared = skviz("compare", dump("compare-base"), dump("compare-rank"))
    yield "compare", first_difference([{"a": 176, "b": 176}], compared["changed_nodes"])


def advice() -> Iterator[Check]:
    """The plans that are known for the 3k model, and the counts that the hazards' spec gives."""
    large = dump("moe-decode-3k")
    bounds = {"": 143, "bypass": 113, "bypass,excluded": 93, "bypass,excluded,rebuild": 46}
    for allow, most in bounds.items():
        plan = skviz("advise", large, "--allow", allow)["plan"]
        best = plan["if_fusible"] or plan
        replayed = skviz("explain", large, *best["args"])["launches"]["after"]
        is_right = replayed == best["launches"] <= most
        yield (
            f"plan with {allow!r}",
            None if is_right else f"{best['launches']}, replayed {replayed}",
        )
    counts = {each["kind"]: each["count"] for each in skviz("explain", large)["findings"]}
    yield "hazards", first_difference({"ONE_KERNEL": 6, "CROWDS_OUT": 15}, counts)
    yield "cautions", sorted(counts.keys() & {"MAY_SYNC_ALL_CORES", "MIXED_RATIO"})


def sizes() -> Iterator[Check]:
    large = dump("moe-decode-3k")
    with tarfile.open(large) as archive:
        unpacked = sum(member.size for member in archive)
    with tempfile.TemporaryDirectory() as folder:
        for name, most in (("session.skviz", unpacked // 100), ("page.html", 3 * 10**6)):
            size = skviz("export", large, "-o", Path(folder, name))["bytes"]
            yield f"size of {name}", f"{size:,} bytes, over {most:,}" if size > most else None


if __name__ == "__main__":
    checks = [*replays(), *edits(), *advice(), *sizes()]
    faults = [f"{name}: {fault}" for name, fault in checks if fault]
    print(*faults, f"{len(checks) - len(faults)} passed, {len(faults)} failed", sep="\n")
    sys.exit(bool(faults))
