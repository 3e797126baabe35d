"""The default-node pass, which runs under `task_breaker_bypass`.

A copy or another default task is never really fused. A run of nothing but such tasks and events
leaves its scope. Beside a kernel they become unfusible after all.
"""

from dataclasses import replace

from skviz.common.trace import Action
from skviz.superkernel.compiler.state import Pass, RoundAbandoned, State
from skviz.superkernel.model.nodes import NodeType
from skviz.superkernel.model.reasons import Reason
from skviz.superkernel.model.scopes import Scope, runs_of
from skviz.superkernel.steps import RunVerdict


def remove_default_runs(state: State, scopes: list[Scope]) -> list[Scope]:
    nodes = state.graph.nodes
    demoted_before = len(state.demotions)
    leaving = []
    for scope in scopes:
        for run in runs_of(state.graph, scope.nodes).values():
            defaults = [index for index in run if nodes[index].type is NodeType.DEFAULT]
            if defaults and any(nodes[index].type is NodeType.KERNEL for index in run):
                state.demote(scope, run, defaults, Reason.DEFAULT_NODE)
            elif defaults:
                leaving.append((scope, run))
    if len(state.demotions) > demoted_before:
        raise RoundAbandoned
    remains: dict[int, Scope | None] = {scope.serial: scope for scope in scopes}
    for scope, run in leaving:
        remains[scope.serial] = _without(state, remains[scope.serial], run)
    return [scope for scope in remains.values() if scope]


DEFAULT_NODES = Pass("default_nodes", remove_default_runs)


def _without(state: State, scope: Scope | None, run: list[int]) -> Scope | None:
    assert scope is not None
    verdict = RunVerdict(scope, run, state.next_step)
    state.round.runs_left_out.append(verdict)
    gone = set(run)
    pool = [index for index in scope.nodes if index not in gone]
    smaller = replace(
        scope, pool=pool, lo=0, hi=len(pool), parent=scope, born_of=None, birth_step=verdict.step
    )
    state.hide(scope)
    if pool:
        state.show(smaller)
    state.note(Action.VERDICT, "RUN_LEAVES", run[0], verdict)
    return smaller if pool else None
