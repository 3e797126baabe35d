"""Super kernels that may keep a kernel of another stream waiting for cores.

Unfused, that kernel could have run beside one of the members. Now it must wait for the whole super
kernel. That costs time, and only a profile can say how much.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import filterfalse, islice
from operator import itemgetter

from skviz.superkernel.causes.launch_hazards import launch_of
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.graph import Graph
from skviz.superkernel.model.scopes import runs_of

FEWEST_MEMBERS = 3
"""With fewer members that it is free to run beside, a kernel has little to wait for."""
MOST_PAIRS = 20_000
"""Of a kernel and a super kernel. Streams that never meet would give millions."""


class _Order:
    """Which nodes must run before which, by stream order and events."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        # For each node, the last position on each other stream that precedes it.
        self._clocks: dict[int, dict[int, int]] = {}
        cursors = [0] * len(graph.streams)
        ready = list(range(len(graph.streams)))
        blocked: dict[int, list[int]] = defaultdict(list)
        while ready:
            self._advance(ready.pop(), cursors, ready, blocked)
        self.has_cycle = len(self._clocks) < len(graph.nodes)

    def _advance(
        self, stream: int, cursors: list[int], ready: list[int], blocked: dict[int, list[int]]
    ) -> None:
        graph, clocks = self._graph, self._clocks
        nodes = graph.streams[stream]
        clock = clocks[nodes[cursors[stream] - 1]] if cursors[stream] else {}
        for position in range(cursors[stream], len(nodes)):
            index = nodes[position]
            if index in graph.waits and (notify := graph.events[index].notify) is not None:
                if notify not in clocks:
                    cursors[stream] = position
                    blocked[notify].append(stream)
                    return
                source = graph.nodes[notify]
                theirs = {**clocks[notify], source.stream: source.position}
                clock = clock | {key: at for key, at in theirs.items() if at > clock.get(key, -1)}
            clocks[index] = clock
            if index in blocked:
                ready += blocked.pop(index)

    def last_before(self, index: int, stream: int) -> int:
        """The last position on `stream` that precedes a node, or -1."""
        node = self._graph.nodes[index]
        return node.position - 1 if node.stream == stream else self._clocks[index].get(stream, -1)

    def precedes(self, first: int, second: int) -> bool:
        node = self._graph.nodes[first]
        return self.last_before(second, node.stream) >= node.position

    def free_positions(self, index: int, stream: int) -> range:
        """Those of another stream's nodes that are neither before nor after a node."""
        nodes = self._graph.streams[stream]
        stop = bisect_left(nodes, True, key=lambda other: self.precedes(index, other))
        return range(self.last_before(index, stream) + 1, stop)


def crowded_kernels(run: Run) -> dict[int, int]:
    """For the position of each such super kernel, one of the kernels that it may hold up."""
    graph = run.graph
    if len(graph.streams) < 2 or not run.compiles:
        return {}
    order = _Order(graph)
    launch = cache(lambda place: launch_of(run, run.scopes[place]))
    found: dict[int, int] = {}
    for kernel, place in () if order.has_cycle else islice(_neighbours(run, order), MOST_PAIRS):
        if place in found or graph.needs[kernel].fits_beside(launch(place), run.device):
            continue
        if _could_overlap(run, order, kernel, place):
            found[place] = kernel
    return found


def _neighbours(run: Run, order: _Order) -> Iterator[tuple[int, int]]:
    """Each kernel that runs alone, with each super kernel that has a node unordered with it."""
    graph = run.graph
    spans: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    fused: set[int] = set()
    for place, scope in enumerate(run.scopes):
        if scope.is_fused:
            fused.update(scope.nodes)
            for stream, nodes in runs_of(graph, scope.nodes).items():
                first, last = graph.nodes[nodes[0]], graph.nodes[nodes[-1]]
                spans[stream].append((first.position, last.position, place))
    for listed in spans.values():
        listed.sort()
    for kernel in graph.real_kernels(filterfalse(fused.__contains__, range(len(graph.nodes)))):
        for stream, listed in spans.items():
            if stream != graph.nodes[kernel].stream and (
                free := order.free_positions(kernel, stream)
            ):
                start = bisect_left(listed, free.start, key=itemgetter(1))
                stop = bisect_right(listed, free.stop - 1, key=itemgetter(0))
                yield from ((kernel, listed[at][2]) for at in range(start, stop))


def _could_overlap(run: Run, order: _Order, kernel: int, place: int) -> bool:
    graph, nodes = run.graph, run.scopes[place].nodes
    if any(order.precedes(kernel, members[0]) for members in runs_of(graph, nodes).values()):
        return False
    free = [
        member
        for member in graph.real_kernels(nodes)
        if not order.precedes(kernel, member) and not order.precedes(member, kernel)
    ]
    need = graph.needs[kernel]
    fits_beside_one = any(need.fits_beside(graph.needs[member], run.device) for member in free)
    return len(free) >= FEWEST_MEMBERS and fits_beside_one
