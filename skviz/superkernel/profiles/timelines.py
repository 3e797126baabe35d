"""`trace_view.json` and `msprof_*.json`: the kernels among their device tasks."""

from decimal import Decimal

import msgspec
import numpy as np
import pandas as pd
from msgspec import Raw, Struct, field

from skviz.errors import InputError, naming
from skviz.inputs.files import File
from skviz.superkernel.profiles.rows import COLUMNS, UNKNOWN, nanoseconds
from skviz.text import tr

DEVICE_PROCESS = "Ascend Hardware"  # not a message
_KERNEL_CORES = ("AI_", "MIX_", "KERNEL_")


class _Event(Struct, gc=False):
    ph: str = ""
    name: str = ""
    pid: int | str = 0
    ts: Raw = Raw(b"0")
    dur: Raw = Raw(b"0")
    args: Raw = Raw(b"{}")


class _Process(Struct):
    name: object = ""


class _Task(Struct, gc=False):
    model: int = field(default=UNKNOWN, name="Model Id")
    core: str = field(default="", name="Task Type")
    stream: int = field(default=UNKNOWN, name="Physic Stream Id")
    task: int = field(default=UNKNOWN, name="Task Id")


def is_timeline(file: File) -> bool:
    head = file.glimpse()
    return head.lstrip().startswith(b"[") and b'"ph"' in head and b'"skId"' not in head


def read_timeline(file: File) -> pd.DataFrame:
    events = file.json(list[_Event], tr("a profiler's timeline"))
    try:
        rows = _kernel_rows(events)
    except (msgspec.DecodeError, ArithmeticError) as fault:
        kind = tr("a profiler's timeline")
        raise InputError(tr("{0}: not {1} ({2})", file, kind, fault)) from fault
    table = pd.DataFrame(rows, columns=[*COLUMNS, "name", "type", "core"])
    with naming(file):
        return table.assign(start=nanoseconds(np.asarray(table["start"], "S32")) if rows else 0)


def _kernel_rows(events: list[_Event]) -> list[tuple[object, ...]]:
    names = (each for each in events if each.name == "process_name")
    pids = [
        e.pid for e in names if msgspec.json.decode(e.args, type=_Process).name == DEVICE_PROCESS
    ]
    devices = {pid: number for number, pid in enumerate(pids)}
    decode = msgspec.json.Decoder(_Task, strict=False).decode
    duration_of = msgspec.json.Decoder(Decimal).decode
    rows: list[tuple[object, ...]] = []
    for event in events:
        if event.ph != "X" or event.pid not in devices:
            continue
        task = decode(event.args)
        if task.core.startswith(_KERNEL_CORES):
            ids = (devices[event.pid], task.model, task.stream, task.task, UNKNOWN)
            start = bytes(event.ts).strip(b'"')
            duration = max(0, round(duration_of(event.dur) * 1000))
            rows.append((*ids, start, duration, event.name, "", task.core))
    return rows
