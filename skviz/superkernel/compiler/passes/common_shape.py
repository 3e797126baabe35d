"""The schedule-mode pass since `2026.08`: cut wherever a piece would have no launch shape."""

from skviz.superkernel.compiler.passes.cutting import Cutter
from skviz.superkernel.compiler.state import Pass, SplitFailed, State
from skviz.superkernel.model.cores import NO_CORES
from skviz.superkernel.model.evidence import ShapeConflict
from skviz.superkernel.model.reasons import BreakReason, Status
from skviz.superkernel.model.scopes import Scope
from skviz.superkernel.model.shapes import (
    Demand,
    demand_of,
    pin_of,
    shape_for,
    shape_of,
    shapes_to_try,
)


def split_by_shape(state: State, scopes: list[Scope]) -> list[Scope]:
    pieces = []
    for scope in scopes:
        cutter = Cutter(state, scope)
        while cutter.rest and (at := _first_misfit(state, cutter.rest)) is not None:
            trigger = scope.pool[at]
            conflict = _conflict(state, scope.pool[cutter.rest.lo : at], trigger)
            pieces.append(cutter.cut(at, BreakReason.SYNCALL_OP_DROP, trigger, conflict))
        pieces.append(cutter.rest)
    return [piece for piece in pieces if piece]


COMMON_SHAPE = Pass("sche_mode", split_by_shape)


def _first_misfit(state: State, piece: Scope) -> int | None:
    """Where in the pool the first kernel is with which the piece has no shape."""
    graph = state.graph
    demand, met = Demand(), set()
    for at in range(piece.lo, piece.hi):
        index = piece.pool[at]
        kernel = graph.footprints[index]
        if kernel in met or not kernel.is_real:
            continue
        met.add(kernel)
        is_first = demand.widest == NO_CORES
        demand = demand.including(kernel)
        if shape_for(demand, state.device):
            continue
        if not is_first:
            return at
        # A first kernel that needs no cores has no shape alone, though the piece may have one.
        if shape_of(graph, piece.nodes, state.device):
            return None
        raise SplitFailed(Status.ENDLESS_SPLIT, piece, index)
    return None


def _conflict(state: State, left: list[int], trigger: int) -> ShapeConflict:
    graph = state.graph
    demand = demand_of(graph, left)
    before = shape_for(demand, state.device)
    assert before is not None
    joint = demand.including(graph.footprints[trigger])
    if any(pin.core == pin_of(graph.needs[trigger]).core for pin in demand.pins):
        joint = joint._replace(pins=demand.pins)
    candidate = shape_for(joint, state.device) or shapes_to_try(joint)[0]
    exact = tuple(index for index in graph.real_kernels(left) if graph.footprints[index].is_exact)
    for index in (trigger, *exact):
        pin = pin_of(graph.needs[index])
        if graph.footprints[index].is_exact and not pin.is_met_by(candidate):
            return ShapeConflict(exact, before, candidate, pin, index)
    return ShapeConflict(exact, before, candidate, None, None)
