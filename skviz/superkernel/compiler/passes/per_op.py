"""Per-op mode, for debugging: every fusible kernel, markers included, is a scope by itself."""

from collections.abc import Sequence

from skviz.common.trace import Action
from skviz.superkernel.compiler.state import Pass, State
from skviz.superkernel.model.cores import Cores, KernelType
from skviz.superkernel.model.nodes import NodeType
from skviz.superkernel.model.scopes import Scope
from skviz.superkernel.model.shapes import Shape
from skviz.superkernel.steps import CONSUMED, PICKED


def split_per_op(state: State, _: list[Scope]) -> list[Scope]:
    return _one_each(state, [0] * len(state.graph.nodes))


def split_per_op_with_shapes(state: State, _: list[Scope]) -> list[Scope]:
    scopes = _one_each(state, state.regions.flags)
    for scope in scopes:
        kernel = scope.pool[0]
        if state.graph.footprints[kernel].is_exact:
            scope.launch = _exact_shape(state.graph.needs[kernel])
        else:
            blocks = min(state.device.cube, state.device.vector // 2)
            scope.launch = Shape(KernelType.MIX_1_2, blocks)
    return scopes


PER_OP = Pass("per_op", split_per_op)
PER_OP_WITH_SHAPES = Pass("per_op", split_per_op_with_shapes)


def _one_each(state: State, flags: Sequence[int]) -> list[Scope]:
    graph = state.graph
    scopes = []
    for stream in graph.streams:
        for index in stream:
            if graph.nodes[index].type is NodeType.KERNEL and state.standings[index].fusible:
                scope = state.new_scope(flags[index], [index])
                scope.end_step = scope.birth_step
                scopes.append(scope)
                if state.trace:
                    state.trace.tracks[CONSUMED].set(index, PICKED)
                state.note(Action.PICK, "PER_OP", index, scope)
    return scopes


def _exact_shape(need: Cores) -> Shape | None:
    if need.cube:
        return Shape(KernelType.MIX_1_2, need.cube)
    if need.vector % 2:
        return Shape(KernelType.AIV_ONLY, need.vector)
    return Shape(KernelType.MIX_1_2, need.vector // 2) if need.vector else None
