"""A trace as the player's steps, phases and boards."""

from collections import Counter
from collections.abc import Iterator
from operator import attrgetter

from skviz.common import trace as tracing
from skviz.pypto.cost_model.orders import Choice
from skviz.pypto.cost_model.scheduling import Estimate
from skviz.pypto.model.graph import Fault, Node, Op, Tile
from skviz.pypto.model.hardware import Pipe
from skviz.pypto.reports.waits import deadlock_phrases, wait_phrases
from skviz.pypto.reports.wording import fault_phrase, kib, lane_name, say
from skviz.text import tr
from skviz.text.phrases import Phrase
from skviz.views.pypto.leaf import Leaf
from skviz.views.scene import NO_NODE, Board, Phase, Row, Spotlight, Step, Stop


def steps(leaf: Leaf) -> list[Step]:
    shown = leaf.shown
    if isinstance(shown, Fault):
        return [Step(NO_NODE, ("fault", ("no_estimate",), fault_phrase(shown)))]
    assert shown.trace is not None
    narrator = _Narrator(leaf, shown)
    return [narrator.step(step) for step in shown.trace.steps]


def phases(leaf: Leaf) -> list[Phase]:
    if leaf.estimate is None or not leaf.graph.ops:
        return [Phase(0, tr("Result"))]
    order = say((leaf.estimate.name,))
    listed = len(leaf.estimate.order.sequence)
    return [Phase(0, order), Phase(listed, tr("Simulation"))]


def cycle_of(step: tracing.Step) -> int | None:
    """The cycle at which a step of the simulation happens."""
    match step.rule:
        case "ISSUE":
            return int(step.facts.start - 1)
        case "RETIRE":
            return int(step.facts.cycle)
        case "END" | "DEADLOCK":
            return int(step.facts)
    return None


class _Narrator:
    def __init__(self, leaf: Leaf, estimate: Estimate) -> None:
        self.leaf, self.timeline = leaf, estimate.timeline
        self.nodes = leaf.graph.nodes
        self.critical = {node for node in self.timeline.critical_path if isinstance(node, Op)}
        self.keys = {root.node.id: root.key for root in estimate.order.roots}
        self.group_sizes = Counter(self.keys.values())
        self.choices_met: set[Choice] = set()

    def step(self, step: tracing.Step) -> Step:
        if step.node is None:
            return self._result(step)
        node = self.nodes[step.node]
        match step.rule:
            case "LISTED" if isinstance(node, Tile):
                phrase: Phrase = ("listed_tile", node.id, step.facts)
                return Step(node.id, phrase, step.rule)
            case "LISTED":
                return Step(node.id, ("listed_op", node.id), step.rule)
            case "EMIT":
                return self._emit(node, step.facts)
            case "ISSUE":
                return self._issue(node, step)
        cycle, woken = step.facts
        effect = ("wakes", woken) if woken else ("wakes_none",)
        code = "retire" if isinstance(node, Op) else "allocated"
        return Step(node.id, (code, cycle, node.id, effect), step.rule, also=woken)

    def _emit(self, node: Node, choice: Choice) -> Step:
        # A choice leads to several emissions. Only the first of them is a stop.
        contested = choice.rivals and choice not in self.choices_met
        self.choices_met.add(choice)
        reasons = [self._readiness(node), *self._why(choice)]
        stops = Stop.CHOICE if contested else Stop.NONE
        return Step(node.id, ("emit", node.id, reasons), "EMIT", stops)

    def _readiness(self, node: Node) -> Phrase:
        earlier, place = self.leaf.graph.predecessors(node), self.leaf.emitted_at
        if not earlier:
            return ("emit_source",)
        if any(place[other] > place[node] for other in earlier):
            return ("emit_cycle",)
        return ("emit_op",) if isinstance(node, Op) else ("emit_tile",)

    def _why(self, choice: Choice) -> list[Phrase]:
        fork, taken, rivals = choice
        if fork is None:
            return self._why_root(taken)
        if isinstance(self.nodes[fork], Tile):
            return [("producer", taken, fork)]
        if not rivals:
            return [("last_input", taken, fork)]
        weight, weights = self.nodes[taken].dom_count, [self.nodes[r].dom_count for r in rivals]
        if weights[0] == weight:
            return [("tied", taken, rivals[0], weight, fork)]
        return [("heaviest", taken, fork, weight, ", ".join(f"{w:,}" for w in weights))]

    def _why_root(self, root: int) -> list[Phrase]:
        if len(self.keys) == 1:
            return [("only_root", root)]
        members = self.group_sizes[self.keys[root]]
        began: Phrase = ("root", root, self.keys[root])
        return [began, ("root_tied", members)] if members > 1 else [began]

    def _issue(self, node: Node, step: tracing.Step) -> Step:
        reasons = wait_phrases(self.timeline, node)
        last: Phrase
        if isinstance(node, Tile):
            code, last = "allocate", ("takes", kib(node.bytes))
        else:
            code, last = "issue", ("will_run", step.facts.start, step.facts.end)
        phrase = (code, cycle_of(step), node.pipe.hardware, node.id, [*reasons, last])
        tag = f"ISSUE WAITED_FOR_{step.facts.cause.wait.name}"
        return Step(node.id, phrase, tag, Stop.BREAK if node in self.critical else Stop.NONE)

    def _result(self, step: tracing.Step) -> Step:
        if not self.timeline.deadlock:
            path = ("end_path", len(self.critical)) if self.critical else ""
            return Step(NO_NODE, ("end", step.facts, path), step.rule)
        heads = [self.leaf.host(blockage.head) for blockage in self.timeline.blockages]
        phrase = ("deadlock", step.facts, deadlock_phrases(self.timeline))
        return Step(NO_NODE, phrase, step.rule, Stop.BREAK, spotlight=Spotlight(heads))


def boards(leaf: Leaf) -> list[Board]:
    estimate = leaf.estimate
    if estimate is None or estimate.trace is None:
        return []
    stack = list(_stack_rows(leaf, estimate.trace))
    columns = (tr("Pipe"), tr("Item"), tr("State"))
    rows = list(_queue_rows(leaf, estimate, estimate.trace))
    op_count = len(leaf.graph.ops)
    op_rows = [row for row in rows if row.node < op_count]
    tile_rows = [row for row in rows if row.node >= op_count]
    return [
        Board(
            tr("SortTile stack"),
            (tr("Node"), tr("State"), tr("Weight")),
            stack,
            hint=tr("top first"),
        ),
        Board(tr("Op pipes"), columns, op_rows, hint=tr("first in, first out")),
        Board(tr("Buffer pipes"), columns, tile_rows, hint=tr("heads of the queues first")),
    ]


def _stack_rows(leaf: Leaf, trace: tracing.Trace) -> Iterator[Row]:
    for start, stop, depth, entry in trace.track("stack").spans():
        node = leaf.graph.nodes[entry.node]
        phrase = ("stack_row", node.id, (entry.state,), node.dom_count)
        yield Row(
            start, stop, node.id, phrase, [-depth], "candidate" if isinstance(node, Op) else ""
        )


def _queue_rows(leaf: Leaf, estimate: Estimate, trace: tracing.Trace) -> Iterator[Row]:
    """What runs, then the queues, interleaved so that each pipe's head is near the top."""
    nodes, runs = leaf.graph.nodes, estimate.timeline.runs
    lanes = {pipe: lane_name(pipe) for pipe in Pipe}
    served = dict.fromkeys(Pipe, 0)
    phrase: Phrase
    for start, stop, index, _ in sorted(trace.track("queue").spans(), key=attrgetter("value")):
        pipe = nodes[index].pipe
        served[pipe] += 1
        phrase = ("queue_row", lanes[pipe], index, ("queued",))
        yield Row(start, stop, index, phrase, (served[pipe], pipe))
    for start, stop, index, state in leaf.run_spans:
        if state == "running":
            node = nodes[index]
            phrase = ("queue_row", lanes[node.pipe], index, ("running_until", runs[node].end))
            yield Row(start, stop, index, phrase, (0, node.pipe))
