"""Live memory along one order. On one stream it is a lower bound of what GE allocates."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from skviz.ge.memory.blocks import Block, Output, plan_of
from skviz.ge.model.graph import Graph

SUBGRAPHS = -2
"""In place of a slot: the peak of the subgraphs that a node calls."""


class Lifetime(NamedTuple):
    """One block, live from position `first` of the order up to and including `last`."""

    producer: int
    slot: int
    """An output's slot, `WORKSPACE` or `SUBGRAPHS`."""
    size: int
    """As GE rounds it; 0 where it is unknown."""
    first: int
    last: int


@dataclass(frozen=True)
class Memory:
    lifetimes: Sequence[Lifetime] = field(repr=False)
    """The blocks of the graph's plan, in its order, and then the subgraphs."""
    live_bytes: Sequence[int] = field(repr=False)
    """At each position, with both the inputs and the outputs of the node there."""
    peak_bytes: int
    peak_position: int | None
    """The first position with that much, or None in an empty graph."""

    def live_at(self, position: int) -> list[Lifetime]:
        """The blocks that are live at a position, largest first."""
        live = [each for each in self.lifetimes if each.first <= position <= each.last]
        return sorted(live, key=lambda each: (-each.size, each.first))

    def at_peak(self) -> list[Lifetime]:
        return [each for each in self.live_at(self.peak_position or 0) if each.size]


def estimate(
    graph: Graph,
    order: Sequence[int],
    called: Mapping[int, int] | None = None,
    *,
    folds_shared: bool = True,
) -> Memory:
    """`called` gives the peak of each node's subgraphs."""
    positions = [0] * len(graph)
    for position, node in enumerate(order):
        positions[node] = position
    blocks = plan_of(graph, folds_shared=folds_shared).blocks
    lifetimes = [_lifetime(block, positions) for block in blocks]
    if any(block.replaces for block in blocks):
        _work_in_place(graph, blocks, lifetimes, positions)
    batches = [block.batch for block in blocks]
    for node, peak in (called or {}).items():
        lifetimes.append(Lifetime(node, SUBGRAPHS, peak, positions[node], positions[node]))
        batches.append("")

    by_batch = defaultdict(list)
    for batch, lifetime in zip(batches, lifetimes, strict=True):
        by_batch[batch].append(lifetime)
    live_bytes = _curve(by_batch.pop("", ()), len(order))
    if by_batch:
        # Only one of these branches runs, so GE lays them over one another.
        branches = zip(*(_curve(each, len(order)) for each in by_batch.values()), strict=True)
        live_bytes = [common + max(own) for common, own in zip(live_bytes, branches, strict=True)]
    peak = max(live_bytes, default=0)
    return Memory(lifetimes, live_bytes, peak, live_bytes.index(peak) if order else None)


def _lifetime(block: Block, positions: Sequence[int]) -> Lifetime:
    end = len(positions) - 1
    written = [positions[node] for node in block.writers]
    read = [positions[node] for node in block.readers]
    first, last = min(written), max(written + read)
    if block.is_kept:
        first, last = 0, end
    elif read and min(read) <= first:
        last = end  # it is read in the next round of a loop
    return Lifetime(block.node, block.slot, block.size, first, last)


def _work_in_place(
    graph: Graph, blocks: Sequence[Block], lifetimes: list[Lifetime], positions: Sequence[int]
) -> None:
    """End a block just before the node that overwrites it, if nothing reads its producer later."""
    index_of: dict[Output | None, int] = {(b.node, b.slot): i for i, b in enumerate(blocks)}
    for block in blocks:
        if (index := index_of.get(block.replaces)) is None or blocks[index].is_kept:
            continue
        old, here = lifetimes[index], positions[block.node]
        consumers = (edge.consumer for edge in graph.outgoing[old.producer] if edge.is_data)
        if old.first < old.last == here >= max((positions[n] for n in consumers), default=0):
            lifetimes[index] = old._replace(last=here - 1)


def _curve(lifetimes: Iterable[Lifetime], length: int) -> list[int]:
    changes = [0] * (length + 1)
    for lifetime in lifetimes:
        changes[lifetime.first] += lifetime.size
        changes[lifetime.last + 1] -= lifetime.size
    return list(accumulate(changes[:-1]))
