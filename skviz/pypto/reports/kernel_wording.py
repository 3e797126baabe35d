"""What the command and the view say about a whole kernel."""

from skviz.pypto.model.task_record import CUBE, VECTOR, TaskRecord, Unit
from skviz.pypto.tasks.check import Check, Obstacle, Verdict
from skviz.pypto.tasks.idleness import Reason
from skviz.pypto.tasks.run import KernelRun
from skviz.pypto.tasks.waits import Cause
from skviz.text import msg, tr

_AMOUNTS = {
    "cycles": msg("{0:cycle/cycles}"),
    "ticks": msg("{0:tick/ticks}"),
    "nanoseconds": msg("{0:count} ns"),
}
_UNITS = {
    "cycles": msg("simulated cycles"),
    "ticks": msg("measured ticks"),
    "nanoseconds": msg("measured ns"),
}
_REASONS = {
    Reason.BUSY: msg("the work itself sets the time"),
    Reason.TOO_FEW_TASKS: msg("the rest is mainly too few tasks"),
    Reason.DEPENDENCIES: msg("the rest is mainly dependencies"),
    Reason.SCHEDULING_GAPS: msg("the rest is mainly scheduling gaps"),
    Reason.UNKNOWN: msg("dyn_topo.txt would say why not more"),
}
_OBSTACLES = {
    Obstacle.MEASURED: msg(
        "A measured run is not replayed: a device's scheduler is not the simulator's."
    ),
    Obstacle.FILES_MISSING: msg(
        "The dispatch is not replayed. That needs program.json, dyn_topo.txt and "
        "_simulate.swim.json: open the whole output folder."
    ),
    Obstacle.UNKNOWN_SETUP: msg(
        "The dispatch is not replayed: skviz does not know this simulator's settings or kinds of "
        "task."
    ),
    Obstacle.NO_ESTIMATE: msg(
        "The dispatch is not replayed, because a leaf has no estimate. `skviz tiles` says why."
    ),
}
CAUSES = {
    Cause.INPUT: msg("an input"),
    Cause.BATCH: msg("the batch before"),
    Cause.CORE: msg("its core"),
    Cause.START: msg("no other task"),
}


def amount(unit: Unit, time: int) -> str:
    return tr(_AMOUNTS[unit], time)


def unit_name(unit: Unit) -> str:
    return tr(_UNITS[unit])


def percent(part: float, whole: float = 1) -> str:
    return f"{part / whole:.0%}" if whole else "0%"


def task_name(record: TaskRecord, task: int) -> str:
    """Ids repeat from batch to batch, so the batch comes first if there are several."""
    if record.batches[0] == record.batches[-1]:
        return tr("task {0}", record.ids[task])
    return tr("task {0}/{1}", record.batches[task], record.ids[task])


def headline(run: KernelRun) -> str:
    if run.total is not None:
        return tr("The kernel takes {0:count} simulated cycles", run.total)
    return tr("The tasks span {0:count} {1}", run.time, unit_name(run.record.unit))


def busyness(run: KernelRun) -> str:
    idleness, types = run.idleness, {use.core.type for use in run.waits.cores}
    facts = (idleness.cores, percent(idleness.busy), tr(_REASONS[idleness.reason]))
    if types == {VECTOR}:
        return tr("{0:vector core is/vector cores are} {1} busy; {2}", *facts)
    if types == {CUBE}:
        return tr("{0:cube core is/cube cores are} {1} busy; {2}", *facts)
    return tr("{0:core is/cores are} {1} busy; {2}", *facts)


def evidence(run: KernelRun) -> str:
    """The figures behind the main reason."""
    waits, idleness = run.waits, run.idleness
    match idleness.reason:
        case Reason.SCHEDULING_GAPS:
            message = msg(
                "{0} of the critical path is gaps, in which the next task could run but has not "
                "started. Whatever an idle core seems to wait for, it mostly waits for these gaps."
            )
            return tr(message, percent(waits.critical_gaps, waits.span))
        case Reason.DEPENDENCIES:
            message = msg("Cores wait for earlier tasks to end for {0} of their time.")
            return tr(message, percent(idleness.not_ready))
        case Reason.TOO_FEW_TASKS:
            message = msg(
                "The kernel has {0:task/tasks} for {1:core/cores}, which have nothing left to run "
                "for {2} of their time."
            )
            return tr(message, len(waits.tasks), idleness.cores, percent(idleness.nothing_left))
        case Reason.UNKNOWN:
            return tr(
                "This file has times but no dependencies, so a wait for an input looks like a "
                "gap. Open it beside its dyn_topo.txt, or open merged_swimlane.json."
            )
    return tr("Cores run tasks for {0} of their time.", percent(idleness.busy))


def suggestion(run: KernelRun) -> str:
    """In a few words, for the answer bar."""
    brief = {
        Reason.SCHEDULING_GAPS: tr("try larger tiles"),
        Reason.TOO_FEW_TASKS: tr("try smaller tiles"),
    }
    return brief.get(run.idleness.reason, "")


def advice(run: KernelRun) -> list[str]:
    """What to try. Nothing here promises a gain, since only another run can show one."""
    reason, waits = run.idleness.reason, run.waits
    if reason is Reason.UNKNOWN:
        return []
    if reason is Reason.SCHEDULING_GAPS:
        lines = [
            tr("For long gaps, PyPTO's tuning guide suggests larger tiles, or merging subgraphs.")
        ]
    elif reason is Reason.TOO_FEW_TASKS:
        lines = [
            tr(
                "For idle cores, PyPTO's tuning guide suggests smaller tiles, but not along the "
                "axis of a reduction."
            )
        ]
    else:
        longest = max(run.leaves, key=lambda use: use.critical_time)
        message = msg("Look at the leaf {0} first: it runs for {1} of the critical path.")
        lines = [tr(message, longest.title, percent(longest.critical_time, waits.span))]
    if count := sum(wait.cause is Cause.BATCH for wait in waits.critical_path):
        message = msg(
            "All cores stop between batches, {0:time/times} on the critical path. For that, the "
            "guide suggests raising stitch_function_max_num."
        )
        lines.append(tr(message, count))
    return [*lines, tr("To see whether a change helps, run the kernel again and compare the two.")]


def basis(run: KernelRun) -> str:
    return (
        tr("recorded by PyPTO's simulator")
        if run.record.is_simulated
        else tr("measured on a device")
    )


def caveats(run: KernelRun) -> list[str]:
    record, lines = run.record, []
    if run.missing:
        message = msg(
            "{0:task has/tasks have} no times, and so no part in these figures. A device's log "
            "lacks hubs, and loses tasks when it is full; a simulation that was stopped does too."
        )
        lines.append(tr(message, run.missing))
    if record.is_simulated:
        lines.append(
            tr(
                "These times are simulated. The simulator is slow to notice that a task has ended, "
                "which hurts many small tasks; whether a device is as slow is not known."
            )
        )
        if record.total is None:
            lines.append(tr("The total, which is longer, is in _simulate.stat.report.txt."))
    elif record.unit == "ticks":
        lines.append(tr("A microsecond is 50 ticks on A2A3, and 1,000 on other chips."))
    return lines


def check_sentence(run: KernelRun, check: Check) -> str:
    if check.obstacle:
        return tr(_OBSTACLES[check.obstacle])
    count = check.compared
    if check.verdict is Verdict.PARTLY_CHECKED:
        message = msg(
            "Only the first {0:task was/tasks were} replayed, and those match in core, start and "
            "end. `skviz tasks --check-all` checks the rest."
        )
        return tr(message, count)
    if check.verdict is Verdict.MATCH:
        if run.total is None:
            return tr("The replay matches the core, start and end of {0:task/tasks}.", count)
        return tr(
            "The replay matches the total, and the core, start and end of {0:task/tasks}.", count
        )
    return tr(
        "The replay differs, so only the record is shown. {0}", _difference(run.record, check)
    )


def _difference(record: TaskRecord, check: Check) -> str:
    if check.first_difference is None:
        total = check.dispatch and check.dispatch.total
        if total is None:
            return tr("In the replay, some tasks wait for one another in a circle.")
        return tr("All tasks agree, but the replay's total is {0:cycle/cycles}.", total)
    task, theirs, ours = check.first_difference
    name = task_name(record, task)
    if ours is None:
        return tr("In the replay, {0} never becomes ready.", name)
    if check.first_difference.is_in_duration:
        message = msg(
            "The record gives {0} {1:cycle/cycles}, and the cost model of PyPTO 0.2.0 gives it "
            "{2:count}. Releases before 0.2.0 default to another model, accuracy_level 2."
        )
        return tr(message, name, theirs.end - theirs.start, ours.end - ours.start)
    message = msg(
        "{0:task differs/tasks differ} among the {6:count} replayed. "
        "The first is {1}: recorded on core {2} at cycle {3:count}, "
        "and replayed on core {4} at cycle {5:count}."
    )
    return tr(
        message,
        check.differing,
        name,
        theirs.core,
        theirs.start,
        ours.core,
        ours.start,
        check.compared,
    )
