"""Measuring a process, and several things in turn."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks.generate_superkernel import GRAPH
from skviz.inputs.limits import MB

Figures = dict[str, float]
Probe = Callable[[], Figures]

MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024
JSON_LOAD = "import json, sys; json.load(open(sys.argv[1]))"
READ_CSV = "import pandas, sys; pandas.read_csv(sys.argv[1])"


def side_by_side(repeats: int, *probes: Probe) -> list[Figures]:
    """Each probe's medians. They take turns, so that a busy moment slows them all alike."""
    turns = [[probe() for probe in probes] for _ in range(repeats)]
    return [
        {name: median(figures[name] for figures in samples) for name in samples[0]}
        for samples in zip(*turns, strict=True)
    ]


def command(*arguments: object, status: int = 0) -> Probe:
    return lambda: _run_python(["-m", "skviz", *map(str, arguments)], status)


def json_load(dump: Path) -> Probe:
    path = dump if dump.is_file() else next(dump.rglob(GRAPH))
    return lambda: _run_python(["-c", JSON_LOAD, str(path)], 0)


def read_csv(table: Path) -> Probe:
    return lambda: _run_python(["-c", READ_CSV, str(table)], 0)


def _run_python(arguments: list[str], expected_status: int) -> Figures:
    with tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != expected_status:
            errors.seek(0)
            raise SystemExit(f"{arguments} ended with {process.returncode}: {errors.read()}")
    return {"time": seconds, "memory": usage.ru_maxrss * MAXRSS_UNIT / MB}
