"""Results for pandas and networkx, which are imported only when asked for."""

from typing import TYPE_CHECKING

from skviz.ge.model.graph import Graph
from skviz.ge.sorting.sorts import Sort

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd


def to_dataframe(sort: Sort) -> "pd.DataFrame":
    """One row for each node, in the final order. After a failure, the part that was emitted."""
    import pandas as pd

    graph = sort.graph
    popped = {node: position for position, node in enumerate(sort.pop_order)}
    nodes = list(sort.positions)
    return pd.DataFrame(
        {
            "position": range(len(nodes)),
            "name": graph.names(nodes),
            "type": [graph.ops[node].type for node in nodes],
            "pop_position": [popped[node] for node in nodes],
            "output_bytes": [graph.output_bytes[node] for node in nodes],
            "live_bytes": sort.memory.live_bytes if sort.memory else None,
        }
    )


def to_networkx(graph: Graph) -> "nx.MultiDiGraph[str]":
    """Nodes by name, with `type` and `output_bytes`; edges with `slot`, which is -1 for control."""
    import networkx as nx

    result: nx.MultiDiGraph[str] = nx.MultiDiGraph(name=graph.name)
    for op, size in zip(graph.ops, graph.output_bytes, strict=True):
        result.add_node(op.name, type=op.type, output_bytes=size)
    for producer, slot, consumer in graph.edges():
        result.add_edge(graph.ops[producer].name, graph.ops[consumer].name, slot=slot)
    return result
