"""The compiler's own record, in the shape that `split --json` gives a replay.

What no log holds is null.
"""

from skviz.superkernel.model.reasons import PostStatus, Status
from skviz.superkernel.model.record import RecordedScope, SplitRecord
from skviz.superkernel.reports.split_json import Json, streams_json
from skviz.superkernel.runs.checked_run import CheckedRun, CountedScope


def record_json(checked: CheckedRun) -> Json:
    record = checked.record
    split = record.split or SplitRecord()
    reasons = [
        {"node": each.node, "fusible": False, "reason": each.reason, "detail": each.detail or None}
        for each in record.kernel_reasons or ()
    ]
    kept = {kernel.scope_id: kernel.kept for kernel in record.super_kernels or ()}
    has_split = split.final is not None or record.super_kernels is not None
    return {
        "rules": None,
        "status": Status.OK if has_split else None,
        "iterations": split.rounds,
        "postprocess_status": None if record.kernel_reasons is None else "ok",
        "scopes": [
            {**_scope(checked, scope), "post": _post(kept.get(scope.scope_id or 0))}
            for scope in checked.recorded_scopes
        ],
        "passes": [
            {
                "iteration": listing.round,
                "pass": listing.name,
                "outcome": "ok",
                "scopes": list(map(_listed, listing.scopes)),
            }
            for listing in split.listings
        ],
        "reasons": None,
        "final_reasons": None if record.kernel_reasons is None else reasons,
    }


def _listed(scope: RecordedScope) -> Json:
    return {
        "nodes": scope.nodes,
        "break": _break(scope.reason, scope.trigger, scope.trigger_stream),
    }


def _break(reason: str, trigger: int | None, stream: int | None) -> Json:
    return {"reason": reason or None, "trigger_node": trigger, "trigger_stream": stream}


def _scope(checked: CheckedRun, scope: CountedScope) -> Json:
    graph, regions = checked.run.graph, checked.run.regions
    stream = None if scope.trigger is None else graph.nodes[scope.trigger].stream
    return {
        "nodes": graph.ids(scope.nodes),
        "break": _break(scope.reason, graph.id_of(scope.trigger), stream),
        "scope_names": regions.names_in(regions.flags[scope.nodes[0]]),
        "streams": streams_json(graph, scope.nodes),
        "launch": scope.launch and scope.launch._asdict(),
    }


def _post(kept: tuple[int, ...] | None) -> Json | None:
    """The logs have only the scopes that were fused."""
    return {"status": PostStatus.SUCCESS, "kept_nodes": kept, "main_node": None} if kept else None
