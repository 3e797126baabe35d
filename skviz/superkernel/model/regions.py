"""The regions that an author brackets with scope markers, and what they do to each node.

A named region says "fuse this", an unnamed one "do not". Regions follow id order across all
streams. A node's *flags* are the names of the regions around it, as a bit mask.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from skviz.superkernel.model.nodes import Marker, Node
from skviz.superkernel.model.reasons import Reason

MAX_NAMES = 1024
_place = attrgetter("stream", "position", "region")
_BEGIN, _END = Marker.BEGIN, Marker.END


@dataclass(eq=False, slots=True)
class Region:
    name: str
    begin: int
    forbids: Reason | None
    end: int | None = None
    """None if it is never closed, and so lasts to the end of the model."""


@dataclass(frozen=True)
class Regions:
    names: list[str]
    """By bit index."""
    spans: list[Region] = field(default_factory=list)
    stray_ends: list[int] = field(default_factory=list)
    flags: list[int] = field(default_factory=list)
    """By node."""
    reasons: dict[int, Reason] = field(default_factory=dict)
    """The nodes that the regions rule out. Markers among them stay fusible."""
    forbidden_by: dict[int, Region] = field(default_factory=dict)

    def names_in(self, flags: int) -> list[str]:
        names = []
        while flags:
            lowest = flags & -flags
            names.append(self.names[lowest.bit_length() - 1])
            flags ^= lowest
        return names

    def first_kernels(self, nodes: Sequence[Node]) -> dict[Region, int]:
        """For each region that rules kernels out, the first of them."""
        firsts: dict[Region, int] = {}
        for index, region in self.forbidden_by.items():
            if nodes[index].is_real_kernel:
                firsts.setdefault(region, index)
        return firsts


def find_regions(nodes: Sequence[Node], reuses_names: bool) -> Regions:
    """Apply the markers among `nodes`, which are in launch order.

    `reuses_names` says whether a full name table still accepts the names that it holds.
    """
    markers = [index for index, node in enumerate(nodes) if node.marker]
    bits, over_limit = _name_table(nodes, markers, reuses_names)
    regions = Regions(list(bits), reasons=dict.fromkeys(over_limit, Reason.EXCEED_SCOPE_MAX))
    open_regions = _OpenRegions(bits)
    for index in markers:
        if len(regions.flags) < index:
            _cover(regions, open_regions, index)
        _apply_marker(regions, open_regions, index, nodes[index])
    _cover(regions, open_regions, len(nodes))
    excluded = [index for index, node in enumerate(nodes) if node.excluded]
    regions.reasons.update(dict.fromkeys(excluded, Reason.IN_UNFUSIBLE_SCOPE))
    return regions


def ruled_out_kernels(nodes: Sequence[Node]) -> list[int]:
    """Those that the regions keep from being fused, under any rules."""
    reasons = find_regions(nodes, reuses_names=False).reasons
    return [index for index in reasons if nodes[index].is_real_kernel]


def _cover(regions: Regions, open_regions: "_OpenRegions", stop: int) -> None:
    """Put the nodes from the last marker up to `stop` into the open regions."""
    covered = range(len(regions.flags), stop)
    regions.flags.extend([open_regions.flags] * len(covered))
    if open_regions.forbidding:
        region, reason = next(reversed(open_regions.forbidding.items()))
        regions.forbidden_by.update(dict.fromkeys(covered, region))
        regions.reasons.update(dict.fromkeys(covered, reason))
    elif regions.names and not open_regions.flags:
        regions.reasons.update(dict.fromkeys(covered, Reason.NOT_IN_SCOPE))


def _apply_marker(regions: Regions, open_regions: "_OpenRegions", index: int, node: Node) -> None:
    """A marker is inside the region that it opens or closes."""
    if node.marker is _BEGIN:
        forbids = regions.reasons.get(index) if node.region else Reason.IN_UNFUSIBLE_SCOPE
        regions.spans.append(Region(node.region, index, forbids))
        open_regions.open(regions.spans[-1])
    regions.flags.append(open_regions.flags)
    if node.marker is _END:
        if not open_regions.close(node.region, index):
            regions.stray_ends.append(index)
    elif regions.names and not (open_regions.flags or open_regions.forbidding):
        regions.reasons[index] = Reason.NOT_IN_SCOPE


def _name_table(
    nodes: Sequence[Node], markers: list[int], reuses_names: bool
) -> tuple[dict[str, int], list[int]]:
    """Each name's bit, and the markers that came too late for the table."""
    placed = sorted(zip(map(_place, map(nodes.__getitem__, markers)), markers, strict=True))
    named = [(name, index) for (_, _, name), index in placed if name]
    names = list(dict.fromkeys(name for name, _ in named))[:MAX_NAMES]
    bits = {name: 1 << bit for bit, name in enumerate(names)}
    if len(bits) < MAX_NAMES:
        return bits, []
    filled_at = [name for name, _ in named].index(names[-1])
    late = named[filled_at + 1 :]
    return bits, [index for name, index in late if not (reuses_names and name in bits)]


class _OpenRegions:
    def __init__(self, bits: dict[str, int]) -> None:
        self.flags = 0
        self.forbidding: dict[Region, Reason] = {}
        self._bits = bits
        self._by_name: dict[str, list[Region]] = defaultdict(list)
        self._flagging: Counter[str] = Counter()

    def open(self, region: Region) -> None:
        self._by_name[region.name].append(region)
        if region.forbids:
            self.forbidding[region] = region.forbids
        else:
            self._flagging[region.name] += 1
            self.flags |= self._bits[region.name]

    def close(self, name: str, end: int) -> bool:
        """Close the latest region of that name, if there is one."""
        if not self._by_name[name]:
            return False
        region = self._by_name[name].pop()
        region.end = end
        if region.forbids:
            del self.forbidding[region]
        else:
            self._flagging[name] -= 1
            if not self._flagging[name]:
                self.flags &= ~self._bits[name]
        return True
