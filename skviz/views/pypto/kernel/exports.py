"""The whole kernel as a report, and as a timeline for trace viewers."""

from skviz.pypto.reports import kernel_wording as wording
from skviz.pypto.tasks.leaves import LeafUse
from skviz.pypto.tasks.run import KernelRun
from skviz.pypto.tasks.waits import NO_TASK, TaskWait
from skviz.text import tr
from skviz.views.base import Axis, Section, Slice, Timeline

LISTED_ROWS = 30
_AXES: dict[str, Axis] = {
    "cycles": "simulated cycles",  # not a message
    "ticks": "measured ticks",  # not a message
    "nanoseconds": "measured nanoseconds",  # not a message
}


def report(run: KernelRun) -> list[Section]:
    result = [tr("{0}: {1}.", wording.headline(run), wording.busyness(run)), wording.evidence(run)]
    path = run.waits.critical_path if run.record.has_dependencies else []
    sections = [
        Section(
            tr("Result"),
            [
                *result,
                tr("Basis: {0}.", wording.basis(run)),
                wording.check_sentence(run, run.check),
            ],
        ),
        Section(tr("What to try"), wording.advice(run)),
        Section(
            tr("Leaves, most work first"), _first([_leaf_line(run, use) for use in run.leaves])
        ),
        Section(tr("Critical path"), _first([_path_line(run, wait) for wait in path])),
        Section(tr("Caveats"), wording.caveats(run)),
    ]
    return [section for section in sections if section.points]


def _first(lines: list[str]) -> list[str]:
    if len(lines) <= LISTED_ROWS:
        return lines
    return [*lines[:LISTED_ROWS], tr("… and {0:count} more.", len(lines) - LISTED_ROWS)]


def _leaf_line(run: KernelRun, use: LeafUse) -> str:
    work = wording.amount(run.record.unit, use.time)
    line = tr("{0}: {1:call/calls} on {2}, {3} in all.", use.title, use.calls, use.core_type, work)
    if not run.record.has_dependencies:
        return line
    share = wording.percent(use.critical_time, run.waits.span)
    return " ".join([line, tr("It runs for {0} of the critical path.", share)])


def _path_line(run: KernelRun, wait: TaskWait) -> str:
    record, leaf = run.record, run.leaf_of(wait.task)
    return tr(
        "{0}, of {1}, waits for {2} and a gap of {3:count}, and runs for {4}.",
        wording.task_name(record, wait.task),
        leaf and leaf.title,
        tr(wording.CAUSES[wait.cause]),
        wait.gap,
        wording.amount(record.unit, run.waits.duration(wait.task)),
    )


def trace_timeline(run: KernelRun) -> Timeline:
    """A track for each core, with an arrow to each task from its last input."""
    record, waits = run.record, run.waits
    critical = {wait.task for wait in waits.critical_path} if record.has_dependencies else set()
    tracks: list[str] = []
    slices: dict[int, Slice] = {}
    for core, tasks in zip(record.cores, waits.by_core, strict=True):
        first_track = len(tracks)
        free_from: list[int] = []
        for task in tasks:
            # Measured tasks of one core can overlap, which one track cannot show.
            start, wait, leaf = record.starts[task], waits.of(task), run.leaf_of(task)
            row = next((row for row, end in enumerate(free_from) if end <= start), len(free_from))
            free_from[row : row + 1] = [record.ends[task]]
            details = {
                "batch": record.batches[task],
                "task": record.ids[task],
                "leaf": leaf and leaf.name,
                "hash": leaf and leaf.hash,
                "cause": wait.cause.value,
                "gap": wait.gap,
                "critical": task in critical,
            }
            name = leaf.title if leaf else ""
            slices[task] = Slice(
                first_track + row, name, start - run.origin, waits.duration(task), details
            )
        tracks += [core.name] * len(free_from)
    places = {task: place for place, task in enumerate(slices)}
    inputs = waits.last_inputs
    flows = [(places[inputs[task]], places[task]) for task in slices if inputs[task] != NO_TASK]
    return Timeline(_AXES[record.unit], tracks, list(slices.values()), flows)
