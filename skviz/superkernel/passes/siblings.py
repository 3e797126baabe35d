"""The sibling check: super kernels that wait for one event may all hold their cores at once."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, reduce
from itertools import accumulate
from typing import NamedTuple

from skviz.errors import LimitError
from skviz.superkernel.cores import NO_CORES, Cores
from skviz.superkernel.evidence import Crowd, Sibling
from skviz.superkernel.graph import Graph
from skviz.superkernel.scopes import Scope, runs_of
from skviz.superkernel.shapes import shape_of

MAX_GROUPS = 100_000
"""The search is exponential at worst, as the compiler's is always."""


class Group(NamedTuple):
    """The first and the last position of some nodes on each of their streams."""

    heads: dict[int, int]
    tails: dict[int, int]


class Candidate(NamedTuple):
    sibling: Sibling
    group: Group


class Watch(NamedTuple):
    """A wait whose siblings must go on fitting while its piece grows."""

    wait: int
    walked: frozenset[int]
    siblings: Sequence[Candidate]


class Siblings:
    """The scopes that count as siblings at this point of the pass."""

    def __init__(self, graph: Graph, device: Cores) -> None:
        self._graph = graph
        self._device = device
        self._by_notify: dict[int, dict[Scope, Candidate]] = defaultdict(dict)

    def add(self, scope: Scope) -> None:
        graph = self._graph
        notifies = self._shared_notifies(scope)
        if notifies and (shape := shape_of(graph, scope.nodes, self._device)):
            runs = runs_of(graph, scope.nodes).items()
            heads = {stream: graph.nodes[run[0]].position for stream, run in runs}
            tails = {stream: graph.nodes[run[-1]].position for stream, run in runs}
            for notify in notifies:
                self._by_notify[notify][scope] = Candidate(
                    Sibling(scope, shape), Group(heads, tails)
                )

    def remove(self, scope: Scope) -> None:
        for notify in self._shared_notifies(scope):
            self._by_notify[notify].pop(scope, None)

    def of(self, notify: int) -> list[Candidate]:
        """The scopes that wait for `notify`, from older to younger."""
        waiting = self._by_notify.get(notify, {})
        return [waiting[scope] for scope in sorted(waiting, key=lambda scope: scope.serial)]

    def crowd(self, watch: Watch, group: Group, held: Cores) -> Crowd | None:
        """Siblings that can run beside `group` all at once, and do not fit beside `held`."""
        if _at_most(held, watch.siblings).fits(self._device):
            return None
        apart = [each for each in watch.siblings if watch.walked.isdisjoint(each.group.heads)]
        pending: list[tuple[tuple[Sibling, ...], Cores, list[Candidate]]]
        pending = [((), held, self._joiners(watch.wait, group, apart))]
        for _ in range(MAX_GROUPS):
            if not pending:
                return None
            chosen, total, younger = pending.pop()
            if not total.fits(self._device):
                return Crowd(watch.wait, chosen)
            if not _at_most(total, younger).fits(self._device):
                first, *others = younger
                pending.append((chosen, total, others))
                joiners = self._joiners(watch.wait, first.group, others)
                with_first = total.plus(first.sibling.shape.cores)
                pending.append(((*chosen, first.sibling), with_first, joiners))
        raise LimitError(
            f"the scopes that share the event of wait {self._graph.nodes[watch.wait].id} form "
            f"more than {MAX_GROUPS:,} groups, which is the limit"
        )

    def _shared_notifies(self, scope: Scope) -> set[int]:
        """The notifies with several waiters, of which the scope holds one."""
        graph = self._graph
        events = (graph.events[index] for index in scope.nodes if index in graph.waits)
        return {event.notify for event in events if event.notify is not None and event.waits[1:]}

    def _joiners(self, wait: int, group: Group, siblings: list[Candidate]) -> list[Candidate]:
        """The siblings that nothing orders before or after `group`."""
        node = self._graph.nodes[wait]
        tails = group.tails
        if node.stream in tails:
            tails = {**tails, node.stream: node.position}
        return [
            each
            for each in siblings
            if group.heads.keys().isdisjoint(each.group.heads)
            and not self._is_linked(each.group.tails, group.heads)
            and not self._is_linked(tails, each.group.heads)
        ]

    def _is_linked(self, tails: dict[int, int], heads: dict[int, int]) -> bool:
        """Whether a notify after one of `tails` has a waiter before one of `heads`."""
        for source, tail in tails.items():
            for target, head in heads.items():
                notifies, earliest_waiter = self._links.get((source, target), ([], []))
                place = bisect_right(notifies, tail)
                if place < len(notifies) and earliest_waiter[place] < head:
                    return True
        return False

    @cached_property
    def _links(self) -> dict[tuple[int, int], tuple[list[int], list[int]]]:
        """For two streams: each notify's position, and the earliest waiter from it onwards."""
        graph = self._graph
        pairs = defaultdict(list)
        for index, event in graph.events.items():
            if index in graph.waits and event.notify is not None:
                notify, wait = graph.nodes[event.notify], graph.nodes[index]
                pairs[notify.stream, wait.stream].append((notify.position, wait.position))
        links = {}
        for streams, positions in pairs.items():
            notifies, waits = zip(*sorted(positions), strict=True)
            links[streams] = (list(notifies), list(accumulate(reversed(waits), min))[::-1])
        return links


def _at_most(held: Cores, siblings: Sequence[Candidate]) -> Cores:
    """A bound on `held` plus any group of `siblings`: no two of a group share a stream."""
    widest: dict[int, Cores] = {}
    for sibling, group in siblings:
        stream = min(group.heads)
        widest[stream] = widest.get(stream, NO_CORES).widest(sibling.shape.cores)
    return reduce(Cores.plus, widest.values(), held)
