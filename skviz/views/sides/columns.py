"""Opens gaps in two layouts, so that twins stand one above the other."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from math import inf
from typing import NamedTuple

from skviz.common.sequences import longest_rise
from skviz.views.scene import NO_NODE, Scene

GAP = 3

Shifts = list[tuple[float, float]]
"""From each of these x on, everything moves so far to the right. Both rise."""


class Columns(NamedTuple):
    """The new x of each box and of each landmark."""

    boxes: list[float]
    landmarks: list[float]


def aligned(a: Scene, b: Scene, twins: Mapping[int, int]) -> tuple[Columns, Columns]:
    """No box comes to overlap another, and no group another group."""
    drawn = {
        ours: theirs
        for ours, theirs in twins.items()
        if a.boxes[ours].host == b.boxes[theirs].host == NO_NODE
    }
    shifts_a, shifts_b = _shifts({(a.boxes[i].x, b.boxes[j].x) for i, j in drawn.items()})
    of_a, of_b = _shifted(a, shifts_a), _shifted(b, shifts_b)
    if a.lanes:
        _slide(a, of_a.boxes, {ours: of_b.boxes[theirs] for ours, theirs in drawn.items()})
        _slide(b, of_b.boxes, {theirs: of_a.boxes[ours] for ours, theirs in drawn.items()})
    return of_a, of_b


def _shifts(twin_places: set[tuple[float, float]]) -> tuple[Shifts, Shifts]:
    """Aligns as many twins as stand in the same order from left to right on both sides."""
    # Of the twins in one column of A, a rise can then take only one.
    places = sorted(twin_places, key=lambda place: (place[0], -place[1]))
    of_a: Shifts = [(-inf, 0)]
    of_b: Shifts = [(-inf, 0)]
    for index in longest_rise([in_b for _, in_b in places]):
        in_a, in_b = places[index]
        moved_a, moved_b = of_a[-1][1], of_b[-1][1]
        lead = in_a + moved_a - (in_b + moved_b)
        if lead < 0:
            of_a.append((in_a, moved_a - lead))
        elif lead > 0:
            of_b.append((in_b, moved_b + lead))
    return of_a, of_b


def _shifted(scene: Scene, shifts: Shifts) -> Columns:
    def moved(x: float) -> float:
        return x + shifts[bisect_right(shifts, (x, inf)) - 1][1]

    return Columns([moved(box.x) for box in scene.boxes], [moved(at.x) for at in scene.landmarks])


def _slide(scene: Scene, xs: list[float], wanted: Mapping[int, float]) -> None:
    """A box that is still left of its twin goes there, if its lane is free that far."""
    limits = _limits(scene, xs)
    lane_ends: dict[float, float] = {}
    for node in sorted(range(len(xs)), key=xs.__getitem__, reverse=True):
        box = scene.boxes[node]
        room = min(limits[node], lane_ends.get(box.y, inf)) - box.width / 2
        if xs[node] < wanted.get(node, -inf) <= room:
            xs[node] = wanted[node]
        lane_ends[box.y] = xs[node] - box.width / 2 - GAP


def _limits(scene: Scene, xs: Sequence[float]) -> list[float]:
    """How far right each box may reach: not into another group, nor beyond where its edges lead."""
    groups = [scene.members[band.low : band.high] for band in scene.bands if band.selection]
    starts = sorted(min(xs[node] - scene.boxes[node].width / 2 for node in each) for each in groups)
    starts.append(inf)
    limits = [starts[bisect_right(starts, x)] - 4 * GAP for x in xs]
    for members in groups:
        end = max(xs[node] + scene.boxes[node].width / 2 for node in members)
        for node in members:
            limits[node] = end
    for edge in scene.edges:
        limits[edge.source] = min(limits[edge.source], xs[edge.target])
    return limits
