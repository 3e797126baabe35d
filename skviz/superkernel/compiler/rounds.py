"""The split: rounds of passes, until one round is not abandoned."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from skviz.common.trace import Action
from skviz.superkernel.compiler.passes.default_nodes import DEFAULT_NODES
from skviz.superkernel.compiler.passes.event_only import EVENT_ONLY
from skviz.superkernel.compiler.passes.initial import INITIAL
from skviz.superkernel.compiler.state import Pass, Round, RoundAbandoned, SplitFailed, State
from skviz.superkernel.model.reasons import Status
from skviz.superkernel.model.scopes import Scope
from skviz.superkernel.model.shapes import shape_of
from skviz.superkernel.steps import CONSUMED, SCOPES
from skviz.text import tr
from skviz.work.progress import stage

MAX_ROUNDS = 10


class PassResult(NamedTuple):
    round: int
    name: str
    outcome: Literal["ok", "resplit", "failed"]
    scopes: Sequence[Scope] = ()
    """As the pass left them, if its outcome is `ok`."""


class Failure(NamedTuple):
    status: Status
    scope: Scope
    culprit: int
    step: int


class Split(NamedTuple):
    scopes: list[Scope]
    passes: list[PassResult]
    failure: Failure | None = None


def split(state: State) -> Split:
    passes: list[PassResult] = []
    try:
        scopes = _run_rounds(state, passes)
        if state.rules.has_launch_shapes and not state.options.per_op:
            _give_shapes(state, scopes)
    except SplitFailed as failed:
        failure = Failure(failed.status, failed.scope, failed.culprit, state.next_step)
        state.note(Action.VERDICT, failure.status.name, failure.culprit, failure.scope)
        _clear(state, SCOPES)
        return Split([], passes, failure)
    return Split(scopes, passes)


def _pipeline(state: State) -> list[Pass]:
    rules = state.rules
    if state.options.per_op:
        return [rules.per_op]
    bypass = [DEFAULT_NODES, rules.deadlock] if state.options.task_breaker_bypass else []
    return [INITIAL, rules.schedule_mode, rules.deadlock, *bypass, EVENT_ONLY]


def _run_rounds(state: State, results: list[PassResult]) -> list[Scope]:
    for number in range(1, MAX_ROUNDS + 1):
        _clear(state, CONSUMED)
        state.rounds.append(Round(number))
        scopes: list[Scope] = []
        try:
            for each in _pipeline(state):
                scopes = _run_pass(state, each, scopes, results)
        except RoundAbandoned:
            state.round.abandoned_scopes = scopes
            _clear(state, SCOPES)
            state.note(Action.VERDICT, "ROUND_ABANDONED", facts=number)
        else:
            return scopes
    state.note(Action.VERDICT, "ROUND_CAP", facts=MAX_ROUNDS)
    return []


def _run_pass(
    state: State, each: Pass, scopes: list[Scope], results: list[PassResult]
) -> list[Scope]:
    number = state.round.number
    state.begin(each.name)
    state.note(Action.BEGIN, "PASS", facts=len(scopes))
    try:
        with stage(tr("Replaying round {0} of the split", number)):
            scopes = each.run(state, scopes)
    except RoundAbandoned:
        results.append(PassResult(number, each.name, "resplit"))
        raise
    except SplitFailed:
        results.append(PassResult(number, each.name, "failed"))
        raise
    results.append(PassResult(number, each.name, "ok", scopes))
    return scopes


def _give_shapes(state: State, scopes: list[Scope]) -> None:
    for scope in scopes:
        kernels = state.graph.real_kernels(scope.nodes)
        scope.launch = shape_of(state.graph, kernels, state.device)
        if kernels and scope.launch is None:
            raise SplitFailed(Status.NO_LAUNCH_SHAPE, scope, kernels[0])


def _clear(state: State, name: str) -> None:
    if state.trace:
        track = state.trace.tracks[name]
        for key, value in {key: value for _, key, value in track.changes}.items():
            if value is not None:
                track.drop(key)
