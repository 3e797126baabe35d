"""A peak that no valid order can stay below.

While a node runs, its ancestors have run and its descendants have not. Each other node is on one
side or the other, and the blocks that cross between the sides are live. The lightest such crossing
is a minimum cut.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from skviz.ge.memory.blocks import Block, plan_of
from skviz.ge.memory.estimate import Memory
from skviz.ge.memory.minimum_cut import UNCUTTABLE, minimum_cut
from skviz.ge.model.graph import Graph

TRIED_NODES = 6
MOST_CUT_BLOCKS = 2000
"""With more blocks between the sides, a cut takes seconds, and only the certain ones count."""

_BEFORE, _AFTER = -1, -2
"""In a cut's network, each stands for all the nodes on its side."""


def near_the_peak(order: Sequence[int], memory: Memory) -> list[int]:
    """The nodes at which a bound is most likely to reach this order's peak."""
    own = [0] * len(order)
    for each in memory.lifetimes:
        own[each.first] += each.size
        own[each.last] += each.size if each.last > each.first else 0
    positions = range(len(order))
    fullest = sorted(positions, key=lambda at: (-memory.live_bytes[at], -own[at]))[:TRIED_NODES]
    largest = sorted(positions, key=lambda at: -own[at])[:1]
    return [order[position] for position in dict.fromkeys([*fullest, *largest])]


def lower_bound(graph: Graph, ceilings: Mapping[int, int], called: Mapping[int, int]) -> int:
    """The highest bound at these nodes, each given with the bytes that some order has live there.

    `called` gives a bound for each node's subgraphs.
    """
    blocks = _certain_blocks(graph)
    bound = max(called.values(), default=0)
    # A cut is slow, and finds no more than the ceiling. So the certain blocks go first.
    for with_cuts in (False, True):
        for node, ceiling in sorted(ceilings.items(), key=lambda each: -each[1]):
            if ceiling > bound:
                found = bound_at(graph, blocks, node, ceiling if with_cuts else 0)
                bound = max(bound, found + called.get(node, 0))
    return bound


def _certain_blocks(graph: Graph) -> list[Block]:
    """Without those that may share memory: work in place, and all branches by batch but one."""
    blocks = [block for block in plan_of(graph).blocks if block.size and not block.replaces]
    batch = next((block.batch for block in blocks if block.batch), "")
    return [block for block in blocks if block.batch in ("", batch)]


def bound_at(graph: Graph, blocks: Iterable[Block], node: int, goal: int) -> int:
    """If the blocks that are live in any order reach `goal`, it is only those."""
    before, after = _reached(graph.predecessors, node), _reached(graph.successors, node)
    certain, undecided = 0, []
    for block in blocks:
        users = block.writers + block.readers
        is_begun = not before.isdisjoint(block.writers)
        if block.is_kept or (is_begun and not after.isdisjoint(users)):
            certain += block.size
        elif not after.issuperset(block.writers) and not before.issuperset(users):
            undecided.append(block)
    if not undecided or certain >= goal or len(undecided) > MOST_CUT_BLOCKS:
        return certain
    return certain + _lightest_cut(graph, undecided, before, after)


def _reached(neighbours: Sequence[Sequence[int]], start: int) -> set[int]:
    reached, pending = {start}, [start]
    while pending:
        for other in neighbours[pending.pop()]:
            if other not in reached:
                reached.add(other)
                pending.append(other)
    return reached


def _lightest_cut(graph: Graph, blocks: Sequence[Block], before: set[int], after: set[int]) -> int:
    """An uncuttable edge says that if its tail has run, so has its head."""

    def as_writer(node: int) -> int:
        return _BEFORE if node in before else _AFTER if node in after else node

    def as_reader(node: int) -> int:
        return _AFTER if node in after else as_writer(node)

    capacities: dict[tuple[int, int], float] = {}
    spare = count(len(graph))
    for block in blocks:
        written, read = next(spare), next(spare)
        capacities[written, read] = block.size
        for node in block.writers:
            capacities[as_writer(node), written] = UNCUTTABLE
        for node in block.writers + block.readers:
            capacities[read, as_reader(node)] = UNCUTTABLE
    folded = plan_of(graph).folded
    for consumer in set(range(len(graph))) - before - after:
        for producer in graph.predecessors[consumer]:
            is_weight = producer in folded or graph.is_resident(producer)
            if producer not in before and not is_weight:
                capacities[consumer, producer] = UNCUTTABLE
    return minimum_cut(capacities, _BEFORE, _AFTER)
