"""The scene of one recorded sort: its boxes and edges, and how they look at each step."""

from collections.abc import Iterator, Sequence
from typing import Any

from skviz.common.trace import Trace
from skviz.ge.memory.blocks import plan_of
from skviz.ge.model.dump import Op
from skviz.ge.model.graph import Edge
from skviz.ge.sentences import SENTENCES
from skviz.ge.sorting import steps
from skviz.ge.sorting.faults import blocking_cycle
from skviz.ge.sorting.sorts import Sort
from skviz.text import msg, tr
from skviz.text.language import translate_all
from skviz.text.phrases import format_bytes
from skviz.views import scene
from skviz.views.dataflow import elide
from skviz.views.ge.boards import frontier_board, live_board
from skviz.views.ge.layout import ROW_PITCH, Layout
from skviz.views.ge.narration import narrate
from skviz.views.scene import Box, LegendItem, Mark, Phase, Scene

WIDTH, HEIGHT = 144, 52
LINE_CHARACTERS = 21
OUTSIDE_KEY = " out of focus "  # not a message

_PHASE_LABELS = {
    steps.TRAVERSAL: msg("Traversal"),
    steps.DELAY: msg("Delay pass"),
    steps.ORDER: msg("Final order"),
}


def build_scene(
    sort: Sort, trace: Trace, layout: Layout, findable: Sequence[scene.Findable], has_peak: bool
) -> Scene:
    end = len(trace.steps)
    faulty = blocking_cycle(sort) or sort.violations
    return Scene(
        words=translate_all(SENTENCES),
        boxes=list(_boxes(sort, layout)),
        edges=_edges(sort, layout),
        steps=narrate(sort, trace, has_peak),
        phases=[
            Phase(each.start, tr(_PHASE_LABELS[each.name]), sort.setting.label)
            for each in trace.phases
        ],
        marks=list(_node_marks(sort, layout, end)),
        edge_marks=[*_live_edges(sort, layout), *_faulty_edges(faulty, layout, end)],
        boards=[frontier_board(sort, trace, layout), live_board(sort)],
        legend=list(_legend(sort, has_faults=bool(faulty))),
        legend_note=_legend_note(sort, layout),
        break_name=tr("fault") if faulty else tr("memory peak"),
        phase_name=tr("phase"),
        findable=findable,
        codes=steps.RULES,
    )


def _legend(sort: Sort, *, has_faults: bool) -> Iterator[LegendItem]:
    forward = sort.setting.mode.is_forward
    yield LegendItem(tr("ready"), "candidate") if forward else LegendItem(tr("open"), "waiting")
    yield LegendItem(tr("emitted"), "done", tone="cube")
    yield LegendItem(tr("now"), "now")
    yield LegendItem(tr("ahead"), "ahead")
    yield LegendItem(tr("live tensor"), "live", "edge")
    if has_faults:
        yield LegendItem(
            tr("cycle") if sort.order is None else tr("out of order"), "problem", "edge"
        )


def _legend_note(sort: Sort, layout: Layout) -> str:
    notes = []
    if layout.hosts:
        notes.append(tr("{0:constant/constants} shown at consumers", len(layout.hosts)))
    if not all(edge.is_data for edge in sort.graph.edges()):
        notes.append(tr("control edges are dotted"))
    return "; ".join(notes)


def _naming(op: Op, name: str) -> dict[str, Any]:
    """Sentences and boards use a shortened name; a search finds the whole."""
    if name == op.name:
        return {"key": op.name, "name": name, "search": op.type}
    return {"key": op.name, "name": name, "search": f"{op.type} {op.name}", "full_name": op.name}


def _boxes(sort: Sort, layout: Layout) -> Iterator[Box]:
    """One for each node and, in a focus, a last one that stands for all the nodes outside it."""
    graph = sort.graph
    corner = (0, -ROW_PITCH)
    folded = plan_of(graph).folded
    for node, op in enumerate(graph.ops):
        if node in layout.centres:
            yield _drawn_box(sort, layout, node, is_folded=node in folded)
            continue
        host = layout.hosts.get(node, len(graph))
        x, y = layout.centres.get(host, corner)
        yield Box(
            **_naming(op, layout.names[node]), x=x, y=y, width=WIDTH, height=HEIGHT, host=host
        )
    if layout.outside:
        label = tr("{0:node/nodes}\nout of focus", len(layout.outside))
        yield Box(OUTSIDE_KEY, tr("Out of focus"), *corner, WIDTH, HEIGHT, label=label)


def _drawn_box(sort: Sort, layout: Layout, node: int, *, is_folded: bool) -> Box:
    graph = sort.graph
    op, size = graph.ops[node], graph.output_bytes[node]
    place = tr("at {0}", sort.positions[node]) if node in sort.positions else tr("unsorted")
    if any(each < 0 for each in graph.sizes[node]):
        place += " · " + tr("size unknown")
    elif op.outputs:
        place += f" · {format_bytes(size)}"
    constants = {edge.producer for edge in graph.incoming[node] if edge.producer in layout.hosts}
    captions = {msg("+{0} const"): len(constants), msg("+{0} subgraph"): len(op.subgraphs)}
    x, y = layout.centres[node]
    return Box(
        **_naming(op, layout.names[node]),
        x=x,
        y=y,
        width=WIDTH,
        height=HEIGHT,
        tone="neutral" if graph.is_resident(node) or is_folded else "cube",
        label=f"{elide(op.type, LINE_CHARACTERS)}\n{elide(op.name, LINE_CHARACTERS)}",
        foot=place,
        caption=" ".join(tr(caption, count) for caption, count in captions.items() if count),
        far=True,
    )


def _edges(sort: Sort, layout: Layout) -> list[scene.Edge]:
    carry_data = {(edge.producer, edge.consumer) for edge in sort.graph.edges() if edge.is_data}
    return [scene.Edge(*pair, dotted=pair not in carry_data) for pair in layout.edges]


def _node_marks(sort: Sort, layout: Layout, end: int) -> Iterator[Mark]:
    # After a delay pass the graph is run through afresh, in the final order.
    marks = [Mark(sort.step_at(at), end, node, "done") for node, at in sort.positions.items()]
    if sort.delays:
        restart = sort.step_at(0)
        marks += [Mark(step, restart, node, "done") for step, node in enumerate(sort.pop_order)]
    marks += [Mark(end - 1, end, edge.producer, "problem") for edge in blocking_cycle(sort)]
    marks += [
        Mark(sort.step_at(each.first), sort.step_at(each.last) + 1, each.producer, "live")
        for each in (sort.memory.lifetimes if sort.memory else ())
        if each.size
    ]
    return (mark for mark in marks if mark.index in layout.centres)


def _live_edges(sort: Sort, layout: Layout) -> Iterator[Mark]:
    """A tensor lights the edge to each consumer that has yet to read it."""
    if sort.memory is None:
        return
    lifetimes = {(each.producer, each.slot) for each in sort.memory.lifetimes if each.size}
    plan = plan_of(sort.graph)
    for producer, slot, consumer in sort.graph.edges():
        index, made = layout.edges.get((producer, consumer)), sort.positions[producer]
        is_live = plan.home.get((producer, slot)) in lifetimes and consumer not in plan.folded
        if index is not None and is_live and sort.positions[consumer] > made:
            read = sort.step_at(sort.positions[consumer])
            yield Mark(sort.step_at(made), read + 1, index, "live")


def _faulty_edges(edges: Sequence[Edge], layout: Layout, end: int) -> Iterator[Mark]:
    for producer, _, consumer in edges:
        if (producer, consumer) in layout.edges:
            yield Mark(0, end, layout.edges[producer, consumer], "problem")
