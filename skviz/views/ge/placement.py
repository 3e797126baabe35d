"""GE's own placement of a compiled graph: address against position."""

from skviz.ge.memory.blocks import plan_of
from skviz.ge.memory.placement import Placed, Placement
from skviz.ge.model.graph import Graph
from skviz.ge.reports.verdict import block_name
from skviz.ge.sorting.sorts import Sort
from skviz.text import tr
from skviz.views import memory_map
from skviz.views.dataflow import elide
from skviz.views.ge.curves import unit_for
from skviz.views.plots import Cursor, Plot, plot_text

LABEL_CHARACTERS = 24
HEADROOM = 1.08


def placement_plot(placement: Placement, live_bytes: int | None, present: Sort) -> Plot:
    graph = present.graph
    unit, scale = unit_for(placement.arena_bytes)
    readers = {(block.node, block.slot): block.readers for block in plan_of(graph).blocks}
    ports, others = (
        [
            _rectangle(graph, block, readers.get((block.node, block.slot), []), scale)
            for block in placement.blocks
            if block.is_port == is_port
        ]
        for is_port in (True, False)
    )
    layout = {
        **memory_map.LAYOUT,
        "xaxis": {"showgrid": False, "range": [-0.5, len(graph) - 0.5]},
        "yaxis": {
            "ticksuffix": f" {unit} ",
            "range": [0, HEADROOM * placement.arena_bytes / scale],
        },
        "shapes": [_level(live_bytes / scale)] if live_bytes else [],
    }
    figure = {
        "data": [memory_map.bars(others, tone="cube"), memory_map.bars(ports)],
        "layout": layout,
    }
    hint = tr("recorded by GE · address ↑ position in the recorded order →")
    patches = list(memory_map.patches([*others, *ports]))
    return Plot(tr("Placement"), hint, figure, [_cursor(present)], patches)


def _rectangle(graph: Graph, block: Placed, readers: list[int], scale: int) -> memory_map.Rectangle:
    name = block_name(graph, block.node, block.slot)
    addresses = tr("bytes {0:count} to {1:count} ({2:bytes})", block.offset, block.end, block.size)
    return memory_map.Rectangle(
        block.first - 0.5,
        block.last + 0.5,
        block.offset / scale,
        block.end / scale,
        label=plot_text(elide(name, LABEL_CHARACTERS)),
        hover=f"{plot_text(name)}<br>{addresses}",
        link={"node": block.node},
        users=sorted({block.node, *readers}),
    )


def _level(height: float) -> dict[str, object]:
    """The peak of the live tensors: what a perfect packing would need."""
    return {
        "type": "line",
        "xref": "paper",
        "x0": 0,
        "x1": 1,
        "y0": height,
        "y1": height,
        "line": {"color": "var(--ink)", "width": 1, "dash": "dot"},
    }


def _cursor(sort: Sort) -> Cursor:
    """Wherever the step's node is in the recorded order, which is its place in the file."""
    assert sort.trace is not None
    return Cursor("xy", [step.node for step in sort.trace.steps])
