"""The order in which the canvas places the nodes from left to right."""

from collections.abc import Iterable, Iterator

from skviz.superkernel.assessment import Assessment
from skviz.superkernel.graph import Graph
from skviz.superkernel.scopes import runs_of


def drawing_order(assessment: Assessment) -> list[int]:
    """As the last round consumed them or, where the record is what counts, as it lists them."""
    run = assessment.run
    graph = run.graph
    everything = range(len(graph.nodes))
    if assessment.counts_record:
        return _after_their_causes(graph, [*_recorded(assessment), *everything])
    consumed = run.rounds[-1].order
    if not consumed:
        return _after_their_causes(graph, everything)
    return list(dict.fromkeys([*consumed, *(node for stream in graph.streams for node in stream)]))


def _recorded(assessment: Assessment) -> Iterator[int]:
    """Each scope, after whatever its streams ran before it."""
    graph = assessment.run.graph
    for scope in assessment.scopes:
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
