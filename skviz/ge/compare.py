"""Two sorts side by side: of one dump in two settings, or of two stages or builds."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from skviz.common.engine import Comparison, Listing
from skviz.common.options import Settings
from skviz.ge.gaps import find_gap
from skviz.ge.loading import open_model
from skviz.ge.memory.placement import placement_of
from skviz.ge.model.dump import Dump
from skviz.ge.model.options import chosen_setting
from skviz.ge.ranking import is_gain
from skviz.ge.reports import changes
from skviz.ge.sorting.sorts import Sort, as_recorded, sort_graph
from skviz.text import tr
from skviz.text.phrases import format_bytes

_SORTING_FLAGS = {"mode", "memory_priority", "reverse"}
LISTED_PARTINGS = 3


class _Side(NamedTuple):
    sorts: Sequence[Sort]
    label: str
    is_replayed: bool
    arena: int | None
    has_sizes: bool
    """If not, its peak means nothing."""

    @property
    def peak(self) -> int | None:
        memory = self.sorts[0].memory
        return memory.peak_bytes if memory and self.has_sizes else None


def compare(dump_a: Dump, settings_a: Settings, dump_b: Dump, settings_b: Settings) -> Comparison:
    """Graphs are paired in file order, since GE names them anew in each compilation."""
    a, b = _side(dump_a, settings_a, dump_b), _side(dump_b, settings_b, dump_a)
    pairs = list(zip(a.sorts, b.sorts, strict=False))
    graphs = [_pair_report(*pair) for pair in pairs]
    first = pairs[0]
    tensors = changes.tensors_at_peaks(*first) if None not in (a.peak, b.peak) else []
    nodes = [change for x, y in pairs for change in changes.changed_nodes(x.graph, y.graph)]

    differences = [
        tr("The orders of {0} part at position {1:count}.", each["name"], each["first_difference"])
        for each in graphs
        if each["first_difference"] is not None
    ][:LISTED_PARTINGS]
    if len(a.sorts) != len(b.sorts):
        differences.append(tr("The dumps do not have the same graphs."))
    arenas_differ = None not in (a.arena, b.arena) and a.arena != b.arena
    peaks_differ = any(each["peak_bytes"][0] != each["peak_bytes"][1] for each in graphs)
    differs = bool(differences or nodes or arenas_differ or peaks_differ)
    skipped = _skipped(a, b)
    summary = [
        *_totals(a, b),
        *changes.summary(tensors, nodes),
        *(differences or [tr("The orders are the same.")]),
        *skipped,
    ]
    step = _first_difference(*(sort.graph.names(sort.pop_order) for sort in first))
    accounts, moved = [changes.tensor_listing(tensors), changes.node_listing(nodes)], _moved(*first)
    return Comparison(
        differs=differs,
        data={
            "differs": differs,
            "graphs": graphs,
            "arena_bytes": [a.arena, b.arena],
            "tensors": [each.as_json() for each in tensors],
            "changed_nodes": [each.as_json() for each in nodes],
        },
        summary=summary,
        listings=[_graphs(pairs), *([*accounts, moved] if nodes else [moved, *accounts])],
        parting=(step, step) if step is not None and a.is_replayed and b.is_replayed else None,
        skipped=skipped,
        is_worse=_is_worse(a, b),
    )


def _side(dump: Dump, settings: Settings, other: Dump) -> _Side:
    """A compiled graph is taken in the order that GE made, unless a flag asks for a sort."""
    is_for_other = dump.onnx is None and other.onnx is not None
    model = open_model(dump, None if is_for_other else settings.get("input_shape"))
    graphs = model.select(settings.get("graph"))
    placement = placement_of(graphs[0], model.arena_bytes)
    if placement and not _SORTING_FLAGS & settings.keys():
        sorts, label = [as_recorded(graph) for graph in graphs], tr("the recorded order")
    else:
        setting, placement = chosen_setting(settings, model.recorded), None
        sorts, label = [sort_graph(graph, setting) for graph in graphs], setting.label
    has_sizes = find_gap(sorts[:1], settings_differ=False) is None
    arena = placement.arena_bytes if placement else None
    return _Side(sorts, label, placement is None, arena, has_sizes)


def _totals(a: _Side, b: _Side) -> list[str]:
    def peak(side: _Side) -> str:
        return _peak(side.sorts[0]) if side.has_sizes else tr("not known")

    name = a.sorts[0].graph.name
    peaks = tr(
        "Estimated peak of {0}: {1} with {2} in A, {3} with {4} in B.",
        *(name, peak(a), a.label, peak(b), b.label),
    )
    if a.arena is None or b.arena is None:
        return [peaks]
    return [tr("GE allocated {0:bytes} in A, and {1:bytes} in B.", a.arena, b.arena), peaks]


def _skipped(a: _Side, b: _Side) -> list[str]:
    return [
        tr("Not compared: the peaks, since the estimate does not hold for {0}.", letter)
        for letter, side in zip("AB", (a, b), strict=True)
        if not side.has_sizes
    ]


def _is_worse(a: _Side, b: _Side) -> bool | None:
    """By what GE allocated or else, beyond a tie, by the estimate."""
    if a.arena is not None and b.arena is not None:
        return b.arena > a.arena
    valid_a, valid_b = (all(sort.is_valid for sort in side.sorts) for side in (a, b))
    if valid_a != valid_b:
        return valid_a
    return None if a.peak is None or b.peak is None else is_gain(b.peak, a.peak)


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
