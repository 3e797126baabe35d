"""The heap that picks a scope's next node.

Each stream offers at most one candidate, and a pick depends only on the candidates of the moment.
The id heap takes logarithmic time. The custom heap's order changes with every kernel it picks, so
it scans the candidates.
"""

import heapq
from enum import Enum
from typing import NamedTuple

from skviz.superkernel.cores import KernelType
from skviz.superkernel.graph import Graph
from skviz.superkernel.nodes import NodeType
from skviz.superkernel.options import Heap


class HeapClass(str, Enum):
    CUBE = "CUBE"
    VEC = "VEC"
    MIX = "MIX"
    OTHER = "OTHER"


class PickRule(str, Enum):
    LOWEST_ID = "LOWEST_ID"
    DEFAULT_FIRST = "DEFAULT_FIRST"
    NON_KERNEL_FIRST = "NON_KERNEL_FIRST"
    FIRST_KERNEL_MIX = "FIRST_KERNEL_MIX"
    FIRST_KERNEL_LOWEST_ID = "FIRST_KERNEL_LOWEST_ID"
    MIX_AFTER_MIX = "MIX_AFTER_MIX"
    CUBE_AFTER_VEC = "CUBE_AFTER_VEC"
    VEC_AFTER_CUBE = "VEC_AFTER_CUBE"
    OTHER_STREAM = "OTHER_STREAM"
    SAME_STREAM = "SAME_STREAM"


class Key(NamedTuple):
    """What the custom heap compares, in order. The smallest wins."""

    tier: int
    same_stream: bool
    not_preferred: bool
    node: int


DEFAULT_TIER, NON_KERNEL_TIER, KERNEL_TIER = range(3)
LOSSES = ("LATER_TIER", "SAME_STREAM_AS_LAST", "NOT_PREFERRED_CLASS", "HIGHER_ID")
"""Why a candidate lost, by the first part of its key that differs from the winner's."""

CLASS_OF = {
    KernelType.AIC_ONLY: HeapClass.CUBE,
    KernelType.AIV_ONLY: HeapClass.VEC,
    KernelType.MIX_1_1: HeapClass.MIX,
    KernelType.MIX_1_2: HeapClass.MIX,
    KernelType.DEFAULT: HeapClass.OTHER,
}
_PREFERRED_AFTER = {
    HeapClass.MIX: HeapClass.MIX,
    HeapClass.VEC: HeapClass.CUBE,
    HeapClass.CUBE: HeapClass.VEC,
}
_RULE_FOR_PREFERRED: dict[HeapClass | None, PickRule] = {
    HeapClass.MIX: PickRule.MIX_AFTER_MIX,
    HeapClass.CUBE: PickRule.CUBE_AFTER_VEC,
    HeapClass.VEC: PickRule.VEC_AFTER_CUBE,
}


def preferred_class(graph: Graph, last_kernel: int | None) -> HeapClass | None:
    if last_kernel is None:
        return HeapClass.MIX
    return _PREFERRED_AFTER.get(CLASS_OF[graph.nodes[last_kernel].kernel_type])


def custom_key(graph: Graph, index: int, last_kernel: int | None) -> Key:
    node = graph.nodes[index]
    if not graph.is_real[index]:
        tier = DEFAULT_TIER if node.type is NodeType.DEFAULT else NON_KERNEL_TIER
        return Key(tier, False, False, index)
    same_stream = last_kernel is not None and graph.nodes[last_kernel].stream == node.stream
    not_preferred = CLASS_OF[node.kernel_type] is not preferred_class(graph, last_kernel)
    return Key(KERNEL_TIER, same_stream, not_preferred, index)


def loss(winner: Key, loser: Key) -> str:
    """One of `LOSSES`.

    >>> loss(Key(2, False, True, 13), Key(2, True, False, 12))
    'SAME_STREAM_AS_LAST'
    """
    return next(name for name, won, lost in zip(LOSSES, winner, loser, strict=True) if won != lost)


class IdHeap:
    """The lowest id wins. One heap serves one scope."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.candidates: list[int] = []
        self.last_kernel: int | None = None

    def push(self, node: int) -> None:
        heapq.heappush(self.candidates, node)

    def pop(self) -> int:
        return heapq.heappop(self.candidates)

    def explain(self, winner: int, last_kernel: int | None) -> tuple[PickRule, HeapClass | None]:
        """The rule by which `winner` was picked after `last_kernel`, and the class then wanted."""
        return PickRule.LOWEST_ID, None


class CustomHeap(IdHeap):
    """Puts cube and vector work of different streams side by side, so that they overlap."""

    def pop(self) -> int:
        if len(self.candidates) > 1:
            graph, last = self.graph, self.last_kernel
            self.candidates.sort(key=lambda node: custom_key(graph, node, last), reverse=True)
        winner = self.candidates.pop()
        if self.graph.is_real[winner]:
            self.last_kernel = winner
        return winner

    def explain(self, winner: int, last_kernel: int | None) -> tuple[PickRule, HeapClass | None]:
        key = custom_key(self.graph, winner, last_kernel)
        preferred = preferred_class(self.graph, last_kernel)
        if key.tier == DEFAULT_TIER:
            rule = PickRule.DEFAULT_FIRST
        elif key.tier == NON_KERNEL_TIER:
            rule = PickRule.NON_KERNEL_FIRST
        elif last_kernel is None and key.not_preferred:
            rule = PickRule.FIRST_KERNEL_LOWEST_ID
        elif last_kernel is None:
            rule = PickRule.FIRST_KERNEL_MIX
        elif key.same_stream:
            rule = PickRule.SAME_STREAM
        else:
            rule = PickRule.OTHER_STREAM if key.not_preferred else _RULE_FOR_PREFERRED[preferred]
        return rule, preferred


HEAPS = {Heap.ID: IdHeap, Heap.CUSTOM: CustomHeap}
