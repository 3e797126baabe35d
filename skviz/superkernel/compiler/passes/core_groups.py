"""The schedule-mode pass of `2026.07`.

A super kernel runs on as many cores as its widest member. A schedule-mode kernel waits for all of
them, so it must be a widest member itself.
"""

from functools import lru_cache

from skviz.superkernel.compiler.passes.cutting import Cutter
from skviz.superkernel.compiler.state import Pass, State
from skviz.superkernel.model.cores import Cores, half_up
from skviz.superkernel.model.evidence import CoreConflict
from skviz.superkernel.model.nodes import NodeType
from skviz.superkernel.model.reasons import BreakReason
from skviz.superkernel.model.scopes import Scope


@lru_cache(maxsize=1024)
def widened(need: Cores) -> Cores:
    """A schedule-mode kernel's need in whole core groups.

    >>> widened(Cores(0, 5)), widened(Cores(4, 0))
    (Cores(cube=3, vector=5), Cores(cube=4, vector=8))
    """
    return Cores(need.cube or half_up(need.vector), need.vector or 2 * need.cube)


def split_at_drops_and_rises(state: State, scopes: list[Scope]) -> list[Scope]:
    return [piece for scope in scopes for piece in _pieces(state, scope) if piece]


CORE_GROUPS = Pass("sche_mode", split_at_drops_and_rises)


def _pieces(state: State, scope: Scope) -> list[Scope | None]:
    graph = state.graph
    if graph.in_schedule_mode.isdisjoint(scope.nodes):
        return [scope]
    cutter = Cutter(state, scope)
    pieces = []
    merged: Cores | None = None
    sync_nodes: list[int] = []
    kernel = NodeType.KERNEL
    for at, index in enumerate(scope.nodes, scope.lo):
        node = graph.nodes[index]
        if node.type is not kernel:
            continue
        need = widened(graph.needs[index]) if node.schedule_mode else graph.needs[index]
        if merged is None:
            merged = need
        elif node.schedule_mode and _drops(need, merged):
            conflict = CoreConflict((index,), need, merged)
            pieces.append(cutter.cut(at, BreakReason.SCHEMODE_CORE_DROP, index, conflict))
            merged, sync_nodes = need, []
        elif sync_nodes and not need.fits(merged):
            conflict = CoreConflict(tuple(sync_nodes), need, merged)
            pieces.append(cutter.cut(at, BreakReason.SCHEMODE_CORE_RISE, index, conflict))
            merged, sync_nodes = need, []
        else:
            merged = merged.widest(need)
        if node.schedule_mode:
            sync_nodes.append(index)
    return [*pieces, cutter.rest]


def _drops(need: Cores, merged: Cores) -> bool:
    return 0 < need.cube < merged.cube or 0 < need.vector < merged.vector
