"""The summary of a leaf's simulation: the answer, the report and the exported timeline."""

from collections.abc import Sequence

from skviz.pypto.cost_model.overview import Overview
from skviz.pypto.cost_model.scheduling import Schedule
from skviz.pypto.model.graph import Fault, Op
from skviz.pypto.model.naming import short_name
from skviz.pypto.model.placement import fullest
from skviz.pypto.reports.waits import deadlock_text
from skviz.pypto.reports.wording import (
    ABOUT_ORDERS,
    NOT_PLACED,
    ONLY_AN_ESTIMATE,
    chip_text,
    fault_phrase,
    lane_name,
    memory_use,
    node_name,
    oversize_text,
    problems,
    say,
)
from skviz.text import tr
from skviz.views.base import Section, Slice, Timeline
from skviz.views.pypto.leaf import Leaf

BOTTLENECK_SHARE = 0.5
_WAIT_KEY = "waited for"  # not a message


def headline(leaf: Leaf) -> tuple[str, str]:
    """The answer, and the few words that support it."""
    if leaf.oversize:
        return tr("This leaf does not fit on {0}", leaf.chip.chip.name), oversize_text(
            leaf.oversize
        )
    if isinstance(leaf.shown, Fault):
        return say(("no_estimate",)), say(fault_phrase(leaf.shown))
    timeline = leaf.shown.timeline
    if timeline.deadlock:
        cycle, left = timeline.last_cycle, len(timeline.never_ran)
        return tr("The estimate deadlocks"), tr(
            "at cycle {0:count}, with {1:op/ops} left", cycle, left
        )
    if not leaf.graph.ops:
        return tr("This leaf has no ops"), ""
    pipe, share = next(iter(timeline.utilisation.items()))
    busy = tr(
        "{0} ops keep {1} busy for {2}% of {3:count} estimated cycles",
        say((pipe.name,)),
        pipe.hardware,
        round(100 * share),
        timeline.total_cycles,
    )
    if share >= BOTTLENECK_SHARE:
        return tr("{0} is the bottleneck", pipe.hardware), busy
    return tr("Ops mostly wait for each other"), busy


def fit(leaf: Leaf) -> tuple[str, str] | None:
    """The kind and the text of a badge on whether the leaf fits, if the dump has a placement."""
    placement = fullest(leaf.memories)
    if placement is None:
        return None
    if not placement.fits:
        return "fault", tr(
            "This leaf does not fit on {0} · {1}", leaf.chip.chip.name, memory_use(placement)
        )
    if leaf.chip.basis != "assumed":
        return "good", tr("This leaf fits on {0}", leaf.chip.chip.name)
    if placement.share == 1:
        return "good", tr("This leaf fits · {0} is full", placement.memory.name)
    return "good", tr("This leaf fits · {0}", memory_use(placement))


def troubles(others: Sequence[Overview]) -> list[str]:
    """What is wrong in the leaves that are not open."""
    found = []
    if count := sum(leaf.overflows for leaf in others):
        found.append(tr("{0:other leaf does/other leaves do} not fit", count))
    if count := sum(leaf.deadlock for leaf in others):
        found.append(tr("{0:other leaf deadlocks/other leaves deadlock}", count))
    if count := sum(leaf.fault is not None for leaf in others):
        found.append(tr("{0:other leaf has/other leaves have} no estimate", count))
    return found


def report(leaf: Leaf, ranked: Sequence[Overview], basis: str) -> list[Section]:
    """The result, a line for every leaf of the program, and then the open leaf."""
    answer = ": ".join(filter(None, (short_name(leaf.function.name), *headline(leaf))))
    if leaf.oversize or not isinstance(leaf.shown, Fault):  # a fault is a whole sentence already
        answer = tr("{0}.", answer)
    result = [answer, tr("Basis: {0}.", basis)]
    if count := sum(each.overflows for each in ranked):
        result.append(
            tr(
                "{0:leaf does/leaves do} not fit on chip, by the capacities of {1}.",
                count,
                leaf.chip.chip.name,
            )
        )
    elif any(each.memories for each in ranked):
        result.append(tr("Every leaf whose placement is recorded fits on chip."))
    memory = [memory_use(placement) for placement in leaf.memories]
    sections = [
        Section(tr("Result"), [*result, chip_text(leaf.chip), tr(ONLY_AN_ESTIMATE)]),
        Section(tr("Every leaf"), [_leaf_line(each) for each in ranked]),
        Section(tr("The open leaf, {0}", leaf.function.name), _under_both_orders(leaf)),
        Section(tr("Its on-chip memory, as the compiler placed it"), memory or [tr(NOT_PLACED)]),
    ]
    return [section for section in sections if section.points]


def _leaf_line(leaf: Overview) -> str:
    facts = []
    if isinstance(leaf.outcome, Schedule):
        facts.append(say((leaf.outcome.graph.core, len(leaf.outcome.graph.ops))))
    if leaf.cycles is not None:
        facts.append(tr("{0:count} estimated cycles", leaf.cycles))
    if leaf.busiest:
        facts.append(tr("{0} {1}% busy", leaf.busiest[0].hardware, round(100 * leaf.busiest[1])))
    if (placement := fullest(leaf.memories)) and placement.fits:
        facts.append(memory_use(placement))
    figures = [tr("{0}.", ", ".join(facts))] if facts else []
    return " ".join([f"{leaf.function.name}:", *figures, *problems(leaf)])


def _under_both_orders(leaf: Leaf) -> list[str]:
    if isinstance(leaf.outcome, Fault):
        return [say(fault_phrase(leaf.outcome))]
    points = []
    for order, estimate in leaf.both.items():
        if isinstance(estimate, Fault):
            points.append(say(fault_phrase(estimate)))
        elif estimate.timeline.deadlock:
            points.append(deadlock_text(estimate))
        else:
            points.append(
                tr(
                    "{0} takes {1:count} estimated cycles.",
                    say((order,)),
                    estimate.timeline.total_cycles,
                )
            )
    return [*points, tr(ABOUT_ORDERS)]


def trace_timeline(leaf: Leaf) -> Timeline:
    """A track for each pipe under each order, with an arrow from each op's last input."""
    tracks: dict[str, int] = {}
    slices: list[Slice] = []
    flows = []
    for estimate in leaf.estimates:
        runs = {node: run for node, run in estimate.timeline.runs.items() if isinstance(node, Op)}
        titles = {op: f"{say((estimate.name,))}: {lane_name(op.pipe)}" for op in runs}
        for op in sorted(runs, key=lambda op: op.pipe):
            tracks.setdefault(titles[op], len(tracks))
        index = {op: len(slices) + offset for offset, op in enumerate(runs)}
        for op, run in runs.items():
            details = {_WAIT_KEY: run.cause.wait.value, "source": op.operation.source}
            slices.append(Slice(tracks[titles[op]], node_name(op), run.start, run.cycles, details))
            if run.cause.tile and isinstance(run.cause.blocker, Op):
                flows.append((index[run.cause.blocker], index[op]))
    return Timeline("estimated cycles", list(tracks), slices, flows)  # not a message
