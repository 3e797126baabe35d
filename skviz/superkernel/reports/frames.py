"""A run as pandas tables or a networkx graph. These use the dump's node ids."""

from typing import TYPE_CHECKING, Any

from skviz.errors import UsageError
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.scopes import runs_of
from skviz.text import tr

# The libraries are imported where they are used, so that the command line starts without them.
if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd


def _table(rows: list[dict[str, Any]]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(rows).convert_dtypes()


def _node_rows(run: Run) -> list[dict[str, Any]]:
    graph = run.graph
    return [
        {
            "id": node.id,
            "stream": node.stream,
            "position": node.position,
            "type": "MARKER" if node.marker else node.type.value,
            "name": node.name,
            "cube": graph.needs[index].cube,
            "vector": graph.needs[index].vector,
            "schedule_mode": node.schedule_mode,
            "fusible": standing.fusible,
            "reason": standing.reason.value if standing.reason else None,
            "scope": run.scope_of.get(index),
        }
        for index, (node, standing) in enumerate(zip(graph.nodes, run.final_standings, strict=True))
    ]


def nodes_frame(run: Run) -> "pd.DataFrame":
    """One row a node, with the position of its final scope."""
    return _table(_node_rows(run))


def scopes_frame(run: Run) -> "pd.DataFrame":
    """One row a final scope."""
    graph = run.graph
    rows = [
        {
            "region": ", ".join(run.names_of(scope)),
            "first": graph.id_of(scope.nodes[0]),
            "last": graph.id_of(scope.nodes[-1]),
            "nodes": len(scope.nodes),
            "kernels": len(graph.real_kernels(scope.nodes)),
            "streams": len(runs_of(graph, scope.nodes)),
            "break_reason": scope.break_reason.value,
            "trigger": graph.id_of(scope.break_info.trigger),
            "status": scope.post.status.value if scope.post else None,
        }
        for scope in run.scopes
    ]
    return _table(rows)


def steps_frame(run: Run) -> "pd.DataFrame":
    """One row a decision."""
    if run.trace is None:
        raise UsageError(tr("this run was replayed with record=False, so it has no steps"))
    steps, phases = run.trace.steps, run.trace.phases
    stops = [phase.start for phase in phases[1:]] + [len(steps)]
    rows = [
        {
            "round": phase.round,
            "phase": phase.name,
            "action": step.action.value,
            "rule": step.rule,
            "node": run.graph.id_of(step.node),
        }
        for phase, stop in zip(phases, stops, strict=True)
        for step in steps[phase.start : stop]
    ]
    return _table(rows)


def to_networkx(run: Run) -> "nx.DiGraph[int]":
    """Nodes have the columns of `nodes_frame`. An edge's `kind` is `stream` or `event`."""
    import networkx as nx

    graph = run.graph
    digraph: nx.DiGraph[int] = nx.DiGraph()
    digraph.add_nodes_from((row["id"], row) for row in _node_rows(run))
    for stream in graph.streams:
        nx.add_path(digraph, graph.ids(stream), kind="stream")
    for index, event in graph.events.items():
        if index in graph.waits and event.notify is not None:
            digraph.add_edge(graph.nodes[event.notify].id, graph.nodes[index].id, kind="event")
    return digraph
