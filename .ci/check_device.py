"""Check `time` and `locate` on the corpus's profiles and fault logs. Argument: the corpus."""

import contextlib
import gzip
import io
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from skviz import superkernel as sk
from skviz.cli import main

DUMPS = Path(sys.argv[1], "dumps")
TOLERANCE_US = 0.002
SIX_KERNELS = [
    ("GroupedMatmul", 20, 0),
    ("DequantSwigluQuant", 0, 36),
    ("gelu_custom_kernel", 0, 36),
    ("GroupedMatmul", 20, 20),
    ("DynamicQuant", 0, 40),
    ("clear_ops", 20, 40),
]

Check = tuple[str, bool]


def skviz(*arguments: object) -> Any:
    """The JSON, or the message of a refusal."""
    out, err = io.TextIOWrapper(io.BytesIO()), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main([*map(str, arguments), "--json"])
    return err.getvalue() if status else json.loads(out.buffer.getvalue())


def dump(name: str) -> Path:
    return next((DUMPS / "superkernel" / name).glob("sk_meta*"))


def are_close(ours: dict[Any, float], theirs: dict[Any, list[float]]) -> bool:
    return all(abs(ours[key] - median(times)) < TOLERANCE_US for key, times in theirs.items())


def synthetic_profiles() -> Iterator[Check]:
    for folder in sorted((DUMPS / "profiles" / "synthetic").iterdir()):
        expected = json.loads(gzip.decompress((folder / "expected.json.gz").read_bytes()))
        for name, truth in expected["profiles"].items():
            side, flag = ("on", "--profile") if name == "on" else ("off", "--baseline")
            report = skviz("time", dump(folder.name), flag, folder / name)
            scopes = {each["scope"]: each[f"{side}_us"] for each in report["scopes"]}
            nodes = {str(each["node"]): each for each in report["nodes"]}
            is_right = (
                are_close(report["span_us"], {side: truth["spans"]})
                and are_close(scopes, {each["scope"]: each["spans"] for each in truth["scopes"]})
                and are_close({k: v[f"{side}_us"] for k, v in nodes.items()}, truth["nodes"])
                and are_close(
                    {k: v["inside_us"] for k, v in nodes.items()}, truth.get("inner_nodes", {})
                )
            )
            yield f"time {folder.name} {name}", is_right


def real_profiles() -> Iterator[Check]:
    real = DUMPS / "profiles" / "real"
    model = sk.Model(cube_cores=20, vector_cores=40)
    stream = model.stream()
    for name, cube, vector in SIX_KERNELS:
        stream.kernel(name, cube=cube, vector=vector)
    pair = {"profile": real / "six-kernels" / "on", "baseline": real / "six-kernels" / "off"}
    on, off = sk.times(sk.attach(model, **pair)).span
    yield "six-kernels", (on.values, off.values) == ([597.52, 587.9], [619.64, 616.78])
    for file in sorted(real.glob("eager-*/*")):
        refusal = skviz("time", dump("small"), "--baseline", file)
        yield f"{file.parent.name} {file.name}", "eager" in refusal or "level 0" in refusal


def faults() -> Iterator[Check]:
    for log in sorted((DUMPS / "faults").glob("*/*")):
        if log.name == "expected.json":
            continue
        truth = json.loads(log.with_name("expected.json").read_text())
        (ours,) = skviz("locate", dump(truth["dump"]), "--log", log)["faults"]
        yield f"locate {log.parent.name} {log.name}", is_located(ours, truth, "tail" in log.name)
        other = dump("small" if truth["dump"] != "small" else "compare-base")
        yield f"refuse {log}", "another run" in skviz("locate", other, "--log", log)


def is_located(ours: dict[str, Any], truth: dict[str, Any], lacks_runtime: bool) -> bool:
    def cores(fault: dict[str, Any]) -> dict[object, object]:
        return {
            (core["type"], core["core"]): core.get("candidates")
            or [core[key] for key in ("state", "node", "after", "reported")]
            for core in fault["cores"]
        }

    suspects = truth["cores"][0].get("candidates", truth["cause"]["nodes"])
    return (
        ours["kind"] == (None if lacks_runtime else truth["kind"])
        and all(ours[key] == truth[key] for key in ("scope", "scope_id", "launch_node"))
        and sorted(ours["suspects"]) == sorted(suspects)
        and cores(ours) == cores(truth)
    )


if __name__ == "__main__":
    checks = [*synthetic_profiles(), *real_profiles(), *faults()]
    failed = [name for name, is_right in checks if not is_right]
    print(*failed, f"{len(checks) - len(failed)} passed, {len(failed)} failed", sep="\n")
    sys.exit(bool(failed))
