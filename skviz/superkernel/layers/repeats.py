"""Finding the layers of a model: from its regions' names or, failing that, from its kernels."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Literal, NamedTuple

from skviz.superkernel.model.graph import Graph
from skviz.superkernel.model.regions import Region, Regions

LEAST_LAYERS = 3
LEAST_OPERATORS = 3
"""Distinct ones in a layer. A few kernels in a row of one operator are no layers."""
LEAST_SHARE = 0.25
"""Of the model's kernels, that must lie in layers that have the same kernels as another."""
ALIKE = 0.5
MARK_LENGTHS = (1, 2, 4, 8)
NEARLY_BEST = 0.9

Cuts = list[int]
"""Positions among the kernels: where each layer begins, and then where the last one ends."""
Operators = Sequence[int]


class Layer(NamedTuple):
    number: int
    region: str
    """The name of its region. It is empty if it has none of its own."""
    kernels: Sequence[int]


class Repeats(NamedTuple):
    source: Literal["regions", "kernels"]
    layers: Sequence[Layer]


def find_repeats(graph: Graph, regions: Regions) -> Repeats | None:
    """Layers follow one another in the order in which the kernels were launched."""
    kernels = graph.real_kernels(range(len(graph.nodes)))
    numbers: dict[str, int] = {}
    operators = [numbers.setdefault(graph.nodes[each].short_name, len(numbers)) for each in kernels]

    def layers(cuts: Cuts, names: Sequence[str]) -> list[Layer]:
        spans = enumerate(pairwise(cuts))
        return [Layer(n, names[n] if names else "", kernels[low:high]) for n, (low, high) in spans]

    for cuts, names in _by_regions(regions, kernels, operators):
        if _repeats(operators, cuts):
            return Repeats("regions", layers(cuts, names if len(set(names)) > 1 else ()))
    cuts = _by_kernels(operators)
    return Repeats("kernels", layers(cuts, ())) if _repeats(operators, cuts) else None


def _repeats(operators: Operators, cuts: Cuts) -> bool:
    counts = _segments(operators, cuts)
    repeated = sum(
        len(layer) * count
        for layer, count in counts.items()
        if count > 1 and len(set(layer)) >= LEAST_OPERATORS
    )
    return len(cuts) > LEAST_LAYERS and repeated >= max(1, LEAST_SHARE * len(operators))


def _segments(operators: Operators, cuts: Cuts) -> Counter[tuple[int, ...]]:
    return Counter(tuple(operators[low:high]) for low, high in pairwise(cuts))


def _by_regions(
    regions: Regions, kernels: Sequence[int], operators: Operators
) -> Iterator[tuple[Cuts, list[str]]]:
    """For each family of regions, whose names differ only in numbers; the largest first."""
    families: dict[str, list[Region]] = defaultdict(list)
    for region in regions.spans:
        family = families[re.sub(r"\d+", "0", region.name)]
        is_nested = family and (family[-1].end or 0) > region.begin
        if region.name and region.end is not None and not is_nested:
            family.append(region)

    def held(region: Region) -> range:
        return range(bisect_left(kernels, region.begin), bisect_left(kernels, region.end or 0))

    filled = ([each for each in family if held(each)] for family in families.values())
    large = [family for family in filled if len(family) >= LEAST_LAYERS]
    for family in sorted(large, key=lambda family: -sum(len(held(each)) for each in family)):
        # A layer may have several regions, such as one for attention and one for the rest.
        peers = [other for other in large if _take_turns(other, family) or other is family]
        first = min(peers, key=lambda other: other[0].begin)
        starts = [held(region).start for region in first]
        end = max(held(other[-1]).stop for other in peers)
        yield [*starts, _end_of_last(operators, starts, end)], [region.name for region in first]


def _take_turns(one: Sequence[Region], other: Sequence[Region]) -> bool:
    """Whether each region of one family has one of the other, before the next of either."""
    pairs = list(zip(one, other, strict=False))
    return len(one) == len(other) and all(
        max(each.begin for each in earlier) < min(each.begin for each in later)
        for earlier, later in pairwise(pairs)
    )


def _end_of_last(operators: Operators, starts: Cuts, end: int) -> int:
    """What lies between two regions counts to the earlier, so the last takes the same after it."""
    before = operators[starts[-2] : starts[-1]]
    last = operators[starts[-1] : starts[-1] + len(before)]
    return max(end, starts[-1] + len(before)) if last == before else end


class _Mark(NamedTuple):
    places: Cuts
    period: int
    """The distance between two of them that covers most kernels."""
    covered: int

    @classmethod
    def at(cls, places: Cuts) -> "_Mark":
        distances = Counter(high - low for low, high in pairwise(places)).items()
        covered, period = max((each * count if count > 1 else 0, each) for each, count in distances)
        return cls(places, period, covered)


def _by_kernels(operators: Operators) -> Cuts:
    """Cut at a *mark*: a short run of operators that recurs once in each layer."""
    scored = []
    for length in MARK_LENGTHS:
        places = defaultdict(list)
        runs = zip(*(operators[skip:] for skip in range(length)), strict=False)
        for place, run in enumerate(runs):
            places[run].append(place)
        scored += [_Mark.at(each) for each in places.values() if len(each) >= LEAST_LAYERS]
    if not scored:
        return []
    best = max(mark.covered for mark in scored)
    marks = [mark for mark in scored if mark.covered >= NEARLY_BEST * best]
    # A model that is run several times over repeats too, but its layers are the shorter repeat.
    period = min(mark.period for mark in marks)
    starts = {mark.places[0]: mark.places for mark in reversed(marks) if mark.period == period}
    # Of the good marks, that which comes first begins the layers where the model does.
    good = (_trimmed(operators, each) for each in starts.values())
    cuts = min(filter(None, good), key=lambda cuts: (cuts[0], -cuts[-1]), default=[])
    return _with_unmarked_first(operators, cuts) if cuts else []


def _with_unmarked_first(operators: Operators, cuts: Cuts) -> Cuts:
    """The first layer often begins with another kernel, as it has no residual to add."""
    start = cuts[0] - (cuts[1] - cuts[0]) if len(cuts) > 1 else -1
    is_layer = start >= 0 and operators[start + 1 : cuts[0]] == operators[cuts[0] + 1 : cuts[1]]
    return [start, *cuts] if is_layer else cuts


def _trimmed(operators: Operators, starts: Cuts) -> Cuts:
    """Without what comes before the first layer and after the last."""
    ((typical, _),) = _segments(operators, starts).most_common(1)

    def is_layer(low: int, high: int) -> bool:
        found = operators[low:high]
        return len(found) <= 3 * len(typical) and (
            SequenceMatcher(None, found, typical, autojunk=False).ratio() >= ALIKE
        )

    cuts = [*starts, min(len(operators), starts[-1] + len(typical))]
    while len(cuts) > 1 and not is_layer(cuts[-2], cuts[-1]):
        cuts.pop()
    first = next((n for n, span in enumerate(pairwise(cuts)) if is_layer(*span)), len(cuts))
    return cuts[first:]
