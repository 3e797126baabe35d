"""A sort as tables and as a timeline."""

from collections.abc import Sequence

from skviz.ge.model.nesting import Model
from skviz.ge.reports.frames import to_dataframe
from skviz.ge.sorting.sorts import Sort
from skviz.text import msg, tr
from skviz.views.base import Slice, Timeline
from skviz.views.ge.details import open_graph
from skviz.views.tables import Table, linked_table

ORDER_COLUMNS = {
    "position": msg("Position"),
    "name": msg("Node"),
    "type": msg("Type"),
    "pop_position": msg("Emitted at"),
    "output_bytes": msg("Output bytes"),
    "live_bytes": msg("Live bytes (estimate)"),
}
GRAPH_COLUMNS = {
    "graph": msg("Graph"),
    "nodes": msg("Nodes"),
    "caller": msg("Called by"),
    "result": msg("Result"),
    "peak_bytes": msg("Peak bytes (estimate)"),
}
# Keys in a trace's JSON, which are the same in every language.
_OUTPUT_KEY, _LIVE_KEY = "output bytes", "live bytes (estimate)"  # not a message


def order_table(sort: Sort) -> Table:
    rows = enumerate(to_dataframe(sort).itertuples(index=False))
    return linked_table(ORDER_COLUMNS, ([*cells, {"step": sort.step_at(at)}] for at, cells in rows))


def graphs_table(model: Model, sorts: Sequence[Sort]) -> Table:
    return linked_table(GRAPH_COLUMNS, (_graph_row(model, sort) for sort in sorts))


def _graph_row(model: Model, sort: Sort) -> tuple[object, ...]:
    graph, caller = sort.graph, model.callers.get(sort.graph)
    outcome = tr("invalid order") if sort.violations else tr("sorted")
    return (
        graph.name,
        len(graph),
        caller.graph.ops[caller.node].name if caller else "",
        tr("fails") if sort.order is None else outcome,
        sort.memory.peak_bytes if sort.memory else None,
        open_graph(model, graph),
    )


def timeline(sort: Sort) -> Timeline:
    """One slice for each node, with the data edges as flows."""
    graph, positions = sort.graph, sort.positions
    slices = []
    for node, position in positions.items():
        details = {"type": graph.ops[node].type, _OUTPUT_KEY: graph.output_bytes[node]}
        if sort.memory:
            details[_LIVE_KEY] = sort.memory.live_bytes[position]
        slices.append(Slice(0, graph.ops[node].name, position, 1, details))
    pairs = dict.fromkeys(
        (positions[edge.producer], positions[edge.consumer])
        for edge in graph.edges()
        if edge.is_data and edge.producer in positions and edge.consumer in positions
    )
    flows = [(start, end) for start, end in pairs if start < end]
    return Timeline("positions", [f"{graph.name}, {sort.setting.label}"], slices, flows)
