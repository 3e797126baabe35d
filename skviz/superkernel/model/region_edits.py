"""The edits that add, move, rename and remove regions. They change real markers, as code would.

Every node keeps its id, so that later edits and notes still find it. A new marker gets an unused
id, and `Node.launch_id` holds the id that each node would have if the program ran again.
Each function takes the nodes in launch order, and may change that list.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count, groupby
from typing import NamedTuple

from msgspec.structs import replace

from skviz.errors import UsageError
from skviz.superkernel.model.edit_targets import (
    UNNAMED,
    UNRESET,
    id_ranges,
    incomplete_events,
    is_id_list,
    kernel_selector,
    region_selector,
)
from skviz.superkernel.model.nodes import BEGIN_CALL, END_CALL, Marker, Node, launch_order, marker
from skviz.superkernel.model.reasons import Reason
from skviz.superkernel.model.regions import Region, Regions, find_regions
from skviz.text import tr


class _Call(NamedTuple):
    """The markers of one call, to be launched just before or after a node, on its stream."""

    markers: Sequence[Node]
    anchor: int
    is_after: bool


class _Bracket(NamedTuple):
    """A region with the indices of its markers. An end that closes nothing has no region."""

    region: Region | None
    opening: list[int]
    closing: list[int]

    @property
    def markers(self) -> list[int]:
        return self.opening + self.closing


def add_region(nodes: list[Node], target: str, name: str) -> list[Node]:
    """One around each item of an id list, or around each launch of the kernels named."""
    ids = count(max(node.id for node in nodes) + 1 if nodes else 0)
    calls = []
    for first, last in _stretches(nodes, target):
        calls.append(_Call([marker(next(ids), kind, name) for kind in BEGIN_CALL], first, False))
        calls.append(_Call([marker(next(ids), kind, name) for kind in END_CALL], last, True))
    if not calls:
        raise UsageError(tr("{0} names no node", target))
    return _relaunched(nodes, calls)


def rename(nodes: list[Node], target: str, name: str) -> list[Node]:
    for index in _markers(nodes, target):
        nodes[index] = replace(nodes[index], region=name)
    return nodes


def remove(nodes: list[Node], target: str) -> list[Node]:
    return _relaunched(nodes, gone=_markers(nodes, target))


def inherit(nodes: list[Node], target: str) -> list[Node]:
    """Give each region named the name of the named one in which it begins, if there is one."""
    chosen = _named_markers(nodes, target)
    around: list[Region] = []
    for bracket in list(_brackets(nodes)):
        if (region := bracket.region) is None:
            break
        while around and around[-1].end is not None and around[-1].end < region.begin:
            around.pop()
        if around and not chosen.isdisjoint(bracket.markers):
            for index in bracket.markers:
                nodes[index] = replace(nodes[index], region=around[-1].name)
        elif region.name:
            around.append(region)
    return nodes


def move(nodes: list[Node], target: str, node_id: int, *, is_end: bool) -> list[Node]:
    """Put one region's begin just before a node, or its end just after one."""
    chosen = _named_markers(nodes, target)
    bracket, *others = (each for each in _brackets(nodes) if not chosen.isdisjoint(each.markers))
    if others:
        raise UsageError(tr("{0} names several regions; give the id of one's marker", target))
    anchor = next((index for index, node in enumerate(nodes) if node.id == node_id), None)
    if anchor is None or nodes[anchor].marker:
        raise UsageError(tr("{0} names no node other than a marker", node_id))
    moved = bracket.closing if is_end else bracket.opening
    if not (bracket.opening and bracket.closing):
        raise UsageError(tr("that region lacks its begin or its end"))
    if anchor < bracket.opening[0] if is_end else anchor > bracket.closing[-1]:
        raise UsageError(tr("the region would end before it begins"))
    return _relaunched(nodes, [_Call([nodes[i] for i in moved], anchor, is_end)], set(moved))


def widen(nodes: list[Node], target: str) -> list[Node]:
    """Extend the regions named over the kernels beside them that are outside every region."""
    chosen = _named_markers(nodes, target)
    regions = find_regions(nodes, reuses_names=True)
    brackets = [each for each in _brackets(nodes, regions) if not chosen.isdisjoint(each.markers)]
    ends = {each.closing[-1]: each.closing for each in brackets if each.region and each.closing}
    begins = {each.opening[0]: each.opening for each in brackets if each.region}
    calls, gone = [], set()
    for is_inside, group in groupby(range(len(nodes)), lambda index: bool(regions.flags[index])):
        gap = [] if is_inside else list(group)
        outside = [i for i in gap if regions.reasons.get(i) is Reason.NOT_IN_SCOPE]
        kernels = [index for index in outside if nodes[index].is_real_kernel]
        if kernels and (moved := ends.get(gap[0] - 1) or begins.get(gap[-1] + 1)):
            is_end = moved[0] < gap[0]
            calls.append(_Call([nodes[i] for i in moved], kernels[-1 if is_end else 0], is_end))
            gone.update(moved)
    if not calls:
        raise UsageError(tr("no kernel outside the regions is beside {0}", target))
    return _relaunched(nodes, calls, gone)


def _stretches(nodes: list[Node], target: str) -> Iterator[tuple[int, int]]:
    """The first and the last index of what each new region holds."""
    if not is_id_list(target):
        is_named = kernel_selector(target)
        named = [index for index, node in enumerate(nodes) if is_named(node)]
        for index in named or (incomplete_events(nodes) if target == UNRESET else ()):
            yield index, index
        return
    tasks = sorted((node.id, index) for index, node in enumerate(nodes) if not node.marker)
    for first, last in id_ranges(target):
        if within := tasks[bisect_left(tasks, (first,)) : bisect_left(tasks, (last + 1,))]:
            yield within[0][1], within[-1][1]


def _named_markers(nodes: list[Node], target: str) -> set[int]:
    is_named = region_selector(target)
    markers = {index: node for index, node in enumerate(nodes) if node.marker}
    chosen = {index for index, each in markers.items() if is_named(each)}
    if not chosen and target == UNNAMED:
        chosen = {index for index, each in markers.items() if not each.region}
    if not chosen and target.startswith(f"{UNNAMED}@"):
        chosen = set(_unnamed_around(nodes, target.partition("@")[2]))
    if not chosen:
        raise UsageError(tr("{0} names no region", target))
    return chosen


def _unnamed_around(nodes: list[Node], kernel_name: str) -> Iterator[int]:
    is_named = kernel_selector(kernel_name)
    regions = find_regions(nodes, reuses_names=True)
    firsts = regions.first_kernels(nodes)
    begins = {
        each.begin for each, first in firsts.items() if not each.name and is_named(nodes[first])
    }
    for bracket in _brackets(nodes, regions):
        if not begins.isdisjoint(bracket.opening):
            yield from bracket.markers


def _markers(nodes: list[Node], target: str) -> set[int]:
    """All the markers of the regions named. An id names the region that its marker belongs to."""
    chosen = _named_markers(nodes, target)
    if not is_id_list(target):
        return chosen
    groups = (bracket.markers for bracket in _brackets(nodes))
    return chosen.union(*(group for group in groups if not chosen.isdisjoint(group)))


def _brackets(nodes: list[Node], found: Regions | None = None) -> Iterator[_Bracket]:
    """The regions in order, and then the ends that close nothing."""
    regions = found or find_regions(nodes, reuses_names=True)
    placeholders = {
        (node.stream, node.position): index
        for index, node in enumerate(nodes)
        if node.marker is Marker.PLACEHOLDER
    }

    def call(index: int) -> list[int]:
        """A begin marker with the placeholders after it, or an end with those before it."""
        node = nodes[index]
        step = 1 if node.marker is Marker.BEGIN else -1
        near = ((node.stream, node.position + step * n) for n in range(1, len(BEGIN_CALL)))
        return sorted([index, *(placeholders[place] for place in near if place in placeholders)])

    for region in regions.spans:
        yield _Bracket(region, call(region.begin), [] if region.end is None else call(region.end))
    for index in regions.stray_ends:
        yield _Bracket(None, [], call(index))


def _relaunched(
    nodes: list[Node], calls: Iterable[_Call] = (), gone: Collection[int] = ()
) -> list[Node]:
    """The nodes as the program would launch them with these calls, and without those gone."""
    added: dict[int, tuple[list[Node], list[Node]]] = defaultdict(lambda: ([], []))
    for markers, anchor, is_after in calls:
        added[anchor][is_after].extend(markers)
    growth = dict.fromkeys(gone, -1) | {at: sum(map(len, sides)) for at, sides in added.items()}
    positions = _positions(nodes, growth)
    launched, shift = [], 0
    for index, node in enumerate(nodes):
        launch_id, position = launch_order(node) + shift, positions[index]
        if index not in growth:
            launched.append(replace(node, launch_id=launch_id, position=position))
            continue
        shift += growth[index]
        group = [*added[index][0], node, *added[index][1]] if index in added else []
        launched += [
            replace(each, launch_id=launch_id + at, stream=node.stream, position=position + at)
            for at, each in enumerate(group)
        ]
    return launched


def _positions(nodes: list[Node], growth: dict[int, int]) -> list[int]:
    """Where each node, or the first marker before it, now stands on its stream."""
    old = [node.position for node in nodes]
    new = list(old)
    shifts: Counter[int] = Counter()
    for index in sorted(range(len(nodes)), key=old.__getitem__):
        stream = nodes[index].stream
        new[index] += shifts[stream]
        if index in growth:
            shifts[stream] += growth[index]
    return new
