"""Two sorts side by side: of one dump in two settings, or of two dumps."""

from itertools import zip_longest
from typing import Any

from skviz.common.engine import Comparison, Listing
from skviz.common.options import Settings
from skviz.ge.model.dump import Dump
from skviz.ge.model.nesting import build_model
from skviz.ge.model.options import chosen_setting
from skviz.ge.sorting.sorts import Sort, sort_graph
from skviz.text import tr
from skviz.text.phrases import format_bytes


def compare(dump_a: Dump, settings_a: Settings, dump_b: Dump, settings_b: Settings) -> Comparison:
    """Graphs are paired in file order, since GE names them anew in each compilation."""
    sorts_a, sorts_b = _sorts(dump_a, settings_a), _sorts(dump_b, settings_b)
    pairs = list(zip(sorts_a, sorts_b, strict=False))
    graphs = [_pair_report(a, b) for a, b in pairs]
    a, b = pairs[0]

    differences = [
        tr(
            "The orders of {0} part at position {1:count}.",
            graph["name"],
            graph["first_difference"],
        )
        for graph in graphs
        if graph["first_difference"] is not None
    ]
    if len(sorts_a) != len(sorts_b):
        differences.append(tr("The dumps do not have the same graphs."))
    peaks = tr(
        "Estimated peak of {0}: {1} with {2} in A, {3} with {4} in B.",
        a.graph.name,
        _peak(a),
        a.setting.label,
        _peak(b),
        b.setting.label,
    )
    summary = [peaks, *(differences[:3] or [tr("The orders are the same.")])]

    step = _first_difference(a.graph.names(a.pop_order), b.graph.names(b.pop_order))
    return Comparison(
        differs=bool(differences),
        data={"differs": bool(differences), "graphs": graphs},
        summary=summary,
        listings=[_graphs(pairs), _moved(a, b)],
        parting=None if step is None else (step, step),
    )


def _sorts(dump: Dump, settings: Settings) -> list[Sort]:
    model = build_model(dump)
    setting = chosen_setting(settings, model.recorded)
    return [sort_graph(graph, setting) for graph in model.select(settings.get("graph"))]


def _first_difference(names_a: list[str], names_b: list[str]) -> int | None:
    pairs = enumerate(zip_longest(names_a, names_b))
    return next((position for position, (a, b) in pairs if a != b), None)


def _parting(a: Sort, b: Sort) -> int | None:
    return _first_difference(a.graph.names(list(a.positions)), b.graph.names(list(b.positions)))


def _peak(sort: Sort) -> str:
    return format_bytes(sort.memory.peak_bytes) if sort.memory else tr("none (it fails)")


def _pair_report(a: Sort, b: Sort) -> dict[str, Any]:
    return {
        "name": a.graph.name,
        "nodes": [len(a.graph), len(b.graph)],
        "peak_bytes": [sort.memory.peak_bytes if sort.memory else None for sort in (a, b)],
        "first_difference": _parting(a, b),
    }


def _graphs(pairs: list[tuple[Sort, Sort]]) -> Listing:
    columns = {
        "graph": tr("Graph"),
        "nodes_a": tr("Nodes in A"),
        "nodes_b": tr("Nodes in B"),
        "peak_a": tr("Peak in A"),
        "peak_b": tr("Peak in B"),
        "parting": tr("Part at position"),
    }
    rows = [
        (a.graph.name, len(a.graph), len(b.graph), _peak(a), _peak(b), _parting(a, b))
        for a, b in pairs
    ]
    return Listing(tr("Graphs"), columns, rows)


def _moved(a: Sort, b: Sort) -> Listing:
    """The nodes that changed place, ranked by their output size times the distance."""
    in_b = {b.graph.ops[node].name: position for node, position in b.positions.items()}
    moved = []
    for node, here in a.positions.items():
        name, size = a.graph.ops[node].name, max(a.graph.output_bytes[node], 0)
        there = in_b.get(name, here)
        if there != here:
            weight = 0 if a.graph.is_resident(node) else size * abs(there - here)
            moved.append((weight, (name, here, there, format_bytes(size))))
    rows = [row for _, row in sorted(moved, key=lambda each: -each[0])]
    columns = {
        "node": tr("Node"),
        "position_a": tr("Position in A"),
        "position_b": tr("Position in B"),
        "output": tr("Output"),
    }
    return Listing(tr("Nodes that moved"), columns, rows, [f"node:{row[0]}" for row in rows])
