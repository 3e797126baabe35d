"""The order in which the canvas places the nodes from left to right."""

from collections.abc import Iterable, Iterator

from skviz.superkernel.model.graph import Graph
from skviz.superkernel.model.scopes import runs_of
from skviz.superkernel.runs.checked_run import CheckedRun


def drawing_order(checked: CheckedRun) -> list[int]:
    """The order of the last round or, if the recorded scopes are shown, of the record."""
    run = checked.run
    graph = run.graph
    everything = range(len(graph.nodes))
    if checked.counts_record:
        return _after_their_causes(graph, [*_recorded(checked), *everything])
    consumed = run.rounds[-1].order
    if not consumed:
        return _after_their_causes(graph, everything)
    if len(consumed) == len(graph.nodes):
        return consumed
    return list(dict.fromkeys([*consumed, *(node for stream in graph.streams for node in stream)]))


def _recorded(checked: CheckedRun) -> Iterator[int]:
    """Each scope, after whatever its streams ran before it."""
    graph = checked.run.graph
    for scope in checked.scopes:
        before = (graph.previous(run[0]) for run in runs_of(graph, scope.nodes).values())
        yield from (node for node in before if node is not None)
        yield from scope.nodes


def _after_their_causes(graph: Graph, wanted: Iterable[int]) -> list[int]:
    """`wanted`, with each node's stream and its notify pulled in front of it."""
    order: dict[int, None] = {}
    entered: set[int] = set()
    for root in wanted:
        pending = [root]
        while pending:
            node = pending[-1]
            if node in entered:
                order.setdefault(pending.pop())
                continue
            entered.add(node)
            notify = graph.events[node].notify if node in graph.waits else None
            causes = (notify, graph.previous(node))
            pending += [cause for cause in causes if cause is not None and cause not in entered]
    return list(order)
