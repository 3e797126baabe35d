"""What each leaf adds to the kernel: how often it runs, for how long, and on the critical path."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from skviz.pypto.model.naming import short_name
from skviz.pypto.model.program import Function, Program
from skviz.pypto.model.task_record import NO_CORE, TaskKind, TaskRecord
from skviz.pypto.model.titles import leaf_titles
from skviz.pypto.tasks.waits import Waits


@dataclass(frozen=True, eq=False)
class LeafUse:
    title: str
    """What its author would call it: its label or its source lines, before its generated name."""
    name: str
    hash: str
    core_type: str
    function: Function | None
    kinds: tuple[int, ...]
    calls: int
    time: int
    critical_time: int


def leaf_uses(program: Program, waits: Waits) -> list[LeafUse]:
    """Those that have a task, with the most time first."""
    record = waits.record
    calls: Counter[tuple[int, str]] = Counter()
    kind_of = record.kind_of
    for core, lane in zip(record.cores, waits.by_core, strict=True):
        for kind, count in Counter(map(kind_of.__getitem__, lane)).items():
            calls[kind, core.type] += count
    time = _times_by_kind(record)
    critical: Counter[tuple[int, str]] = Counter()
    for task, *_ in waits.critical_path:
        critical[kind_of[task], record.cores[record.core_of[task]].type] += waits.duration(task)

    groups = defaultdict(list)
    for kind, core_type in calls:
        about = record.kinds[kind]
        groups[about.leaf_name, about.leaf_hash, core_type].append((kind, core_type))
    functions = {function.name: function for function in program.leaves}
    titles = leaf_titles(program.leaves)
    uses = [
        LeafUse(
            title=titles.get(name)
            or _title([record.kinds[kind] for kind, _ in members], core_type),
            name=name,
            hash=leaf_hash,
            core_type=core_type,
            function=functions.get(name),
            kinds=tuple(kind for kind, _ in members),
            calls=sum(calls[member] for member in members),
            time=sum(time[core_type][kind] for kind, _ in members),
            critical_time=sum(critical[member] for member in members),
        )
        for (name, leaf_hash, core_type), members in groups.items()
    ]
    return sorted(uses, key=lambda use: (-use.time, use.name, use.hash))


def _times_by_kind(record: TaskRecord) -> dict[str, list[int]]:
    """For each type of core."""
    times = {core.type: [0] * len(record.kinds) for core in record.cores}
    of_core = [times[core.type] for core in record.cores]
    columns = (record.core_of, record.kind_of, record.starts, record.ends)
    for core, kind, start, end in zip(*columns, strict=True):
        if core != NO_CORE:
            of_core[core][kind] += end - start
    return times


def _title(kinds: list[TaskKind], core_type: str) -> str:
    """For a leaf that is known only from the run."""
    labels = ", ".join(dict.fromkeys(kind.label for kind in kinds if kind.label))
    first = kinds[0]
    name = short_name(first.leaf_name) or (first.leaf_hash and f"#{first.leaf_hash[:6]}")
    return f"{labels} ({name})" if labels and name else labels or name or core_type
