"""`sk_prof_device_*.json`: when each kernel ran inside its super kernel, core by core."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct, field

from skviz.errors import InputError
from skviz.inputs.files import File
from skviz.superkernel.model.attached import Member
from skviz.superkernel.model.names import without_pids
from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.superkernel.runs.super_kernels import Fused, super_kernels_of, task_list
from skviz.text import tr

_NAME = re.compile(r"\[\d+/\d+\] ?")


class _Ids(Struct, rename="camel", frozen=True, gc=False):
    model_id: str | None = None
    sk_id: int | None = None
    node_id: int | None = None
    """A place in the task list; None for the super kernel itself."""


class _Event(Struct, gc=False):
    name: str = ""
    pid: str = ""
    tid: int = 0
    ts: float = 0
    dur: float = 0
    args: _Ids = field(default_factory=_Ids)


_ByCore = dict[tuple[str, int], list[_Event]]


def is_sk_prof(file: File) -> bool:
    return "sk_prof_device" in file.name or b'"skId"' in file.glimpse()


def read_members(checked: CheckedRun, file: File) -> tuple[Member, ...]:
    """Empty if the file has nothing of this model."""
    scopes: dict[int | None, dict[int | None, _ByCore]] = {}
    for event in file.json(list[_Event], tr("a SuperKernel profile")):
        ids = event.args
        if ids.sk_id is not None and ids.model_id in (None, checked.dump.model_id):
            places = scopes.setdefault(ids.sk_id, {})
            places.setdefault(ids.node_id, defaultdict(list))[event.pid, event.tid].append(event)
    members: list[Member] = []
    for fused in super_kernels_of(checked):
        places = scopes.get(fused.scope.scope_id, {})
        if None in places:
            members += _members(checked, fused, places, file)
    return tuple(members)


def _members(
    checked: CheckedRun, fused: Fused, places: dict[int | None, _ByCore], file: File
) -> Iterator[Member]:
    # A core whose buffer is full stops recording, so later runs are not whole.
    runs = min(len(events) for cores in places.values() for events in cores.values())
    origins = [start for start, _ in _extents(places[None], runs)]
    tasks = task_list(checked, fused.scope)
    for place, cores in places.items():
        if place is None:
            continue
        node = checked.run.graph.nodes[tasks[place]] if 0 <= place < len(tasks) else None
        name = _NAME.sub("", next(iter(cores.values()))[0].name)
        if node is None or node.name not in (name, without_pids(name)):
            raise InputError(
                tr(
                    "{0}: it is of another run: its super kernel {1} runs {2} where the dump's "
                    "does not",
                    file,
                    fused.scope.scope_id,
                    name,
                )
            )
        extents = list(zip(origins, _extents(cores, runs), strict=True))
        starts = tuple(_nanoseconds(start - origin) for origin, (start, _) in extents)
        durations = tuple(_nanoseconds(end - start) for _, (start, end) in extents)
        yield Member(node.id, starts, durations)


def _extents(cores: _ByCore, runs: int) -> list[tuple[float, float]]:
    """In each run, the earliest start and the latest end over all cores."""
    in_order = (sorted(events, key=lambda event: event.ts)[:runs] for events in cores.values())
    return [_extent(events) for events in zip(*in_order, strict=True)]


def _extent(events: Sequence[_Event]) -> tuple[float, float]:
    return min(event.ts for event in events), max(event.ts + event.dur for event in events)


def _nanoseconds(microseconds: float) -> int:
    return round(min(max(microseconds, 0), 1e12) * 1000)
