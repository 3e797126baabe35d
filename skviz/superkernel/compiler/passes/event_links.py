"""Whether one event orders two groups of nodes. Chains of several events do not count."""

from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate

from skviz.superkernel.model.graph import Graph

Positions = dict[int, int]
"""A position on each of some streams."""


class EventLinks:
    """Built in one sort of the waits. A question costs one bisection for each pair of streams."""

    def __init__(self, graph: Graph) -> None:
        pairs = defaultdict(list)
        for index, event in graph.events.items():
            if index in graph.waits and event.notify is not None:
                notify, wait = graph.nodes[event.notify], graph.nodes[index]
                pairs[notify.stream, wait.stream].append((notify.position, wait.position))
        # For two streams: each notify's position, and the earliest waiter from it onwards.
        self._links: dict[tuple[int, int], tuple[list[int], list[int]]] = {}
        for streams, positions in pairs.items():
            notifies, waits = zip(*sorted(positions), strict=True)
            self._links[streams] = (list(notifies), list(accumulate(reversed(waits), min))[::-1])

    def leads(self, tails: Positions, heads: Positions) -> bool:
        """Whether a notify after one of `tails` has a waiter before one of `heads`."""
        for source, tail in tails.items():
            for target, head in heads.items():
                if link := self._links.get((source, target)):
                    notifies, earliest_waiter = link
                    place = bisect_right(notifies, tail)
                    if place < len(notifies) and earliest_waiter[place] < head:
                        return True
        return False
