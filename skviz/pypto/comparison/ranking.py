"""Several tilings of a kernel, fastest first."""

from collections.abc import Iterable
from typing import Any

from skviz.common.engine import Comparison, Listing, counted
from skviz.pypto.comparison.kernels import TIE, comparable_times, is_tie, why_incomparable
from skviz.pypto.model.program import Program
from skviz.pypto.reports.kernel_wording import percent, unit_name
from skviz.pypto.tasks.run import WHICH_FILES, KernelRun, kernel_run
from skviz.text import tr

Named = tuple[str, KernelRun]


def rank(programs: Iterable[tuple[str, Program]]) -> Comparison | None:
    """Each kernel is ranked on its own. None if no kernel has two runs."""
    kernels: dict[tuple[str, str], list[Named]] = {}
    without_times = []
    for name, program in programs:
        if program.run:
            runs = kernels.setdefault((program.kernel_name, program.run.unit), [])
            runs.append((name, kernel_run(program)))
        else:
            without_times.append(name)
    summary, listings, ranking = [], [], []
    for (kernel, _), named in kernels.items():
        obstacle = why_incomparable([run for _, run in named])
        if len(named) > 1 and obstacle:
            summary.append(tr("{0} is not ranked. {1}", kernel or named[0][0], obstacle))
        elif len(named) > 1:
            entries = _entries(kernel, named)
            verdict = _verdict(entries, named[0][1])
            is_named = kernel and len(kernels) > 1
            summary.append(tr("{0}: {1}", kernel, verdict) if is_named else verdict)
            listings.append(_listing(kernel, entries))
            ranking += entries
    if not summary:
        return None
    if others := [named[0][0] for named in kernels.values() if len(named) == 1]:
        summary.append(tr("Not ranked, for lack of a run to compare with: {0}.", ", ".join(others)))
    if without_times:
        summary += [
            tr("Not ranked, for lack of times: {0}.", ", ".join(without_times)),
            tr(WHICH_FILES),
        ]
    differs = len({entry["time"] for entry in ranking}) > 1
    return Comparison(differs, {"ranking": ranking}, summary, listings)


def _entries(kernel: str, named: list[Named]) -> list[dict[str, Any]]:
    """A run that ties with the first of a rank shares that rank."""
    times = comparable_times([run for _, run in named])
    entries: list[dict[str, Any]] = []
    rank, leader = 1, min(times)
    for time, (name, run) in sorted(zip(times, named, strict=True), key=lambda each: each[0]):
        if not is_tie(time, leader):
            rank, leader = len(entries) + 1, time
        entries.append(
            {
                "kernel": kernel or None,
                "rank": rank,
                "name": name,
                "time": time,
                "unit": run.record.unit,
                "tasks": len(run.waits.tasks),
                "work": sum(use.time for use in run.leaves),
                "gaps": run.waits.critical_gaps if run.record.has_dependencies else None,
            }
        )
    return entries


def _verdict(entries: list[dict[str, Any]], any_run: KernelRun) -> str:
    best = [entry["name"] for entry in entries if entry["rank"] == 1]
    facts = (", ".join(best), entries[0]["time"], unit_name(any_run.record.unit))
    if len(best) == 1:
        return tr("The fastest is {0}, with {1:count} {2}.", *facts)
    return tr("A tie for the fastest: {0}, within {3} of {1:count} {2}.", *facts, percent(TIE))


def _listing(kernel: str, entries: list[dict[str, Any]]) -> Listing:
    columns = {
        "rank": tr("Rank"),
        "name": tr("Run"),
        "time": tr("Time"),
        "tasks": tr("Tasks"),
        "work": tr("Work"),
        "gaps": tr("Critical path, gaps"),
    }
    rows = [
        [entry[key] if key == "name" else counted(entry[key]) for key in columns]
        for entry in entries
    ]
    return Listing(
        tr("{0}, fastest first", kernel) if kernel else tr("Fastest first"), columns, rows
    )
