"""The heap that picks a scope's next node.

Each stream offers at most one candidate, and a pick depends only on the candidates of the moment.
The custom heap's order changes with every kernel it picks, so it compares afresh, but only the two
lowest ids of each kind: at most one of them is on the last kernel's stream.
"""

import heapq
from bisect import insort
from collections.abc import Callable
from enum import Enum
from functools import partial
from typing import Any

from msgspec import Struct

from skviz.superkernel.model.compiler_options import Heap
from skviz.superkernel.model.cores import KernelType
from skviz.superkernel.model.evidence import HeapClass
from skviz.superkernel.model.graph import Graph
from skviz.superkernel.model.nodes import Node, NodeType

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


class Key(Struct, frozen=True, order=True, gc=False):
    """What the custom heap compares, in order. The smallest wins."""

    tier: int
    same_stream: bool
    not_preferred: bool
    node: int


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
    return DEFAULT_TIER if graph.nodes[index].type is NodeType.DEFAULT else NON_KERNEL_TIER


def custom_key(graph: Graph, index: int, last_kernel: int | None) -> Key:
    if not graph.is_real[index]:
        return Key(tier_of(graph, index), False, False, index)
    node = graph.nodes[index]
    same_stream = last_kernel is not None and graph.nodes[last_kernel].stream == node.stream
    not_preferred = CLASS_OF[node.kernel_type] is not preferred_class(graph, last_kernel)
    return Key(KERNEL_TIER, same_stream, not_preferred, index)


class IdHeap:
    """The lowest id wins. One heap serves one scope."""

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

    def remember(self, winner: int) -> None:
        """Note a pick, for a heap that goes by the last kernel."""

    def keys(self) -> list[tuple[int, str]]:
        """The best candidates of the last pick with their keys, if those are the user's."""
        return []

    def explain(self, winner: int, last_kernel: int | None) -> tuple[PickRule, HeapClass | None]:
        """The rule by which `winner` was picked after `last_kernel`, and the class then wanted."""
        return PickRule.LOWEST_ID, None


class _RememberingHeap(IdHeap):
    def remember(self, winner: int) -> None:
        if self.graph.is_real[winner]:
            self.last_kernel = winner


class CustomHeap(_RememberingHeap):
    """Puts cube and vector work of different streams side by side, so that they overlap."""

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph)
        self._by_kind: dict[tuple[NodeType, KernelType, bool], list[int]] = {}
        self._only: int | None = None

    def push(self, index: int) -> None:
        self.size += 1
        if self.size == 1:  # most picks have one candidate, which needs no sorting
            self._only = index
            return
        if self._only is not None:
            insort(self._alike(self._only), self._only)
            self._only = None
        insort(self._alike(index), index)

    def pop(self) -> int:
        graph, last, winner = self.graph, self.last_kernel, self._only
        if winner is None:
            contenders = (index for alike in self._by_kind.values() for index in alike[:2])
            winner = min(custom_key(graph, index, last) for index in contenders).node
            self._alike(winner).remove(winner)
        self.size -= 1
        self._only = None
        self.remember(winner)
        return winner

    def _alike(self, index: int) -> list[int]:
        node, is_real = self.graph.nodes[index], self.graph.is_real[index]
        return self._by_kind.setdefault((node.type, node.kernel_type, is_real), [])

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
        self.remember(winner)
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
        self.remember(winner)
        return winner

    def remember(self, winner: int) -> None:
        self._heap.remember(winner)
        self.last_kernel = self._heap.last_kernel

    def keys(self) -> list[tuple[int, str]]:
        return self._heap.keys()

    def explain(self, winner: int, last_kernel: int | None) -> tuple[PickRule, HeapClass | None]:
        rule, preferred = self._heap.explain(winner, last_kernel)
        return PickRule.FORCED if self.graph.nodes[winner].pick_rank else rule, preferred


def heap_maker(graph: Graph, heap: Heap, key: HeapKey | None) -> Callable[[], IdHeap]:
    """What makes the heap of each scope."""
    plain = partial(KeyedHeap, graph, key) if key else partial(_HEAPS[heap], graph)
    has_forced_picks = any(node.pick_rank for node in graph.nodes)
    return (lambda: ForcingHeap(plain())) if has_forced_picks else plain


_HEAPS = {Heap.ID: IdHeap, Heap.CUSTOM: CustomHeap}
