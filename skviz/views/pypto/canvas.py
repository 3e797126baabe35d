"""The scene: the dataflow graph, with each tile folded into an op, and its looks over time."""

from collections.abc import Iterator
from itertools import pairwise

from skviz.common.trace import Trace
from skviz.pypto.cost_model.scheduling import SORT_TILE, Estimate
from skviz.pypto.cost_model.timeline import Wait
from skviz.pypto.model.graph import Node, Op, Tile
from skviz.pypto.reports.wording import lane_name
from skviz.pypto.sentences import SENTENCES
from skviz.text import tr
from skviz.text.language import translate_all
from skviz.views.dataflow import Grid, elide, layered
from skviz.views.pypto.leaf import Leaf, key_of, tone_of
from skviz.views.pypto.steps import boards, phases, steps
from skviz.views.scene import Box, Edge, Findable, LegendItem, Look, Mark, Scene

LEAST_WIDTH, BOX_HEIGHT = 104, 36
COLUMN_GAP, ROW_PITCH = 36, 46
OPCODE_CHARACTERS = 20
CAPITAL_WIDTH = 8

_CODES = (
    "LISTED",
    "EMIT",
    "ISSUE",
    "RETIRE",
    "END",
    "DEADLOCK",
    *(f"WAITED_FOR_{wait.name}" for wait in Wait),
)
_RUN_LOOKS: dict[str, Look] = {"queued": "waiting", "running": "live", "done": "done"}


def scene(leaf: Leaf, leaves: list[Findable]) -> Scene:
    graph, estimate = leaf.graph, leaf.estimate
    links = list(dict.fromkeys(_links(leaf)))
    grid = layered(len(graph.ops), links)
    longest = max((len(op.opcode) for op in graph.ops), default=0)
    width = max(LEAST_WIDTH, CAPITAL_WIDTH * (min(longest, OPCODE_CHARACTERS) + 1))
    trace = estimate.trace if estimate else None
    return Scene(
        words=translate_all(SENTENCES),
        boxes=[_box(leaf, node, grid, width) for node in graph.nodes],
        edges=[Edge(*link) for link in links],
        steps=steps(leaf),
        phases=phases(leaf),
        marks=list(_marks(leaf, estimate, trace)) if estimate and trace else [],
        edge_marks=_critical_edges(estimate, trace, links) if estimate and trace else [],
        boards=boards(leaf),
        legend=_legend(leaf),
        findable=[*leaves, *_findable_names(leaf)],
        codes=_CODES,
        break_name=tr("critical op"),
        phase_name=tr("phase"),
    )


def _findable_names(leaf: Leaf) -> Iterator[Findable]:
    for text, name in leaf.names.by_name.items():
        yield Findable(text, name.declaration, {"select": name.selection})


def _links(leaf: Leaf) -> Iterator[tuple[int, int]]:
    for op in leaf.graph.ops:
        for tile in op.inputs:
            yield from ((producer, op.id) for producer in tile.producers if producer != op.id)


def _box(leaf: Leaf, node: Node, grid: Grid, width: int) -> Box:
    host = leaf.host(node)
    x, y = grid.columns[host] * (width + COLUMN_GAP), grid.rows[host] * ROW_PITCH
    place = (key_of(node), leaf.node_names[node.id], x, y, width, BOX_HEIGHT)
    if isinstance(node, Tile):
        terms = [node.raw.name, *leaf.names.of_tensor.get(node.magic, ())]
        return Box(*place, search=" ".join(terms), host=host)
    terms = [node.pipe.hardware, node.operation.source, node.operation.label]
    terms += leaf.names.of_op.get(node.magic, ())
    return Box(
        *place, tone=tone_of(node.pipe), label=_label(node), search=" ".join(terms), far=True
    )


def _label(op: Op) -> str:
    target = f" → {op.outputs[0].memory.name}" if op.outputs else ""
    return f"{elide(op.opcode, OPCODE_CHARACTERS)}\n{op.magic}{target}"


def _marks(leaf: Leaf, estimate: Estimate, trace: Trace) -> Iterator[Mark]:
    """An op is marked done when the order lists it. That is reset for the simulation."""
    op_count, sequence = len(estimate.timeline.graph.ops), estimate.order.sequence
    for step, listed in enumerate(sequence):
        if isinstance(listed, Op):
            yield Mark(step, len(sequence), listed.id, "done")
    for start, stop, node, state in leaf.run_spans:
        if node < op_count:
            yield Mark(start, stop, node, _RUN_LOOKS[state])
    end = len(trace.steps)
    for op in estimate.timeline.never_ran:
        yield Mark(end - 1, end, op.id, "problem")


def _critical_edges(estimate: Estimate, trace: Trace, links: list[tuple[int, int]]) -> list[Mark]:
    path = {(one.id, other.id) for one, other in pairwise(estimate.timeline.critical_path)}
    end = len(trace.steps)
    return [Mark(end - 1, end, index, "live") for index, link in enumerate(links) if link in path]


def _legend(leaf: Leaf) -> list[LegendItem]:
    if leaf.estimate is None:
        return []
    pipes = sorted({op.pipe for op in leaf.graph.ops if tone_of(op.pipe) != "neutral"})
    items = [LegendItem(lane_name(pipe), tone=tone_of(pipe)) for pipe in pipes]
    items.append(LegendItem(tr("now"), "now"))
    if leaf.estimate.name == SORT_TILE:
        items.append(LegendItem(tr("on the stack"), "candidate"))
    items += [LegendItem(tr("queued"), "waiting"), LegendItem(tr("running"), "live")]
    if leaf.estimate.timeline.deadlock:
        items.append(LegendItem(tr("never runs"), "problem"))
    return [*items, LegendItem(tr("ahead"), "ahead"), LegendItem(tr("critical"), "live", "edge")]
