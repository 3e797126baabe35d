"""The schedule-mode pass of `2026.07`.

A super kernel runs on as many cores as its widest member. A schedule-mode kernel waits for all of
them, so it must be a widest member itself.
"""

from functools import cache, lru_cache
from typing import NamedTuple

from skviz.superkernel.compiler.passes.cutting import Cutter
from skviz.superkernel.compiler.state import Pass, State
from skviz.superkernel.model.cores import Cores, half_up
from skviz.superkernel.model.evidence import CoreConflict
from skviz.superkernel.model.footprints import Footprint
from skviz.superkernel.model.reasons import BreakReason
from skviz.superkernel.model.scopes import Scope


@lru_cache(maxsize=1024)
def widened(need: Cores) -> Cores:
    """A schedule-mode kernel's need in whole core groups.

    >>> widened(Cores(0, 5)), widened(Cores(4, 0))
    (Cores(cube=3, vector=5), Cores(cube=4, vector=8))
    """
    return Cores(need.cube or half_up(need.vector), need.vector or 2 * need.cube)


class _Conflict(NamedTuple):
    """Kernels are given by their place in the scope."""

    trigger: int
    reason: BreakReason
    sync_nodes: tuple[int, ...]
    need: Cores
    merged: Cores


def split_at_drops_and_rises(state: State, scopes: list[Scope]) -> list[Scope]:
    footprint_of = state.graph.footprints.__getitem__
    conflicts_in = cache(_conflicts)  # the layers of a model repeat
    pieces: list[Scope | None] = []
    for scope in scopes:
        nodes = scope.nodes
        conflicts = conflicts_in(tuple(map(footprint_of, nodes)))
        if not conflicts:
            pieces.append(scope)
            continue
        cutter = Cutter(state, scope)
        for place, reason, sync_places, need, merged in conflicts:
            evidence = CoreConflict(tuple(map(nodes.__getitem__, sync_places)), need, merged)
            pieces.append(cutter.cut(scope.lo + place, reason, nodes[place], evidence))
        pieces.append(cutter.rest)
    return [piece for piece in pieces if piece]


CORE_GROUPS = Pass("sche_mode", split_at_drops_and_rises)


def _conflicts(tasks: tuple[Footprint, ...]) -> list[_Conflict]:
    conflicts = []
    merged: Cores | None = None
    syncing: list[int] = []
    for place, task in enumerate(tasks):
        if not task.is_kernel:
            continue
        need = widened(task.need) if task.schedule_mode else task.need
        if merged is None:
            merged = need
        elif task.schedule_mode and _drops(need, merged):
            conflicts.append(
                _Conflict(place, BreakReason.SCHEMODE_CORE_DROP, (place,), need, merged)
            )
            merged, syncing = need, []
        elif syncing and not need.fits(merged):
            blamed = tuple(syncing)
            conflicts.append(_Conflict(place, BreakReason.SCHEMODE_CORE_RISE, blamed, need, merged))
            merged, syncing = need, []
        else:
            merged = merged.widest(need)
        if task.schedule_mode:
            syncing.append(place)
    return conflicts


def _drops(need: Cores, merged: Cores) -> bool:
    return 0 < need.cube < merged.cube or 0 < need.vector < merged.vector
