"""A whole kernel as rows, for the command, the view and pandas."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from skviz.pypto.reports.kernel_wording import CAUSES
from skviz.pypto.tasks.run import KernelRun
from skviz.pypto.tasks.waits import Cause
from skviz.text import msg, tr

if TYPE_CHECKING:
    import pandas

Row = tuple[object, ...]

LEAF_COLUMNS = {
    "leaf": msg("Leaf"),
    "core": msg("Core"),
    "calls": msg("Calls"),
    "mean": msg("Each"),
    "time": msg("Work"),
    "share": msg("Work %"),
    "critical": msg("Critical path %"),
    "name": msg("Full name"),
}
CORE_COLUMNS = {
    "core": msg("Core"),
    "tasks": msg("Tasks"),
    "busy": msg("Busy"),
    "idle_not_ready": msg("Idle, next task not ready"),
    "idle_ready": msg("Idle, next task ready"),
    "idle_after": msg("Idle after its last task"),
}
TASK_COLUMNS = {
    "batch": msg("Batch"),
    "task": msg("Task"),
    "leaf": msg("Leaf"),
    "core": msg("Core"),
    "start": msg("Start"),
    "end": msg("End"),
    "cause": msg("Waited for"),
    "gap": msg("Gap"),
    "critical": msg("Critical"),
}


def leaf_rows(run: KernelRun) -> list[Row]:
    work, span = sum(use.time for use in run.leaves) or 1, run.waits.span or 1
    return [
        (
            *(use.title, use.core_type, use.calls, round(use.time / use.calls), use.time),
            *(round(100 * use.time / work), round(100 * use.critical_time / span)),
            use.name or use.hash,
        )
        for use in run.leaves
    ]


def core_rows(run: KernelRun) -> list[Row]:
    return [(use.core.name, *use[1:]) for use in run.waits.cores]


def _cause_name(cause: Cause) -> str:
    return tr(CAUSES[cause])


def task_rows(
    run: KernelRun, tasks: Iterable[int], spell: Callable[[Cause], str] = _cause_name
) -> list[Row]:
    record, origin = run.record, run.origin
    critical = {wait.task for wait in run.waits.critical_path}
    rows: list[Row] = []
    for task in tasks:
        leaf, wait = run.leaf_of(task), run.waits.of(task)
        place = (leaf and leaf.title, record.cores[record.core_of[task]].name)
        times = (record.starts[task] - origin, record.ends[task] - origin)
        why = (spell(wait.cause), wait.gap, task in critical)
        rows.append((record.batches[task], record.ids[task], *place, *times, *why))
    return rows


def tasks_frame(run: KernelRun) -> "pandas.DataFrame":
    """Each task that has times, with what it waited for. Measured times count from the first."""
    import pandas

    rows = task_rows(run, run.waits.tasks, spell=lambda cause: cause.value)
    return pandas.DataFrame(rows, columns=list(TASK_COLUMNS)).convert_dtypes()
