"""A sort as tables and as a timeline."""

from collections.abc import Sequence

from skviz.ge.model.nesting import Model
from skviz.ge.reports.frames import to_dataframe
from skviz.ge.sorting.sorts import Sort
from skviz.views.base import Slice, Timeline
from skviz.views.ge.details import open_graph
from skviz.views.tables import Table, linked_table

ORDER_COLUMNS = ("Position", "Node", "Type", "Emitted at", "Output bytes", "Live bytes (estimate)")
GRAPH_COLUMNS = ("Graph", "Nodes", "Called by", "Result", "Peak bytes (estimate)")


def order_table(sort: Sort) -> Table:
    rows = enumerate(to_dataframe(sort).itertuples(index=False))
    return linked_table(ORDER_COLUMNS, ([*cells, {"step": sort.step_at(at)}] for at, cells in rows))


def graphs_table(model: Model, sorts: Sequence[Sort]) -> Table:
    return linked_table(GRAPH_COLUMNS, (_graph_row(model, sort) for sort in sorts))


def _graph_row(model: Model, sort: Sort) -> tuple[object, ...]:
    graph, caller = sort.graph, model.callers.get(sort.graph)
    outcome = "invalid order" if sort.violations else "sorted"
    return (
        graph.name,
        len(graph),
        caller.graph.ops[caller.node].name if caller else "",
        "fails" if sort.order is None else outcome,
        sort.memory.peak_bytes if sort.memory else None,
        open_graph(model, graph),
    )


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
