"""What a leaf's run comes to: the answer, the report, and the timeline for trace viewers."""

from collections.abc import Sequence

from skviz.pypto.cost_model.overview import Overview
from skviz.pypto.cost_model.scheduling import Schedule
from skviz.pypto.model.graph import Fault, Op
from skviz.pypto.model.naming import short_name
from skviz.pypto.model.placement import fullest
from skviz.pypto.reports.waits import deadlock_phrases
from skviz.pypto.sentences import (
    fault_phrase,
    lane_name,
    memory_phrase,
    node_name,
    problem_phrases,
    say,
    words_for,
)
from skviz.text.phrases import Phrase, Text
from skviz.views.base import Section, Slice, Timeline
from skviz.views.pypto.leaf import Leaf

BOTTLENECK_SHARE = 0.5


def headline(leaf: Leaf) -> tuple[Phrase, Text]:
    """The first answer, and the few words that back it."""
    if isinstance(leaf.shown, Fault):
        return ("no_estimate",), fault_phrase(leaf.shown)
    timeline = leaf.shown.timeline
    if timeline.deadlock:
        return ("halts",), ("halts_at", timeline.last_cycle, len(timeline.never_ran))
    if not leaf.graph.ops:
        return ("no_ops",), ""
    pipe, share = next(iter(timeline.utilisation.items()))
    busy = ("busy", (pipe.name,), pipe.hardware, round(100 * share), timeline.total_cycles)
    return (
        ("bottleneck", pipe.hardware) if share >= BOTTLENECK_SHARE else ("no_bottleneck",)
    ), busy


def fit(leaf: Leaf) -> Phrase | None:
    """Whether the compiler's placement fits, if the dump has one."""
    placement = fullest(leaf.memories)
    if placement is None:
        return None
    if not placement.fits:
        return "overflows", memory_phrase(placement)
    is_full = placement.share == 1
    return "fits", ("is_full", placement.memory.name) if is_full else memory_phrase(placement)


def troubles(others: Sequence[Overview]) -> list[Phrase]:
    """What is wrong in the leaves that are not open."""
    counts = {
        "others_overflow": sum(leaf.overflows for leaf in others),
        "others_deadlock": sum(leaf.deadlock for leaf in others),
        "others_fail": sum(leaf.fault is not None for leaf in others),
    }
    return [(code, count) for code, count in counts.items() if count]


def report(leaf: Leaf, ranked: Sequence[Overview], basis: str) -> list[Section]:
    """The result, a line for every leaf of the program, and then the open leaf."""
    title, backing = map(say, headline(leaf))
    answer = f"{title}: {backing.removesuffix('.')}" if backing else title
    result = [f"{short_name(leaf.function.name)}: {answer}.", say(("rests_on", basis))]
    if overflowing := sum(each.overflows for each in ranked):
        result.append(say(("leaves_overflow", overflowing)))
    elif any(each.memories for each in ranked):
        result.append(say(("leaves_fit",)))
    memory = [say(memory_phrase(placement)) for placement in leaf.memories]
    sections = [
        Section("Result", [*result, say(("estimate",))]),
        Section("Every leaf, slowest first", [_leaf_line(each) for each in ranked]),
        Section(f"The open leaf, {leaf.function.name}", _under_both_orders(leaf)),
        Section("Its on-chip memory, as the compiler placed it", memory or [say(("not_placed",))]),
    ]
    return [section for section in sections if section.points]


def _leaf_line(leaf: Overview) -> str:
    facts: list[Text] = []
    if isinstance(leaf.outcome, Schedule):
        facts.append((leaf.outcome.graph.core, len(leaf.outcome.graph.ops)))
    if leaf.cycles is not None:
        facts.append(("leaf_cycles", leaf.cycles))
    if leaf.busiest:
        facts.append(f"{leaf.busiest[0].hardware} {leaf.busiest[1]:.0%} busy")
    if (placement := fullest(leaf.memories)) and placement.fits:
        facts.append(memory_phrase(placement))
    figures = [", ".join(map(say, facts)) + "."] if facts else []
    return " ".join([f"{leaf.function.name}:", *figures, *map(say, problem_phrases(leaf))])


def _under_both_orders(leaf: Leaf) -> list[str]:
    if isinstance(leaf.outcome, Fault):
        return [say(fault_phrase(leaf.outcome))]
    words = words_for(leaf.graph)
    points = []
    for order, estimate in leaf.both.items():
        if isinstance(estimate, Fault):
            points.append(say(fault_phrase(estimate)))
        elif estimate.timeline.deadlock:
            phrases = [("deadlocks", (order,)), *deadlock_phrases(estimate.timeline)]
            points.append(" ".join(map(words.text, phrases)))
        else:
            points.append(say(("order_takes", (order,), estimate.timeline.total_cycles)))
    return [*points, say(("orders",))]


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
            details = {"waited for": run.cause.wait.value, "source": op.operation.source}
            slices.append(Slice(tracks[titles[op]], node_name(op), run.start, run.cycles, details))
            if run.cause.tile and isinstance(run.cause.blocker, Op):
                flows.append((index[run.cause.blocker], index[op]))
    return Timeline("estimated cycles", list(tracks), slices, flows)
