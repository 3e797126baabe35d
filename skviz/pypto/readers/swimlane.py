"""`merged_swimlane.json`: the trace that PyPTO draws, which holds times and dependencies alike."""

import re
from typing import Annotated, NamedTuple

from msgspec import Meta, Raw, Struct, field

from skviz.errors import InputError
from skviz.inputs.files import File
from skviz.pypto.model.task_record import HUB, NO_CORE, Core, Unit
from skviz.pypto.readers import program_json
from skviz.pypto.readers.task_graph import Call, TaskGraph
from skviz.pypto.readers.task_times import Times, core_type
from skviz.text import msg, tr

CYCLES_PER_MICROSECOND = 1800
_NANOSECONDS_PER_MICROSECOND = 1000
_ARROW_LEAD = 0.0001
"""An arrow begins this many microseconds before its task ends."""
_LANE = re.compile(r"(.+)_(\d{1,9})")
_NO_RECORD = "Fake Core"  # not a message
_HINT = re.compile(r"rootHash:(\d+),\s*callOpMagic:(\d{1,18}),\s*leafHash:(\d+)")

_Microseconds = Annotated[float, Meta(ge=-1e18, le=1e18)]


class _Arguments(Struct, rename="camel", gc=False):
    task_id: int | None = None
    seq_no: int = 0
    name: Raw = Raw()
    color: Raw = Raw()
    hint: Raw = field(default=Raw(), name="event-hint")


class _Event(Struct, gc=False):
    ph: str = ""
    name: Raw = Raw()
    id: int | str = 0
    tid: int | str = 0
    ts: _Microseconds = 0
    dur: _Microseconds = 0
    args: _Arguments | None = None


class _Trace(Struct, rename="camel"):
    trace_events: list[_Event]


class _Task(NamedTuple):
    batch: int
    id: int
    lane: int | str
    start: int
    end: int
    call: Call


def read_swimlane(file: File) -> tuple[TaskGraph, Times, Unit]:
    events = file.json(_Trace, msg("a PyPTO swimlane trace"), node_key="taskId").trace_events
    lanes = _lanes(events)
    # Only the simulator has a core for hubs.
    is_simulated = any(core.type == HUB for core in lanes.values())
    scale = CYCLES_PER_MICROSECOND if is_simulated else _NANOSECONDS_PER_MICROSECOND
    tasks = sorted(_tasks(events, lanes, scale), key=lambda task: (task.batch, task.id))
    if any(task.end < task.start for task in tasks):
        raise InputError(tr("{0}: a task ends before it starts", file.path.name))

    real = {core for core in lanes.values() if core.type not in (HUB, _NO_RECORD)}
    cores = {core: place for place, core in enumerate(sorted(real, key=_by_number))}
    times = Times(
        tuple(cores),
        [cores.get(lanes[task.lane], NO_CORE) for task in tasks],
        [task.start for task in tasks],
        [task.end for task in tasks],
    )
    calls = {call: place for place, call in enumerate(dict.fromkeys(task.call for task in tasks))}
    graph = TaskGraph(
        tuple(task.batch for task in tasks),
        tuple(task.id for task in tasks),
        list(calls),
        [calls[task.call] for task in tasks],
        _successors(events, tasks, scale),
    )
    return graph, times, "cycles" if is_simulated else "nanoseconds"


def _by_number(core: Core) -> tuple[int, str]:
    return core.number, core.type


def _lanes(events: list[_Event]) -> dict[int | str, Core]:
    lanes = {}
    for event in events:
        is_name = event.ph == "M" and program_json.text(event.name) == "thread_name"
        if (
            is_name
            and event.args
            and (named := _LANE.fullmatch(program_json.text(event.args.name)))
        ):
            lanes[event.tid] = Core(int(named[2]) - 1, core_type(named[1]))
    return lanes


def _tasks(events: list[_Event], lanes: dict[int | str, Core], scale: int) -> list[_Task]:
    tasks = []
    for event in events:
        about = event.args
        if event.ph == "X" and event.tid in lanes and about and about.task_id is not None:
            start, end = round(event.ts * scale), round((event.ts + event.dur) * scale)
            call = _call(about, lanes[event.tid])
            tasks.append(_Task(about.seq_no, about.task_id, event.tid, start, end, call))
    return tasks


def _call(about: _Arguments, core: Core) -> Call:
    kind = "" if core.type == _NO_RECORD else core.type
    label = program_json.text(about.color)
    if hint := _HINT.search(program_json.text(about.hint)):
        return Call(hint[1], int(hint[2]), hint[3], kind, label=label)
    return Call(core_type=kind, label=label)


def _successors(events: list[_Event], tasks: list[_Task], scale: int) -> list[tuple[int, ...]]:
    """An arrow names no task. Its two ends are known by their lanes and times."""
    ending = {(task.lane, task.end): place for place, task in enumerate(tasks)}
    starting = {(task.lane, task.start): place for place, task in enumerate(tasks)}
    sources = {
        event.id: ending.get((event.tid, round((event.ts + _ARROW_LEAD) * scale)))
        for event in events
        if event.ph == "s"
    }
    successors: list[list[int]] = [[] for _ in tasks]
    for event in events:
        if event.ph == "f":
            source = sources.get(event.id)
            target = starting.get((event.tid, round(event.ts * scale)))
            if source is not None and target is not None:
                successors[source].append(target)
    return list(map(tuple, successors))
