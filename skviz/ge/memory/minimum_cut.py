"""The weight of a network's lightest cut, which is its greatest flow, by Dinic's algorithm.

networkx has this too, but importing it takes longer than sorting most graphs in every setting.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise

UNCUTTABLE = math.inf

Capacities = Mapping[tuple[int, int], float]
"""Of each edge, by its tail and its head."""
_Room = dict[int, dict[int, float]]
"""How much more can flow from one node to another."""


def minimum_cut(capacities: Capacities, source: int, sink: int) -> int:
    """Each path from the source to the sink must have an edge that can be cut.

    >>> minimum_cut({(0, 1): 3, (1, 2): UNCUTTABLE, (0, 2): 2}, source=0, sink=2)
    5
    """
    room: _Room = defaultdict(dict)
    for (tail, head), capacity in capacities.items():
        room[tail][head] = capacity
        room[head].setdefault(tail, 0)
    flow: float = 0
    while feeders := _shortest_paths(room, source, sink):
        flow += _fill(room, feeders, source, sink)
    return int(flow)


def _shortest_paths(room: _Room, source: int, sink: int) -> dict[int, list[int]] | None:
    """For each node, those just before it on such a path. None if no path reaches the sink."""
    feeders: dict[int, list[int]] = {source: []}
    level = dict(feeders)
    while level and sink not in level:
        tails, level = level, defaultdict(list)
        for tail in tails:
            for head, left in room[tail].items():
                if left and head not in feeders:
                    level[head].append(tail)
        feeders |= level
    return feeders if level else None


def _fill(room: _Room, feeders: Mapping[int, list[int]], source: int, sink: int) -> float:
    """Send flow along those paths until each has a full edge, and say how much that was."""
    flow: float = 0
    path = [sink]
    while feeders[sink]:
        head = path[-1]
        if head == source:
            flow += _send(room, path[::-1])
            path = [sink]
        elif not feeders[head]:
            path.pop()
            feeders[path[-1]].pop()
        elif room[feeders[head][-1]][head]:
            path.append(feeders[head][-1])
        else:
            feeders[head].pop()
    return flow


def _send(room: _Room, path: list[int]) -> float:
    amount = min(room[tail][head] for tail, head in pairwise(path))
    for tail, head in pairwise(path):
        room[tail][head] -= amount
        room[head][tail] += amount
    return amount
