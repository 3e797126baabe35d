"""Which node of one graph is which node of another. Ids play no part, since they shift.

Streams are paired by what they hold. Nodes are then paired by ever looser likeness, each time only
within the gaps that the pairs so far have left. Launch order comes before stream order, because a
side stream's layers look alike, and only the nodes launched around them tell which one is new.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from operator import attrgetter

from rapidfuzz.distance import Indel, Levenshtein

from skviz.superkernel.model.graph import Graph
from skviz.superkernel.model.nodes import Node

FACTS = (
    *("kernel_type", "blocks", "schedule_mode", "scale_up", "has_binary", "has_entry"),
    *("simt", "simt_sizes_missing", "dynamic", "value_task", "external", "excluded"),
)
"""The fields of a node, beside its names, that bear on a decision."""
facts_of = attrgetter(*FACTS)

SMALL_GAP = 10**8
"""Up to this product of lengths, a gap's longest common subsequence is found, at a bit a cell."""


@dataclass
class Alignment:
    """Nodes and streams are indices into their own graph."""

    streams: dict[int, int]
    in_b: dict[int, int] = field(default_factory=dict)
    in_a: dict[int, int] = field(default_factory=dict)

    def add(self, pairs: Iterable[tuple[int, int]]) -> None:
        for a, b in pairs:
            self.in_b[a], self.in_a[b] = b, a

    def as_a(self, b: int) -> int:
        """A node of B as the same node of A or, if A has none, as a negative number."""
        return self.in_a.get(b, ~b)


def label_of(node: Node) -> str:
    """What a user calls it: a marker's region, or a kernel's name without its build."""
    return node.region if node.marker else node.short_name


class _Side:
    """What the nodes of one graph are recognised by, from the loosest to the strictest."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.identities = [(node.type, node.marker, label_of(node)) for node in graph.nodes]
        self.lanes = {stream: ~stream for stream in range(len(graph.streams))}
        """For each stream, a number that it shares with its counterpart alone."""

    def outline(self, stream: int) -> list[Hashable]:
        return [self.identities[index] for index in self.graph.streams[stream]]

    def kind(self, index: int) -> Hashable:
        return self.identities[index][:2]

    def identity(self, index: int) -> Hashable:
        return self.lanes[self.graph.nodes[index].stream], self.identities[index]

    def likeness(self, index: int) -> Hashable:
        node = self.graph.nodes[index]
        return self.identity(index), facts_of(node), self._awaited_for.get(node.event)

    @cached_property
    def _awaited_for(self) -> dict[int | None, Hashable]:
        """Events have no names, so each goes by what follows its last wait."""
        graph = self.graph
        following = ((wait, graph.next(wait)) for wait in sorted(graph.waits))
        return {
            graph.nodes[wait].event: self.identity(wait if after is None else after)
            for wait, after in following
        }


def align(graph_a: Graph, graph_b: Graph) -> Alignment:
    a, b = _Side(graph_a), _Side(graph_b)
    alignment = Alignment(_pair_streams(a, b))
    a.lanes = {stream: stream for stream in a.lanes}
    b.lanes |= {theirs: ours for ours, theirs in alignment.streams.items()}

    unlike = []
    for ours, theirs in alignment.streams.items():
        lanes = graph_a.streams[ours], graph_b.streams[theirs]
        if a.outline(ours) == b.outline(theirs):
            alignment.add(zip(*lanes, strict=True))
        else:
            unlike.append(lanes)

    launches = range(len(graph_a.nodes)), range(len(graph_b.nodes))
    passes: list[tuple[Sequence[Sequence[Sequence[int]]], Callable[[_Side, int], Hashable]]] = [
        ([launches], _Side.likeness),
        ([launches], _Side.identity),
        (unlike, _Side.identity),
        (unlike, _Side.kind),
    ]
    for sequences, key in passes:
        for left, right in [gap for both in sequences for gap in _gaps(alignment, *both)]:
            keys = [key(a, node) for node in left], [key(b, node) for node in right]
            matches = _matches(*keys, prefer_in_place=key is _Side.likeness)
            alignment.add((left[ours], right[theirs]) for ours, theirs in matches)
    return alignment


def _pair_streams(a: _Side, b: _Side) -> dict[int, int]:
    """Those that are alike under one number, and then the rest, the most similar first."""
    pairs = {s: s for s in a.lanes if s in b.lanes and a.outline(s) == b.outline(s)}
    ours = {stream: Counter(a.outline(stream)) for stream in a.lanes if stream not in pairs}
    theirs = {stream: Counter(b.outline(stream)) for stream in b.lanes if stream not in pairs}

    def remoteness(pair: tuple[int, int]) -> tuple[float, int]:
        return -_resemblance(ours[pair[0]], theirs[pair[1]]), abs(pair[0] - pair[1])

    for left, right in sorted(product(ours, theirs), key=remoteness):
        if left not in pairs and right in theirs:
            pairs[left] = right
            del theirs[right]
    return dict(sorted(pairs.items()))


def _resemblance(left: Counter[Hashable], right: Counter[Hashable]) -> float:
    """How far two streams hold the same tasks in the same proportions, whatever their lengths."""
    ours, theirs = left.total(), right.total()
    shared = sum(
        min(left[task] * theirs, right[task] * ours) for task in left.keys() & right.keys()
    )
    return shared / (ours * theirs or 1)


def _gaps(
    alignment: Alignment, nodes_a: Sequence[int], nodes_b: Sequence[int]
) -> Iterator[tuple[list[int], list[int]]]:
    """The unpaired nodes of both sides that follow the same pair."""
    gaps_b = _unpaired_after(nodes_b, alignment.in_a)
    for before, gap in _unpaired_after(nodes_a, alignment.in_b).items():
        if other := gaps_b.get(None if before is None else alignment.in_b[before]):
            yield gap, other


def _unpaired_after(nodes: Sequence[int], paired: dict[int, int]) -> dict[int | None, list[int]]:
    gaps: dict[int | None, list[int]] = defaultdict(list)
    before = None
    for node in nodes:
        if node in paired:
            before = node
        else:
            gaps[before].append(node)
    return gaps


def _matches(
    left: list[Hashable], right: list[Hashable], prefer_in_place: bool
) -> Iterator[tuple[int, int]]:
    """The places of equal keys, in order.

    `prefer_in_place` takes a key that differs for a changed node, not for one gone and one new.
    """
    codes: dict[Hashable, int] = {}
    ours, theirs = ([codes.setdefault(key, len(codes)) for key in keys] for keys in (left, right))
    if prefer_in_place or len(ours) * len(theirs) > SMALL_GAP:
        # With a hint it searches a band, which it widens until the differences fit.
        script = Levenshtein.editops(ours, theirs, score_hint=1)
    else:
        script = Indel.editops(ours, theirs)
    for block in script.as_matching_blocks():
        yield from ((block.a + step, block.b + step) for step in range(block.size))
