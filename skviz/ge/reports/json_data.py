"""Sorts and rankings as the plain data that `skviz topo --json` prints."""

from collections.abc import Mapping, Sequence
from typing import Any

from skviz.ge.answer import Answer
from skviz.ge.memory.blocks import resident_bytes
from skviz.ge.memory.placement import Placement, placement_of
from skviz.ge.model.graph import Graph
from skviz.ge.model.nesting import Call, Model
from skviz.ge.model.options import recorded_setting
from skviz.ge.ranking import Outcome
from skviz.ge.sorting.faults import size_faults
from skviz.ge.sorting.sorts import Sort


def node_ids(model: Model, sorts: Mapping[Graph, Sort]) -> dict[Graph, list[int]]:
    """The id that GE gives each entry of each order, where it can be known.

    Ids run through the whole model: right after a node come the nodes of its subgraphs.
    """
    callers_unknown = model.format == "ge_onnx" and len(model.graphs) > 1
    if callers_unknown or any(sort.order is None for sort in sorts.values()):
        return {}

    def last_first(graph: Graph) -> list[Call]:
        return [Call(graph, node) for node in reversed(sorts[graph].order or ())]

    ids: dict[Graph, list[int]] = {graph: [] for graph in (model.root, *model.callers)}
    pending = last_first(model.root)
    next_id = 0
    while pending:
        call = pending.pop()
        ids[call.graph].append(next_id)
        next_id += 1
        for callee in reversed(call.graph.callees.get(call.node, ())):
            pending += last_first(callee)
    return ids


def sorts_report(
    model: Model, sorts: Mapping[Graph, Sort], shown: Sequence[Graph]
) -> dict[str, Any]:
    ids = node_ids(model, sorts)
    return {
        "format": model.format,
        "ok": all(sort.order is not None for sort in sorts.values()),
        "placement": _placement_report(placement_of(shown[0], model.arena_bytes)),
        "graphs": [_graph_report(model, sorts[graph], ids.get(graph)) for graph in shown],
    }


def ranking_report(answer: Answer) -> dict[str, Any]:
    model, ranking = answer.model, answer.ranking
    recorded = recorded_setting(model.recorded)
    compiled = answer.recorded_order.memory if answer.placement and answer.recorded_order else None
    return {
        "format": model.format,
        "recorded": recorded.as_settings() if recorded else None,
        "best": _outcome_report(ranking.best) if ranking.best else None,
        "undecided": ranking.gap.cause.value if ranking.gap else None,
        "advice": {name: _advice_report(name, each) for name, each in answer.advice.items()},
        "lower_bound_bytes": answer.lower_bound_bytes,
        "placement": _placement_report(answer.placement),
        "recorded_order": compiled
        and {"peak_bytes": compiled.peak_bytes, "peak_step": compiled.peak_position},
        "settings": [_outcome_report(outcome) for outcome in ranking.outcomes],
        "resident_bytes": answer.resident_bytes,
        "unknown_sizes": sum(len(size_faults(graph).unknown) for graph in answer.graphs),
    }


def _advice_report(front_end: str, outcome: Outcome | None) -> dict[str, Any] | None:
    if outcome is None:
        return None
    return {
        "mode": outcome.setting.mode.value,
        "memory_priority": outcome.setting.memory_priority,
        "peak_bytes": outcome.peak_bytes,
        "write": outcome.setting.spellings()[front_end],
    }


def _placement_report(placement: Placement | None) -> dict[str, int] | None:
    if placement is None:
        return None
    return {"arena_bytes": placement.arena_bytes, "reusable_bytes": placement.reusable_bytes}


def _graph_report(model: Model, sort: Sort, ids: list[int] | None) -> dict[str, Any]:
    graph, memory = sort.graph, sort.memory
    caller = model.callers.get(graph)
    return {
        "name": graph.name,
        "parent_graph": caller.graph.name if caller else None,
        "parent_node": caller.graph.ops[caller.node].name if caller else None,
        "pop_order": graph.names(sort.pop_order),
        "order": None if sort.order is None else graph.names(sort.order),
        "unsorted": graph.names(sort.unsorted),
        "ids": ids,
        "output_bytes": {name: graph.output_bytes[node] for name, node in graph.places.items()},
        "order_violations": None if sort.order is None else len(sort.violations),
        "resident_bytes": resident_bytes(graph),
        "live_bytes": memory.live_bytes if memory else None,
        "peak_bytes": memory.peak_bytes if memory else None,
        "peak_step": memory.peak_position if memory else None,
    }


def _outcome_report(outcome: Outcome) -> dict[str, Any]:
    memory = None if outcome.failed else outcome.highest.memory
    return {
        **outcome.setting.as_settings(),
        "ok": not outcome.failed,
        "order_violations": None if outcome.failed else outcome.violations,
        "peak_bytes": outcome.peak_bytes,
        "peak_step": memory.peak_position if memory else None,
        "peak_graph": outcome.highest.graph.name if memory else None,
        "options": outcome.setting.spellings(),
    }
