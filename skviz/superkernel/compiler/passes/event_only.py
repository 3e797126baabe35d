"""The event-only-stream pass: a stream that gives a scope nothing but events is taken out."""

from skviz.superkernel.compiler.state import Pass, RoundAbandoned, State
from skviz.superkernel.model.reasons import Reason
from skviz.superkernel.model.scopes import Scope, runs_of


def isolate_event_runs(state: State, scopes: list[Scope]) -> list[Scope]:
    graph = state.graph
    demoted_before = len(state.demotions)
    for scope in scopes:
        if graph.events.keys().isdisjoint(scope.nodes):
            continue
        for run in runs_of(graph, scope.nodes).values():
            if all(index in graph.events for index in run):
                state.demote(scope, run, run, Reason.ISOLATED_EVENT)
    if len(state.demotions) > demoted_before:
        raise RoundAbandoned
    return scopes


EVENT_ONLY = Pass("event_only", isolate_event_runs)
