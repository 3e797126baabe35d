"""`bfs` and `dfs`: emit a node, and release the consumers that waited only for it.

GE keeps the ready nodes in a queue, a stack or a priority set. None of those ever reorders the
nodes that wait, so one heap serves for all three: only the key of an entering node differs.
"""

from collections.abc import Callable, Sequence
from heapq import heappop, heappush
from itertools import count, groupby
from typing import NamedTuple

from skviz.common.trace import Action, Trace
from skviz.ge.model.graph import DATA_TYPES, Edge, Graph
from skviz.ge.model.options import GraphKind, Mode, Setting
from skviz.ge.sorting import steps

EARLY_TYPES = {
    GraphKind.COMPUTE: DATA_TYPES | {"Input", "Send", "Recv"},
    GraphKind.EXECUTE: frozenset({"Data"}),
}


class PriorityKey(NamedTuple):
    """Memory priority takes the ready node with the smallest key."""

    fan_out: int
    output_bytes: int
    name: str


def priority_key(graph: Graph, node: int, kind: GraphKind) -> PriorityKey:
    edges = graph.outgoing[node]
    fan_out = len(edges) if kind is GraphKind.EXECUTE else sum(edge.is_data for edge in edges)
    return PriorityKey(fan_out, graph.output_bytes[node], graph.ops[node].name)


def traverse(graph: Graph, setting: Setting, trace: Trace | None) -> list[int]:
    """The pop order. It lacks the nodes that a cycle keeps waiting."""
    pending = [len(producers) for producers in graph.predecessors]
    rule, next_key = _frontier_rule(graph, setting)
    heap: list[tuple[int, int, int | None]] = []
    order: list[int] = []

    def enter(key: int, node: int, released_by: int | None) -> None:
        heappush(heap, (key, node, released_by))
        if trace:
            since = None if released_by is None else len(order) - 1
            trace.track(steps.FRONTIER).set(node, steps.Waiting(key, since))

    # A key from len(graph) up is behind every released node, which is how bfs holds its start
    # nodes back, and how they lie at the bottom of the stack.
    starts_compete = setting.mode is Mode.DFS and setting.by_priority
    for place, node in enumerate(_start_nodes(graph, pending, setting.graph_kind)):
        enter(next_key(node) if starts_compete else len(graph) + place, node, None)

    while heap:
        _, node, released_by = heappop(heap)
        order.append(node)
        released = _entry_order(graph, _release(graph.outgoing[node], pending), setting)
        if trace:
            held_back = released_by is None and setting.mode is Mode.BFS
            pick = steps.Pick(released_by, heap[0][1] if heap else None, released)
            trace.add(Action.PICK, steps.NEXT_START if held_back else rule, node, pick)
            trace.track(steps.FRONTIER).drop(node)
        for consumer in released:
            enter(next_key(consumer), consumer, node)
    return order


def _frontier_rule(graph: Graph, setting: Setting) -> tuple[str, Callable[[int], int]]:
    """The rule of the frontier, and the function that gives an entering node its key."""
    if setting.by_priority:
        kind = setting.graph_kind
        ranked = sorted(range(len(graph)), key=lambda node: priority_key(graph, node, kind))
        ranks = {node: rank for rank, node in enumerate(ranked)}
        return steps.LOWEST_PRIORITY_KEY, ranks.__getitem__
    arrivals = count()
    if setting.mode is Mode.BFS:
        return steps.QUEUE_FRONT, lambda _: next(arrivals)
    return steps.STACK_TOP, lambda _: -next(arrivals)


def _start_nodes(graph: Graph, pending: list[int], kind: GraphKind) -> list[int]:
    starts = [node for node, missing in enumerate(pending) if missing == 0]
    return sorted(starts, key=lambda node: graph.ops[node].type not in EARLY_TYPES[kind])


def _release(edges: Sequence[Edge], pending: list[int]) -> list[Edge]:
    """Lower the consumers' counts, and return the edges that bring one to 0.

    Like GE, this counts down for loop-back edges too, although they were never counted up.
    """
    releasing = []
    for edge in edges:
        pending[edge.consumer] -= 1
        if pending[edge.consumer] == 0:
            releasing.append(edge)
    return releasing


def _entry_order(graph: Graph, releasing: list[Edge], setting: Setting) -> list[int]:
    if len(releasing) < 2:
        return [releasing[0].consumer] if releasing else []
    if setting.reverse:
        batches = [list(batch) for _, batch in groupby(releasing, key=lambda edge: edge.slot)]
        releasing = [edge for batch in batches for edge in reversed(batch)]
    nodes = [edge.consumer for edge in releasing]
    if setting.mode is Mode.BFS:
        nodes.sort(key=lambda node: graph.ops[node].name)
    return nodes
