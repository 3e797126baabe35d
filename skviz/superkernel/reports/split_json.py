"""A run as `skviz split --json` prints it, with the dump's node ids."""

from collections.abc import Sequence
from typing import Any

from skviz.superkernel.compiler.classify import FUSIBLE, Standing
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.evidence import ShapeConflict
from skviz.superkernel.model.graph import Graph
from skviz.superkernel.model.scopes import Break, Post, Scope, runs_of
from skviz.superkernel.model.shapes import Shape

Json = dict[str, Any]


def split_json(run: Run) -> Json:
    graph = run.graph
    post_status = "unrecoverable" if run.unrecoverable else "ok"
    return {
        "rules": run.rules.name,
        "status": run.status,
        "iterations": len(run.rounds),
        "postprocess_status": None if run.failure else post_status,
        "scopes": [_scope(run, scope) for scope in run.scopes],
        "passes": [
            {
                "iteration": result.round,
                "pass": result.name,
                "outcome": result.outcome,
                "scopes": [_listed(graph, scope) for scope in result.scopes],
            }
            for result in run.passes
        ],
        "reasons": _reasons(graph, run.standings),
        "final_reasons": _reasons(graph, run.final_standings),
    }


def _listed(graph: Graph, scope: Scope) -> Json:
    return {"nodes": graph.ids(scope.nodes), "break": _break(graph, scope.break_info)}


def streams_json(graph: Graph, members: Sequence[int]) -> list[Json]:
    return [
        {
            "stream": stream,
            "head": graph.id_of(nodes[0]),
            "tail": graph.id_of(nodes[-1]),
            "size": len(nodes),
        }
        for stream, nodes in runs_of(graph, members).items()
    ]


def _scope(run: Run, scope: Scope) -> Json:
    graph = run.graph
    launch = {"launch": _shape(scope.launch)} if run.rules.has_launch_shapes else {}
    return {
        **_listed(graph, scope),
        "scope_names": run.names_of(scope),
        "streams": streams_json(graph, scope.nodes),
        "post": scope.post and _post(graph, scope.post),
        **launch,
    }


def _post(graph: Graph, post: Post) -> Json:
    return {
        "status": post.status,
        "kept_nodes": graph.ids(post.kept),
        "main_node": graph.id_of(post.main),
    }


def _break(graph: Graph, info: Break) -> Json:
    found: Json = {
        "reason": info.reason,
        "trigger_node": graph.id_of(info.trigger),
        "trigger_stream": None if info.trigger is None else graph.nodes[info.trigger].stream,
    }
    if info.cut and isinstance(conflict := info.cut.evidence, ShapeConflict):
        pin, candidate = conflict.missed, conflict.candidate
        found["sync_all_nodes"] = graph.ids(conflict.sync_nodes)
        found["before"] = _shape(conflict.before)
        found["candidate"] = _shape(candidate)
        found["mismatch"] = pin and {
            "core": pin.core,
            "expected": pin.cores,
            "actual": pin.offered_by(candidate),
        }
    return found


def _shape(shape: Shape | None) -> Json | None:
    return shape._asdict() if shape else None


def _reasons(graph: Graph, standings: Sequence[Standing]) -> list[Json]:
    return [
        {"node": node.id, **standing._asdict()}
        for node, standing in zip(graph.nodes, standings, strict=True)
        if standing != FUSIBLE
    ]
