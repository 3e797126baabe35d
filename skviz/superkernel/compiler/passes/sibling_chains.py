"""The scopes that wait for one notify, filed so that the sibling check need not look at each.

A *chain* holds scopes with the same streams and the same cores, in an order that is both that of
their age and that of their positions. So those that may run beside some group are one stretch of
it, which bisection finds, and the oldest is that stretch's first. Each pass makes its scopes in
the order of their positions, so scopes that are alike need about one chain for each pass.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from skviz.superkernel.compiler.passes.event_links import Positions
from skviz.superkernel.model.cores import NO_CORES, Cores
from skviz.superkernel.model.evidence import Sibling


class Group(NamedTuple):
    """The first and the last position of some nodes on each of their streams."""

    heads: Positions
    tails: Positions


class Candidate(NamedTuple):
    sibling: Sibling
    group: Group
    serial: int
    cores: Cores
    stream: int
    """The lowest of its streams."""
    position: int
    """Where it begins there."""


Chain = list[Candidate]
_SERIAL, _POSITION = attrgetter("serial"), attrgetter("position")


class Stretch(NamedTuple):
    """`chain[lo:hi]`, which is never empty."""

    chain: Chain
    lo: int
    hi: int

    @property
    def oldest(self) -> Candidate:
        return self.chain[self.lo]

    def without_oldest(self) -> list["Stretch"]:
        return [self._replace(lo=self.lo + 1)] if self.lo + 1 < self.hi else []


class Chains:
    def __init__(self) -> None:
        self._alike: dict[tuple[frozenset[int], Cores], list[Chain]] = defaultdict(list)
        self._size = 0

    def __len__(self) -> int:
        return self._size

    def add(self, candidate: Candidate) -> None:
        self._size += 1
        chains = self._chains_like(candidate)
        for chain in chains:
            place = bisect_left(chain, candidate.serial, key=_SERIAL)
            if place == bisect_left(chain, candidate.position, key=_POSITION):
                chain.insert(place, candidate)
                return
        chains.append([candidate])

    def remove(self, candidate: Candidate) -> None:
        self._size -= 1
        for chain in self._chains_like(candidate):
            place = bisect_left(chain, candidate.serial, key=_SERIAL)
            if place < len(chain) and chain[place] is candidate:
                del chain[place]

    def apart_from(self, streams: frozenset[int]) -> Iterator[Stretch]:
        """The chains that have a run on none of `streams`, whole."""
        for (own_streams, _), chains in self._alike.items():
            if own_streams.isdisjoint(streams):
                yield from (Stretch(chain, 0, len(chain)) for chain in chains if chain)

    def _chains_like(self, candidate: Candidate) -> list[Chain]:
        return self._alike[frozenset(candidate.group.heads), candidate.cores]


def always_fit(stretches: Iterable[Stretch], held: Cores, device: Cores) -> bool:
    """Whether any group of them fits beside `held`, since no two of a group share a stream."""
    cube, vector = held
    widest: dict[int, Cores] = {}
    for chain, lo, _ in stretches:
        candidate = chain[lo]
        before = widest.get(candidate.stream, NO_CORES)
        after = widest[candidate.stream] = before.widest(candidate.cores)
        cube += after.cube - before.cube
        vector += after.vector - before.vector
        if cube > device.cube or vector > device.vector:
            return False
    return held.fits(device)
