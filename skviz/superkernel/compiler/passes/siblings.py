"""The sibling check: super kernels that wait for one event may all hold their cores at once."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from skviz.errors import LimitError
from skviz.superkernel.compiler.passes.event_links import EventLinks
from skviz.superkernel.compiler.passes.sibling_chains import (
    Candidate,
    Chains,
    Group,
    Stretch,
    always_fit,
)
from skviz.superkernel.model.cores import Cores
from skviz.superkernel.model.evidence import Crowd, Sibling
from skviz.superkernel.model.graph import Graph
from skviz.superkernel.model.scopes import Scope, runs_of
from skviz.superkernel.model.shapes import shape_of
from skviz.text import tr

MAX_GROUPS = 100_000
"""The search is exponential at worst, as the compiler's is always."""


class Watch(NamedTuple):
    """A wait whose siblings must go on fitting while its piece grows."""

    wait: int
    siblings: list[Stretch]
    """Those that have no run on a walked stream."""


class Siblings:
    """The scopes that count as siblings at this point of the pass."""

    def __init__(self, graph: Graph, device: Cores) -> None:
        self._graph = graph
        self._device = device
        self._candidates: dict[Scope, Candidate] = {}
        self._by_notify: dict[int, Chains] = defaultdict(Chains)

    def add(self, scope: Scope) -> None:
        notifies = self._shared_notifies(scope)
        if notifies and (candidate := self._as_candidate(scope)):
            self._candidates[scope] = candidate
            for notify in notifies:
                self._by_notify[notify].add(candidate)

    def remove(self, scope: Scope) -> None:
        if candidate := self._candidates.pop(scope, None):
            for notify in self._shared_notifies(scope):
                self._by_notify[notify].remove(candidate)

    def watch(self, wait: int, notify: int, walked: Iterable[int]) -> Watch | None:
        """None if no other scope waits for `notify`. It holds until the next `add` or `remove`."""
        chains = self._by_notify.get(notify)
        return Watch(wait, list(chains.apart_from(frozenset(walked)))) if chains else None

    def is_tight(self, watch: Watch, held: Cores) -> bool:
        """If not, there is no crowd for any group that holds these cores."""
        return not always_fit(watch.siblings, held, self._device)

    def crowd(self, watch: Watch, group: Group, held: Cores) -> Crowd | None:
        """Siblings that can run beside `group` all at once, and do not fit beside `held`.

        Groups are tried in the compiler's order: with the oldest sibling, and then without it.
        """
        device = self._device
        pending: list[tuple[tuple[Sibling, ...], Cores, list[Stretch]]]
        pending = [((), held, self._joiners(watch.wait, group, watch.siblings))]
        for _ in range(MAX_GROUPS):
            if not pending:
                return None
            chosen, total, stretches = pending.pop()
            if always_fit(stretches, total, device):
                continue
            stretch = min(stretches, key=lambda each: each.oldest.serial)
            first = stretch.oldest
            with_first = total.plus(first.cores)
            if not with_first.fits(device):
                return Crowd(watch.wait, (*chosen, first.sibling))
            others = [each for each in stretches if each is not stretch]
            apart = _apart(first.group, others)
            if always_fit(apart, with_first, device):
                # The rest of its chain has the same streams and cores, and so fits as well.
                pending.append((chosen, total, others))
                continue
            pending.append((chosen, total, others + stretch.without_oldest()))
            joiners = self._joiners(watch.wait, first.group, apart)
            pending.append(((*chosen, first.sibling), with_first, joiners))
        raise LimitError(
            tr(
                "the scopes that share the event of wait {0} form more than {1:count} groups, "
                "which is the limit",
                self._graph.nodes[watch.wait].id,
                MAX_GROUPS,
            )
        )

    def _as_candidate(self, scope: Scope) -> Candidate | None:
        graph = self._graph
        shape = shape_of(graph, scope.nodes, self._device)
        if shape is None:
            return None
        runs = runs_of(graph, scope.nodes).items()
        heads = {stream: graph.nodes[run[0]].position for stream, run in runs}
        tails = {stream: graph.nodes[run[-1]].position for stream, run in runs}
        sibling, stream = Sibling(scope, shape), min(heads)
        group = Group(heads, tails)
        return Candidate(sibling, group, scope.serial, shape.cores, stream, heads[stream])

    def _shared_notifies(self, scope: Scope) -> set[int]:
        """The notifies with several waiters, of which the scope holds one."""
        graph = self._graph
        events = (graph.events[index] for index in scope.nodes if index in graph.waits)
        return {each.notify for each in events if each.notify is not None and len(each.waits) > 1}

    def _joiners(self, wait: int, group: Group, stretches: Iterable[Stretch]) -> list[Stretch]:
        """The siblings on other streams that nothing orders before or after `group`."""
        node, leads = self._graph.nodes[wait], self._links.leads
        heads, tails = group
        if node.stream in tails:
            tails = {**tails, node.stream: node.position}

        def need_not_finish_first(candidate: Candidate) -> bool:
            return not leads(candidate.group.tails, heads)

        def must_start_later(candidate: Candidate) -> bool:
            return leads(tails, candidate.group.heads)

        joiners = []
        for chain, lo, hi in _apart(group, stretches):
            if not need_not_finish_first(chain[lo]):
                lo = bisect_left(chain, True, lo, hi, key=need_not_finish_first)
            if must_start_later(chain[hi - 1]):
                hi = bisect_left(chain, True, lo, hi, key=must_start_later)
            if lo < hi:
                joiners.append(Stretch(chain, lo, hi))
        return joiners

    @cached_property
    def _links(self) -> EventLinks:
        return EventLinks(self._graph)


def _apart(group: Group, stretches: Iterable[Stretch]) -> list[Stretch]:
    streams = group.heads.keys()
    return [each for each in stretches if streams.isdisjoint(each.oldest.group.heads)]
