"""Where each node is drawn. It depends on the graph alone, so no node moves between settings."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass

from skviz.ge.model.graph import CONSTANT_TYPES, Graph
from skviz.ge.reports.frames import to_networkx
from skviz.views.dataflow import elide, layered

COLUMN_PITCH = 184
ROW_PITCH = 80
NAME_CHARACTERS = 28


@dataclass(frozen=True)
class Layout:
    centres: Mapping[int, tuple[int, int]]
    """Of the nodes that are drawn."""
    hosts: Mapping[int, int]
    """Each folded constant's first consumer, which stands for it."""
    edges: Mapping[tuple[int, int], int]
    """The index of each drawn edge, by its producer and consumer."""
    outside: Sequence[int]
    """The nodes that are out of focus."""
    names: Sequence[str]
    """Of all nodes: short, and no two alike."""


def lay_out(graph: Graph, focus: int | None) -> Layout:
    inside = set(range(len(graph))) if focus is None else _lineage(graph, focus)
    hosts = _constant_hosts(graph, inside)
    drawn = {node: index for index, node in enumerate(sorted(inside - hosts.keys()))}
    edges = [edge for edge in graph.edges() if edge.producer in drawn and edge.consumer in drawn]
    forward = (edge for edge in edges if not graph.loops_back(edge))
    grid = layered(len(drawn), ((drawn[edge.producer], drawn[edge.consumer]) for edge in forward))
    centres = {
        node: (grid.columns[index] * COLUMN_PITCH, grid.rows[index] * ROW_PITCH)
        for node, index in drawn.items()
    }
    pairs = dict.fromkeys((edge.producer, edge.consumer) for edge in edges)
    outside = [node for node in range(len(graph)) if node not in inside]
    return Layout(
        centres,
        hosts,
        {pair: index for index, pair in enumerate(pairs)},
        outside,
        short_names([op.name for op in graph.ops]),
    )


def short_names(names: Sequence[str]) -> list[str]:
    """Names that would be shortened to the same text get their place in the file.

    >>> short_names([f"encoder/layers/block_{n}/attention/output/dense/MatMul" for n in "12"])
    ['encoder/layers/blo…se/MatMul #0', 'encoder/layers/blo…se/MatMul #1']
    """
    short = [elide(name, NAME_CHARACTERS) for name in names]
    namesakes = Counter(short)
    return [f"{name} #{node}" if namesakes[name] > 1 else name for node, name in enumerate(short)]


def _lineage(graph: Graph, node: int) -> set[int]:
    import networkx as nx

    network, name = to_networkx(graph), graph.ops[node].name
    return {node, *map(graph.node, nx.ancestors(network, name) | nx.descendants(network, name))}


def _constant_hosts(graph: Graph, inside: Set[int]) -> dict[int, int]:
    hosts = {}
    for node in inside:
        if graph.ops[node].type in CONSTANT_TYPES and not graph.incoming[node]:
            consumers = [edge.consumer for edge in graph.outgoing[node] if edge.consumer in inside]
            if consumers:
                hosts[node] = consumers[0]
    return hosts
