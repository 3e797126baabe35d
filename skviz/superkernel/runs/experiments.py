"""What follows from another order of picks, where the launches alone show nothing."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from skviz.superkernel.compiler.heap import CLASS_OF, PickRule
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.evidence import HeapClass
from skviz.superkernel.model.reasons import BreakReason

_OVERLAPPING = {(HeapClass.CUBE, HeapClass.VEC), (HeapClass.VEC, HeapClass.CUBE)}


class Outline(NamedTuple):
    """A run's result by node ids, which is small enough to keep."""

    scopes: frozenset[tuple[int, ...]]
    cuts: frozenset[tuple[BreakReason, int | None]]
    """The reason and the trigger of each scope's end."""
    overlaps: int

    @classmethod
    def of(cls, run: Run) -> "Outline":
        graph = run.graph
        scopes = frozenset(tuple(graph.ids(scope.nodes)) for scope in run.scopes)
        ends = ((scope.break_reason, graph.id_of(scope.break_info.trigger)) for scope in run.scopes)
        cuts = frozenset(end for end in ends if end[0] is not BreakReason.NONE)
        return cls(scopes, cuts, count_overlaps(run))


class Change(NamedTuple):
    scopes: int
    """Those that are new, or are gone if that is more."""
    reordered: int
    """Those that hold the same nodes in another order."""
    cuts: int


def change_between(before: Outline, after: Outline) -> Change:
    old, new = ({frozenset(scope) for scope in each.scopes} for each in (before, after))
    reordered = sum(frozenset(scope) in old for scope in after.scopes - before.scopes)
    cuts = max(len(before.cuts - after.cuts), len(after.cuts - before.cuts))
    return Change(max(len(old - new), len(new - old)), reordered, cuts)


def count_overlaps(run: Run) -> int:
    """The neighbours in super kernels that are cube and vector work of different streams.

    Such kernels can run side by side, which is what the custom heap is for.
    """
    graph, nodes, count = run.graph, run.graph.nodes, 0
    for scope in run.scopes if run.compiles else ():
        for one, other in pairwise(graph.real_kernels(scope.nodes)) if scope.is_fused else ():
            if graph.stream_of[one] != graph.stream_of[other]:
                classes = CLASS_OF[nodes[one].kernel_type], CLASS_OF[nodes[other].kernel_type]
                count += classes in _OVERLAPPING
    return count


def forced_steps(run: Run) -> Sequence[int]:
    """The steps at which a node was made to win against others."""
    steps = enumerate(run.trace.steps if run.trace else ())
    return [n for n, step in steps if step.rule == PickRule.FORCED and step.facts.candidates > 1]
