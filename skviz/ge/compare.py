"""Two sorts side by side: of one dump in two settings, or of two dumps."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from skviz.common.engine import Comparison, Listing
from skviz.common.options import Settings
from skviz.ge.model.dump import Dump
from skviz.ge.model.nesting import build_model
from skviz.ge.model.options import chosen_setting
from skviz.ge.reports.explain import words_for
from skviz.ge.sorting.sorts import Sort, sort_graph
from skviz.text.phrases import Phrase, format_bytes

_GRAPH_COLUMNS = ("Graph", "Nodes in A", "Nodes in B", "Peak in A", "Peak in B", "Part at position")
_NODE_COLUMNS = ("Node", "Position in A", "Position in B", "Output")


def compare(dump_a: Dump, settings_a: Settings, dump_b: Dump, settings_b: Settings) -> Comparison:
    """Graphs are paired in file order, since GE names them anew in each compilation."""
    sorts_a, sorts_b = _sorts(dump_a, settings_a), _sorts(dump_b, settings_b)
    pairs = list(zip(sorts_a, sorts_b, strict=False))
    graphs = [_pair_report(a, b) for a, b in pairs]
    a, b = pairs[0]

    differences: list[Phrase] = [
        ("orders_part", graph["name"], graph["first_difference"])
        for graph in graphs
        if graph["first_difference"] is not None
    ]
    if len(sorts_a) != len(sorts_b):
        differences.append(("graphs_differ",))
    peaks = ("two_peaks", a.graph.name, _peak(a), a.setting.label, _peak(b), b.setting.label)
    summary = [peaks, *(differences[:3] or [("same_orders",)])]

    step = _first_difference(a.graph.names(a.pop_order), b.graph.names(b.pop_order))
    return Comparison(
        differs=bool(differences),
        data={"differs": bool(differences), "graphs": graphs},
        summary=[words_for(a.graph).text(phrase) for phrase in summary],
        listings=[Listing("Graphs", _GRAPH_COLUMNS, list(_graph_rows(pairs))), _moved(a, b)],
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
    return format_bytes(sort.memory.peak_bytes) if sort.memory else "none (it fails)"


def _pair_report(a: Sort, b: Sort) -> dict[str, Any]:
    return {
        "name": a.graph.name,
        "nodes": [len(a.graph), len(b.graph)],
        "peak_bytes": [sort.memory.peak_bytes if sort.memory else None for sort in (a, b)],
        "first_difference": _parting(a, b),
    }


def _graph_rows(pairs: list[tuple[Sort, Sort]]) -> Iterator[tuple[object, ...]]:
    for a, b in pairs:
        yield a.graph.name, len(a.graph), len(b.graph), _peak(a), _peak(b), _parting(a, b)


def _moved(a: Sort, b: Sort) -> Listing:
    """The nodes of both graphs that changed place, by how much memory they carried how far."""
    in_b = {b.graph.ops[node].name: position for node, position in b.positions.items()}
    moved = []
    for node, here in a.positions.items():
        name, size = a.graph.ops[node].name, max(a.graph.output_bytes[node], 0)
        there = in_b.get(name, here)
        if there != here:
            weight = 0 if a.graph.is_resident(node) else size * abs(there - here)
            moved.append((weight, (name, here, there, format_bytes(size))))
    rows = [row for _, row in sorted(moved, key=lambda each: -each[0])]
    return Listing("Nodes that moved", _NODE_COLUMNS, rows, [f"node:{row[0]}" for row in rows])
