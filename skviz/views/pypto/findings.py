"""What a leaf's run comes to: the answer, the report, and the timeline for trace viewers."""

from skviz.pypto.graph import Fault, Op
from skviz.pypto.placement import fullest
from skviz.pypto.sentences import fault_phrase, lane_name, memory_phrase, node_name, words_for
from skviz.pypto.waits import deadlock_phrases
from skviz.views.base import Section, Slice, Timeline
from skviz.views.pypto.leaf import Leaf
from skviz.words import Phrase, Text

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
    return "fits", ("is_full", placement.memory.name) if placement.share == 1 else memory_phrase(
        placement
    )


def report(leaf: Leaf) -> list[Section]:
    say = words_for(leaf.graph).text
    title, backing = map(say, headline(leaf))
    points = [f"{title}: {backing}" if backing else title]
    for order, estimate in leaf.both.items():
        if isinstance(estimate, Fault):
            points.append(say(fault_phrase(estimate)))
        elif estimate.timeline.deadlock:
            phrases = [("deadlocks", (order,)), *deadlock_phrases(estimate.timeline)]
            points.append(" ".join(map(say, phrases)))
        else:
            points.append(say(("order_takes", (order,), estimate.timeline.total_cycles)))
    memory = [say(memory_phrase(placement)) for placement in leaf.memories]
    return [
        Section(leaf.function.name, [*points, say(("estimate",)), say(("orders",))]),
        Section("On-chip memory, as the compiler placed it", memory or [say(("not_placed",))]),
    ]


def trace_timeline(leaf: Leaf) -> Timeline:
    """A track for each pipe under each order, with an arrow from each op's last input."""
    say = words_for(leaf.graph).text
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
