"""What a view says about its run, A, beside another, B. Nodes are indices into each one's boxes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, zip_longest
from typing import Literal, NamedTuple

from msgspec import Struct

from skviz.common.sequences import longest_rise
from skviz.text import tr
from skviz.views.scene import Box


class Difference(Struct, frozen=True, gc=False):
    kind: Literal["lone", "changed", "moved", "grouped"]
    text: str
    nodes: tuple[Sequence[int], Sequence[int]] = ((), ())
    bands: tuple[Sequence[str], Sequence[str]] = ((), ())
    """The selections of groups of the result. Each pair is for A and for B."""


class Order(NamedTuple):
    """When each node has its turn, in A and in B."""

    a: Mapping[int, int]
    b: Mapping[int, int]
    message: str
    """Says that {0} has its turn at {1} in A and at {2} in B."""


class Pairing(NamedTuple):
    twins: Mapping[int, int]
    """For each node of A that B has too, its index there."""
    parting: tuple[int, int] | None
    """The first decision that differs, as a step of each run."""
    differences: Sequence[Difference] = ()
    """Besides the nodes that have no twin, and those that `order` shows to have moved."""
    order: Order | None = None


def first_parting(
    turns_a: Iterable[int], turns_b: Iterable[int], twins: Mapping[int, int]
) -> int | None:
    """The first place at which two sequences of nodes do not hold twins.

    >>> first_parting([0, 1, 2], [5, 7, 6], {0: 5, 1: 6, 2: 7})
    1
    """
    for place, (ours, theirs) in enumerate(zip_longest(turns_a, turns_b)):
        if theirs is None or twins.get(ours) != theirs:
            return place
    return None


def lone_nodes(
    boxes_a: Sequence[Box], boxes_b: Sequence[Box], twins: Mapping[int, int]
) -> Iterator[Difference]:
    """Neighbours are one difference, so that a new layer is not forty."""
    for nodes in _runs(node for node in range(len(boxes_a)) if node not in twins):
        yield Difference("lone", tr("Only in A: {0}.", _named(boxes_a, nodes)), (nodes, ()))
    paired = set(twins.values())
    for nodes in _runs(node for node in range(len(boxes_b)) if node not in paired):
        yield Difference("lone", tr("Only in B: {0}.", _named(boxes_b, nodes)), ((), nodes))


def moved_nodes(
    boxes_a: Sequence[Box], twins: Mapping[int, int], order: Order
) -> Iterator[Difference]:
    """The fewest nodes without which both orders are the same. Those that move together are one."""
    shared = [
        node for node in sorted(order.a, key=order.a.__getitem__) if twins.get(node) in order.b
    ]
    turns = [order.b[twins[node]] for node in shared]
    ranks = {turn: rank for rank, turn in enumerate(sorted(turns))}
    stayed = set(longest_rise(turns))
    moved = (place for place in range(len(shared)) if place not in stayed)
    for run in _runs(moved):
        for _, places in groupby(run, key=lambda place: ranks[turns[place]] - place):
            nodes = [shared[place] for place in places]
            theirs = [twins[node] for node in nodes]
            text = tr(order.message, _named(boxes_a, nodes), order.a[nodes[0]], order.b[theirs[0]])
            yield Difference("moved", text, (nodes, theirs))


def _runs(numbers: Iterable[int]) -> Iterator[list[int]]:
    """
    >>> list(_runs([1, 2, 5]))
    [[1, 2], [5]]
    """
    for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0]):
        yield [number for _, number in run]


def _named(boxes: Sequence[Box], nodes: Sequence[int]) -> str:
    first = boxes[nodes[0]].name
    return tr("{0} and {1:count} more", first, len(nodes) - 1) if nodes[1:] else first
