"""A sort as tables and as a timeline."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from skviz.ge.frames import to_dataframe
from skviz.ge.model import Model
from skviz.ge.sorts import Sort
from skviz.views.base import LINK_COLUMN, Slice, Timeline
from skviz.views.ge.details import open_graph

if TYPE_CHECKING:
    import pandas as pd

_HEADINGS = {
    "position": "Position",
    "name": "Node",
    "type": "Type",
    "pop_position": "Emitted at",
    "output_bytes": "Output bytes",
    "live_bytes": "Live bytes (estimate)",
}


def order_table(sort: Sort) -> "pd.DataFrame":
    import pandas as pd

    table = to_dataframe(sort).rename(columns=_HEADINGS)
    links = [{"step": sort.step_at(position)} for position in range(len(table))]
    table[LINK_COLUMN] = pd.Series(links, dtype=object)
    return table


def graphs_table(model: Model, sorts: Sequence[Sort]) -> "pd.DataFrame":
    import pandas as pd

    rows = []
    for sort in sorts:
        graph, caller = sort.graph, model.callers.get(sort.graph)
        outcome = "invalid order" if sort.violations else "sorted"
        rows.append(
            {
                "Graph": graph.name,
                "Nodes": len(graph),
                "Called by": caller.graph.ops[caller.node].name if caller else "",
                "Result": "fails" if sort.order is None else outcome,
                "Peak bytes (estimate)": sort.memory.peak_bytes if sort.memory else None,
                LINK_COLUMN: open_graph(model, graph),
            }
        )
    return pd.DataFrame(rows)


def timeline(sort: Sort) -> Timeline:
    """One slice for each node, with the data edges as flows."""
    graph, positions = sort.graph, sort.positions
    slices = []
    for node, position in positions.items():
        details = {"type": graph.ops[node].type, "output bytes": graph.output_bytes[node]}
        if sort.memory:
            details["live bytes (estimate)"] = sort.memory.live_bytes[position]
        slices.append(Slice(0, graph.ops[node].name, position, 1, details))
    pairs = dict.fromkeys(
        (positions[edge.producer], positions[edge.consumer])
        for edge in graph.edges()
        if edge.is_data and edge.producer in positions and edge.consumer in positions
    )
    flows = [(start, end) for start, end in pairs if start < end]
    return Timeline("positions", [f"{graph.name}, {sort.setting.label}"], slices, flows)
