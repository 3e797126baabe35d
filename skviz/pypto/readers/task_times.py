"""When and where each task ran, simulated or measured, and the simulator's settings and total."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from skviz.errors import InputError
from skviz.inputs.files import File
from skviz.pypto.model.task_record import CUBE, HUB, NO_CORE, VECTOR, Core, SimulatorConfig
from skviz.pypto.readers.task_graph import TaskGraph, places_of
from skviz.text import msg, tr

_TOTAL = re.compile(rb"^Total Cycles\.*\s*:\s*(\d{1,18})\b", re.M)
_SETTING = re.compile(r"^(\w+) *= *(\S+)", re.M)
_NUMBERS = {
    "aicpuMachineNumber": "schedulers",
    "cubeMachineNumberPerAICPU": "cubes_each",
    "vecMachineNumberPerAICPU": "vectors_each",
    "completionCycles": "poll_delay",
    "resolveCycles": "resolve_delay",
    "schedulerCycles": "dispatch_delay",
}


class JsonTask(Struct, rename="camel", gc=False):
    task_id: int
    exec_start: int
    exec_end: int
    seq_no: int = 0


class JsonCore(Struct, rename="camel"):
    block_idx: int
    core_type: str
    tasks: list[JsonTask] | None = None


class Times(NamedTuple):
    """The columns of a `TaskRecord` that have these names."""

    cores: tuple[Core, ...]
    core_of: list[int]
    starts: list[int]
    ends: list[int]


def core_type(name: str) -> str:
    """
    >>> core_type("AIC_0"), core_type("AI-CPU")
    ('AIC', 'AI-CPU')
    """
    return name[:3] if name[:3] in (CUBE, VECTOR, HUB) else name


def read_cores(file: File) -> list[JsonCore]:
    cores = file.json(list[JsonCore], msg("a list of PyPTO task times"), node_key="taskId")
    return sorted(cores, key=lambda core: core.block_idx)


def keys_in(cores: list[JsonCore]) -> Iterator[tuple[int, int]]:
    return ((task.seq_no, task.task_id) for core in _real(cores) for task in core.tasks or ())


def join_times(cores: list[JsonCore], file: File, graph: TaskGraph, graph_file: File) -> Times:
    count, places = len(graph.ids), places_of(graph.batches, graph.ids)
    known: dict[Core, int] = {}
    core_of, starts, ends = [NO_CORE] * count, [0] * count, [0] * count
    for core in _real(cores):
        index = known.setdefault(Core(core.block_idx, core_type(core.core_type)), len(known))
        for task in core.tasks or ():
            try:
                place = places[task.seq_no][task.task_id]
            except KeyError:
                raise _refusal(task, None, file, graph_file) from None
            if core_of[place] != NO_CORE or task.exec_end < task.exec_start:
                raise _refusal(task, place, file, graph_file)
            core_of[place], starts[place], ends[place] = index, task.exec_start, task.exec_end
    return Times(tuple(known), core_of, starts, ends)


def _real(cores: list[JsonCore]) -> list[JsonCore]:
    """The simulator lists hubs on a core of their own, and all of them under batch 0."""
    return [core for core in cores if core_type(core.core_type) != HUB]


def _refusal(task: JsonTask, place: int | None, file: File, graph_file: File) -> InputError:
    facts = (file.path.name, task.task_id, task.seq_no)
    if place is None:
        message = msg(
            "{0} has times for task {1} of batch {2}, which {3} lacks: the files are from "
            "different compilations, or one is cut short"
        )
        return InputError(tr(message, *facts, graph_file.path.name))
    if task.exec_end < task.exec_start:
        return InputError(tr("in {0}, task {1} of batch {2} ends before it starts", *facts))
    return InputError(tr("{0} lists task {1} of batch {2} twice", *facts))


def read_total(report: File | None) -> int | None:
    found = _TOTAL.search(report.glimpse()) if report else None
    return int(found[1]) if found else None


def read_config(file: File | None) -> SimulatorConfig:
    """What the file does not say is as PyPTO ships."""
    found = dict(_SETTING.findall(file.glimpse().decode(errors="replace"))) if file else {}
    numbers = {
        field: int(found[name])
        for name, field in _NUMBERS.items()
        if re.fullmatch("[0-9]{1,9}", found.get(name, ""))
    }
    return SimulatorConfig(
        **numbers,
        arch=found.get("deviceArch", SimulatorConfig().arch),
        program_order=found.get("useOOOPassSeq") not in ("0", "false"),
        back_pressure=found.get("bufferBackPressure") in ("1", "true"),
    )
