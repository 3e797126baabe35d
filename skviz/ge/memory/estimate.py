"""Live memory: an estimate for comparing orders, not what GE allocates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from skviz.ge.model.graph import Graph


class Lifetime(NamedTuple):
    """One output, live from position `first` of the order up to and including `last`."""

    producer: int
    slot: int
    size: int
    """0 where it is unknown."""
    first: int
    last: int


@dataclass(frozen=True)
class Memory:
    lifetimes: Sequence[Lifetime] = field(repr=False)
    live_bytes: Sequence[int] = field(repr=False)
    """At each position, with both the inputs and the outputs of the node there."""
    peak_bytes: int
    peak_position: int | None
    """The first position with that much, or None in an empty graph."""

    def live_at(self, position: int) -> list[Lifetime]:
        """The tensors that are live at a position, largest first."""
        live = [each for each in self.lifetimes if each.first <= position <= each.last]
        return sorted(live, key=lambda each: -each.size)


def estimate(graph: Graph, order: Sequence[int]) -> Memory:
    lifetimes = list(_lifetimes(graph, order))
    changes = [0] * (len(order) + 1)
    for lifetime in lifetimes:
        changes[lifetime.first] += lifetime.size
        changes[lifetime.last + 1] -= lifetime.size
    live_bytes = list(accumulate(changes[:-1]))
    peak = max(live_bytes, default=0)
    return Memory(lifetimes, live_bytes, peak, live_bytes.index(peak) if order else None)


def resident_bytes(graph: Graph) -> int:
    """What weights and inputs add, in any order."""
    residents = filter(graph.is_resident, range(len(graph)))
    return sum(max(size, 0) for node in residents for size in graph.sizes[node])


def _lifetimes(graph: Graph, order: Sequence[int]) -> Iterator[Lifetime]:
    positions = {node: position for position, node in enumerate(order)}
    for first, node in enumerate(order):
        if graph.is_resident(node) or graph.ops[node].type == "NetOutput":
            continue
        lasts: dict[int, int] = {}
        for _, slot, consumer in graph.outgoing[node]:
            read = positions[consumer]
            if read <= first or graph.ops[consumer].type == "NetOutput":
                read = len(order) - 1
            lasts[slot] = max(lasts.get(slot, first), read)
        for slot, size in enumerate(graph.sizes[node]):
            yield Lifetime(node, slot, max(size, 0), first, lasts.get(slot, first))
