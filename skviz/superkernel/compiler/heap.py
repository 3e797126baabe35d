"""The heap that picks a scope's next node.

Each stream offers at most one candidate, and a pick depends only on the candidates of the moment.
The custom heap's order changes with every kernel it picks, so it compares afresh, but only the two
lowest ids of each class: at most one of them is on the last kernel's stream.
"""

import heapq
from bisect import insort
from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any

from skviz.superkernel.model.compiler_options import Heap
from skviz.superkernel.model.cores import KernelType
from skviz.superkernel.model.evidence import HeapClass
from skviz.superkernel.model.graph import Graph
from skviz.superkernel.model.nodes import DEFAULT, Node

HeapKey = Callable[[Node, Node | None], Any]
"""From a candidate and the scope's last kernel to anything comparable. The smallest wins."""
SHOWN_KEYS = 3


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
    FORCED = "FORCED"
    SMALLEST_KEY = "SMALLEST_KEY"
    """These two are experiments, and no rules of the compiler."""


DEFAULT_TIER, NON_KERNEL_TIER, KERNEL_TIER = range(3)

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
_RULE_FOR_TIER = {DEFAULT_TIER: PickRule.DEFAULT_FIRST, NON_KERNEL_TIER: PickRule.NON_KERNEL_FIRST}
_RULE_FOR_PREFERRED: dict[HeapClass | None, PickRule] = {
    HeapClass.MIX: PickRule.MIX_AFTER_MIX,
    HeapClass.CUBE: PickRule.CUBE_AFTER_VEC,
    HeapClass.VEC: PickRule.VEC_AFTER_CUBE,
}


def preferred_class(graph: Graph, last_kernel: int | None) -> HeapClass | None:
    if last_kernel is None:
        return HeapClass.MIX
    return _PREFERRED_AFTER.get(CLASS_OF[graph.nodes[last_kernel].kernel_type])


def tier_of(graph: Graph, index: int) -> int:
    if graph.is_real[index]:
        return KERNEL_TIER
    return DEFAULT_TIER if graph.nodes[index].type is DEFAULT else NON_KERNEL_TIER


class IdHeap:
    """The lowest id wins. It is empty between two scopes."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.size = 0
        self.last_kernel: int | None = None
        self._candidates: list[int] = []

    def push(self, index: int) -> None:
        self.size += 1
        heapq.heappush(self._candidates, index)

    def pop(self) -> int:
        self.size -= 1
        return heapq.heappop(self._candidates)

    def remember(self, picks: Sequence[int]) -> None:
        """Note picks that it did not make itself, for a heap that goes by the last kernel."""

    def forget(self) -> None:
        """Before each scope."""
        self.last_kernel = None

    def keys(self) -> list[tuple[int, str]]:
        """The best candidates of the last pick with their keys, if those are the user's."""
        return []

    def explain(self, winner: int, last_kernel: int | None) -> tuple[PickRule, HeapClass | None]:
        """The rule by which `winner` was picked after `last_kernel`, and the class then wanted."""
        return PickRule.LOWEST_ID, None


class _RememberingHeap(IdHeap):
    def remember(self, picks: Sequence[int]) -> None:
        for index in reversed(picks):
            if self.graph.is_real[index]:
                self.last_kernel = index
                return


class CustomHeap(_RememberingHeap):
    """Puts cube and vector work of different streams side by side, so that they overlap.

    It compares by tier, then prefers another stream than the last kernel's, then the class that is
    wanted after that kernel, and then the lowest id.
    """

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph)
        self._others: list[tuple[int, int]] = []
        self._kernels: list[int] = []
        self._by_class: dict[HeapClass | None, list[int]] = {
            each: [] for each in (*HeapClass, None)
        }

    def push(self, index: int) -> None:
        self.size += 1
        footprint = self.graph.footprints[index]
        if footprint.is_real:
            insort(self._kernels, index)
            insort(self._by_class[CLASS_OF[footprint.kernel_type]], index)
        else:
            heapq.heappush(self._others, (tier_of(self.graph, index), index))

    def pop(self) -> int:
        self.size -= 1
        if self._others:
            return heapq.heappop(self._others)[1]
        winner = self.last_kernel = self._best_kernel() if self.size else self._kernels[0]
        self._kernels.remove(winner)
        self._by_class[CLASS_OF[self.graph.footprints[winner].kernel_type]].remove(winner)
        return winner

    def _best_kernel(self) -> int:
        """Of two or more, which are all on different streams."""
        last, stream_of = self.last_kernel, self.graph.stream_of
        last_stream = None if last is None else stream_of[last]
        for index in self._by_class[preferred_class(self.graph, last)]:
            if stream_of[index] != last_stream:
                return index
        lowest = self._kernels[0]
        return self._kernels[1] if stream_of[lowest] == last_stream else lowest

    def explain(self, winner: int, last_kernel: int | None) -> tuple[PickRule, HeapClass | None]:
        graph = self.graph
        preferred = preferred_class(graph, last_kernel)
        if not graph.is_real[winner]:
            return _RULE_FOR_TIER[tier_of(graph, winner)], preferred
        is_preferred = CLASS_OF[graph.footprints[winner].kernel_type] is preferred
        if last_kernel is None:
            rule = PickRule.FIRST_KERNEL_MIX if is_preferred else PickRule.FIRST_KERNEL_LOWEST_ID
        elif graph.stream_of[last_kernel] == graph.stream_of[winner]:
            rule = PickRule.SAME_STREAM
        else:
            rule = _RULE_FOR_PREFERRED[preferred] if is_preferred else PickRule.OTHER_STREAM
        return rule, preferred


class KeyedHeap(_RememberingHeap):
    """Goes by a function of the user's. Of equal keys, the lowest id wins."""

    def __init__(self, graph: Graph, key: HeapKey) -> None:
        super().__init__(graph)
        self._key = key
        self._ranked: list[tuple[Any, int]] = []

    def pop(self) -> int:
        nodes, last = self.graph.nodes, self.last_kernel
        last_kernel = None if last is None else nodes[last]
        self._ranked = sorted(
            (self._key(nodes[each], last_kernel), each) for each in self._candidates
        )
        winner = self._ranked[0][1]
        self._candidates.remove(winner)
        self.size -= 1
        self.remember([winner])
        return winner

    def keys(self) -> list[tuple[int, str]]:
        return [(index, repr(key)) for key, index in self._ranked[:SHOWN_KEYS]]

    def explain(self, winner: int, last_kernel: int | None) -> tuple[PickRule, HeapClass | None]:
        return PickRule.SMALLEST_KEY, None


class ForcingHeap(IdHeap):
    """Lets the nodes of `pick` edits win, the latest edit first, and leaves the rest to a heap."""

    def __init__(self, heap: IdHeap) -> None:
        super().__init__(heap.graph)
        self._heap = heap
        self._forced: list[tuple[int, int]] = []

    def push(self, index: int) -> None:
        self.size += 1
        if rank := self.graph.nodes[index].pick_rank:
            heapq.heappush(self._forced, (-rank, index))
        else:
            self._heap.push(index)

    def pop(self) -> int:
        self.size -= 1
        winner = heapq.heappop(self._forced)[1] if self._forced else self._heap.pop()
        self.remember([winner])
        return winner

    def remember(self, picks: Sequence[int]) -> None:
        self._heap.remember(picks)
        self.last_kernel = self._heap.last_kernel

    def forget(self) -> None:
        self.last_kernel = self._heap.last_kernel = None

    def keys(self) -> list[tuple[int, str]]:
        return self._heap.keys()

    def explain(self, winner: int, last_kernel: int | None) -> tuple[PickRule, HeapClass | None]:
        rule, preferred = self._heap.explain(winner, last_kernel)
        return PickRule.FORCED if self.graph.nodes[winner].pick_rank else rule, preferred


def new_heap(graph: Graph, heap: Heap, key: HeapKey | None) -> IdHeap:
    plain = KeyedHeap(graph, key) if key else _HEAPS[heap](graph)
    return ForcingHeap(plain) if graph.has_forced_picks else plain


_HEAPS = {Heap.ID: IdHeap, Heap.CUSTOM: CustomHeap}
