"""A layered layout for dataflow graphs, which knows no engine.

Nodes are the indices `0..count-1`. Time is linear in the nodes and edges, but for
sorting each node's inputs.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

Links = Sequence[Sequence[int]]


class Grid(NamedTuple):
    """The cell of each node. No two nodes share one."""

    columns: list[int]
    rows: list[int]


def layered(count: int, edges: Iterable[tuple[int, int]]) -> Grid:
    """Place the nodes so that every (producer, consumer) edge points to the right.

    A node stands just before its earliest consumer, which keeps loads and weights
    beside their use. An edge that closes a cycle is ignored.

    >>> layered(4, [(0, 1), (1, 3), (2, 3)])
    Grid(columns=[0, 1, 1, 2], rows=[0, 0, 1, 0])
    """
    consumers: list[list[int]] = [[] for _ in range(count)]
    for producer, consumer in dict.fromkeys(edges):
        consumers[producer].append(consumer)
    order = _flow_order(consumers)
    producers = _drop_back_edges(consumers, order)

    depths = [0] * count
    for node in order:
        depths[node] = max((depths[other] + 1 for other in producers[node]), default=0)
    columns = depths.copy()
    for node in reversed(order):
        if consumers[node]:
            columns[node] = min(columns[other] for other in consumers[node]) - 1

    sinks = [node for node in range(count) if not consumers[node]]
    for nodes in (sinks, *producers):
        nodes.sort(key=depths.__getitem__, reverse=True)
    return Grid(columns, _rows(sinks, producers, columns))


def packed(count: int, edges: Iterable[tuple[int, int]], least_rows: int) -> Grid:
    """The same, for a graph of many unconnected pieces, which would make one tall column.

    Pieces stand one below the other while they fit into `least_rows`, and then side by side.

    >>> packed(5, [(0, 1)], least_rows=2)
    Grid(columns=[0, 1, 0, 2, 2], rows=[0, 0, 1, 0, 1])
    """
    columns, rows = [0] * count, [0] * count
    left = top = right = 0
    for nodes, links in _pieces(count, list(edges)):
        grid = layered(len(nodes), links)
        height = max(grid.rows) + 1
        if top and top + height > least_rows:
            left, top = right, 0
        for node, column, row in zip(nodes, *grid, strict=True):
            columns[node], rows[node] = left + column, top + row
        top, right = top + height, max(right, left + max(grid.columns) + 1)
    return Grid(columns, rows)


def _pieces(
    count: int, edges: list[tuple[int, int]]
) -> Iterator[tuple[list[int], list[tuple[int, int]]]]:
    """The nodes of each connected piece, and its edges by their places among those."""
    neighbours: list[list[int]] = [[] for _ in range(count)]
    consumers: list[list[int]] = [[] for _ in range(count)]
    for producer, consumer in edges:
        consumers[producer].append(consumer)
        neighbours[producer].append(consumer)
        neighbours[consumer].append(producer)
    seen: set[int] = set()
    for first in range(count):
        if first not in seen:
            nodes = [first]
            seen.add(first)
            for node in nodes:
                found = set(neighbours[node]) - seen
                seen |= found
                nodes += found
            places = {node: place for place, node in enumerate(sorted(nodes))}
            yield list(places), [(places[a], places[b]) for a in places for b in consumers[a]]


def elide(name: str, width: int) -> str:
    """Shorten a name to `width` characters. Names differ at their ends, so keep both.

    >>> elide("res5b_branch2b_filter_host", 16)
    'res5b_bran…_host'
    """
    if len(name) <= width:
        return name
    tail = width // 3
    return f"{name[: width - tail - 1]}…{name[len(name) - tail :]}"


def _flow_order(consumers: Links) -> list[int]:
    """Reverse post-order, in which only edges that close a cycle point backwards."""
    fed = {node for nodes in consumers for node in nodes}
    # Starting from the sources cuts a loop at the edge that returns to its entry.
    sources_first = sorted(range(len(consumers)), key=fed.__contains__)
    seen = [False] * len(consumers)
    finished = []
    stack: list[tuple[int, Iterator[int]]] = [(-1, iter(sources_first))]
    while stack:
        node, rest = stack[-1]
        following = next((other for other in rest if not seen[other]), None)
        if following is None:
            finished.append(node)
            stack.pop()
        else:
            seen[following] = True
            stack.append((following, iter(consumers[following])))
    finished.pop()  # the root that stood for all the sources
    return finished[::-1]


def _drop_back_edges(consumers: list[list[int]], order: list[int]) -> list[list[int]]:
    """Remove the edges that run against `order`, and return each node's producers."""
    place = {node: index for index, node in enumerate(order)}
    producers: list[list[int]] = [[] for _ in consumers]
    for node, others in enumerate(consumers):
        others[:] = [other for other in others if place[other] > place[node]]
        for other in others:
            producers[other].append(node)
    return producers


def _rows(sinks: list[int], producers: Links, columns: list[int]) -> list[int]:
    """Walk back from the sinks. A node takes its consumer's row, or the next free one."""
    rows = [-1] * len(columns)
    next_free = [0] * len(columns)
    for sink in sinks:
        placed = [rows[node] for node in producers[sink] if rows[node] >= 0]
        stack = [(sink, min(placed, default=0))]
        while stack:
            node, wanted = stack.pop()
            if rows[node] >= 0:
                continue
            row = rows[node] = max(wanted, next_free[columns[node]])
            next_free[columns[node]] = row + 1
            stack.extend((producer, row) for producer in reversed(producers[node]))
    return rows
