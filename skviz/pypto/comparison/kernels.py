"""Which of several kernels is faster, and what makes the difference."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from skviz.common.engine import Listing, counted
from skviz.pypto.model.program import Program
from skviz.pypto.reports.kernel_wording import percent, unit_name
from skviz.pypto.tasks.run import WHICH_FILES, KernelRun, kernel_run
from skviz.text import msg, tr

TIE = 0.09
"""A simulated total moves by as much for reasons that have nothing to do with the kernel."""

Side = Literal["a", "b"]


class KernelComparison(NamedTuple):
    differs: bool
    data: dict[str, Any]
    summary: list[str]
    listings: list[Listing]
    is_decided: bool
    """Whether the runs could be compared. A tie is a decision."""


def comparable_times(runs: Sequence[KernelRun]) -> list[int]:
    """Totals if every run has one, and otherwise spans."""
    has_totals = all(run.total is not None for run in runs)
    return [run.time if has_totals else run.waits.span for run in runs]


def is_tie(time: int, other: int) -> bool:
    return abs(time - other) <= TIE * max(time, other)


def why_incomparable(runs: Sequence[KernelRun]) -> str:
    """Empty if their times can be set against one another."""
    if len({run.record.unit for run in runs}) > 1:
        units = dict.fromkeys(unit_name(run.record.unit) for run in runs)
        return tr("The runs are in different units: {0}.", ", ".join(units))
    if len({run.record.simulator for run in runs} - {None}) > 1:
        return tr("The runs were simulated under different settings: see _simulate.config.ini.")
    # An old topo.json does not mark hubs, so its tasks without times may be just those.
    lost = [run for run in runs if run.missing and any(kind.core_type for kind in run.record.kinds)]
    if lost and any(run.total is None for run in runs):
        return tr("{0:task has/tasks have} no times, so a span may be too short.", lost[0].missing)
    return ""


def compare_kernels(program_a: Program, program_b: Program) -> KernelComparison:
    a, b = (kernel_run(each) if each.run else None for each in (program_a, program_b))
    data: dict[str, Any]
    if a is None or b is None:
        data = {"a": a and a.time, "b": b and b.time, "faster": None, "unit": None}
        return KernelComparison(False, data, _without_runs(program_a, program_b), [], False)
    if obstacle := why_incomparable([a, b]):
        data = {"a": a.time, "b": b.time, "faster": None, "unit": None}
        summary = [tr("Which kernel is faster is not known. {0}", obstacle)]
        return KernelComparison(a.record != b.record, data, summary, [_figures(a, b)], False)
    time_a, time_b = comparable_times([a, b])
    faster: Side | None = None if is_tie(time_a, time_b) else "a" if time_a < time_b else "b"
    data = {"a": time_a, "b": time_b, "faster": faster, "unit": a.record.unit}
    summary = [_verdict(a, faster, time_a, time_b)]
    if faster:
        summary += _explain(a, b, "A", "B") if faster == "a" else _explain(b, a, "B", "A")
    if a.record.unit == "ticks":
        summary.append(tr("Each is one measurement, and ticks compare only on the same chip."))
    elif a.record.is_simulated and faster:
        summary.append(
            tr("The simulator is hard on many small tasks, so confirm this on a device.")
        )
    differs = time_a != time_b or a.record != b.record
    return KernelComparison(differs, data, summary, [_figures(a, b)], True)


def _without_runs(program_a: Program, program_b: Program) -> list[str]:
    faults = [
        f"{side}: {program.run_fault}"
        for side, program in (("A", program_a), ("B", program_b))
        if program.run_fault
    ]
    if program_a.run or program_b.run:
        side = "B" if program_a.run else "A"
        lack = tr("Which kernel is faster is not known: {0} has no times of tasks.", side)
    else:
        lack = tr("Which kernel is faster is not known: neither has times of tasks.")
    return [lack, *(faults or [tr(WHICH_FILES)])]


def _verdict(a: KernelRun, faster: Side | None, time_a: int, time_b: int) -> str:
    unit = unit_name(a.record.unit)
    if time_a == time_b:
        return tr("Both kernels take {0:count} {1}.", time_a, unit)
    if faster is None:
        message = msg(
            "A tie: A takes {0:count} {1} and B {2:count}. Up to {3} is no real difference."
        )
        return tr(message, time_a, unit, time_b, percent(TIE))
    low, high = sorted((time_a, time_b))
    message = msg("{0} is the faster kernel: {1:count} {2} against {3:count}, or {4} less.")
    return tr(message, faster.upper(), low, unit, high, percent(high - low, high))


def _explain(fast: KernelRun, slow: KernelRun, fast_name: str, slow_name: str) -> list[str]:
    tasks = msg(
        "{0} has {1:task/tasks}, whose work adds up to {2:count}; {3} has {4:count}, with "
        "{5:count}."
    )
    lines = [tr(tasks, fast_name, *_load(fast), slow_name, *_load(slow))]
    if fast.record.has_dependencies and slow.record.has_dependencies:
        gaps = slow.waits.critical_gaps - fast.waits.critical_gaps
        running = slow.waits.critical_running - fast.waits.critical_running
        if gaps >= running:
            message = msg(
                "{0} loses most in scheduling gaps: {1:count} on its critical path, "
                "against {2:count}."
            )
            lines.append(tr(message, slow_name, slow.waits.critical_gaps, fast.waits.critical_gaps))
        else:
            message = msg(
                "{0} loses most in running tasks: {1:count} on its critical path, "
                "against {2:count}."
            )
            lines.append(
                tr(message, slow_name, slow.waits.critical_running, fast.waits.critical_running)
            )
    return lines


def _load(run: KernelRun) -> tuple[int, int]:
    return len(run.waits.tasks), sum(use.time for use in run.leaves)


def figures_of(run: KernelRun) -> dict[str, int | None]:
    """By their headings."""
    tasks, work = _load(run)
    has_path = run.record.has_dependencies
    return {
        tr("Total"): run.total,
        tr("Span"): run.waits.span,
        tr("Tasks"): tasks,
        tr("Work"): work,
        tr("Busy %"): round(100 * run.idleness.busy),
        tr("Critical path, running"): run.waits.critical_running if has_path else None,
        tr("Critical path, gaps"): run.waits.critical_gaps if has_path else None,
    }


def _figures(a: KernelRun, b: KernelRun) -> Listing:
    of_a, of_b = figures_of(a), figures_of(b)
    rows = [
        (name, counted(of_a[name]), counted(of_b[name]))
        for name in of_a
        if (of_a[name], of_b[name]) != (None, None)
    ]
    return Listing(tr("The whole kernel"), {"figure": "", "a": "A", "b": "B"}, rows)
