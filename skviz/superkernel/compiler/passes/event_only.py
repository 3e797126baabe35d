"""The event-only-stream pass: a stream that gives a scope nothing but events is taken out."""

from itertools import filterfalse

from skviz.superkernel.compiler.state import Pass, RoundAbandoned, State
from skviz.superkernel.model.reasons import Reason
from skviz.superkernel.model.scopes import Scope, runs_of


def isolate_event_runs(state: State, scopes: list[Scope]) -> list[Scope]:
    graph = state.graph
    demoted_before = len(state.demotions)
    stream_of = graph.stream_of.__getitem__
    for scope in scopes:
        nodes = scope.nodes
        busy = set(map(stream_of, filterfalse(graph.events.__contains__, nodes)))
        if busy.issuperset(map(stream_of, nodes)):
            continue
        for stream, run in runs_of(graph, nodes).items():
            if stream not in busy:
                state.demote(scope, run, run, Reason.ISOLATED_EVENT)
    if len(state.demotions) > demoted_before:
        raise RoundAbandoned
    return scopes


EVENT_ONLY = Pass("event_only", isolate_event_runs)
