"""The tables of a comparison: options, nodes and scopes."""

import json
from collections.abc import Sequence

from skviz.common.engine import Listing
from skviz.superkernel.comparison.difference import Difference
from skviz.superkernel.comparison.inputs import Change, NodeChange
from skviz.superkernel.comparison.scopes import ScopeChange
from skviz.superkernel.comparison.sentences import say
from skviz.superkernel.model.graph import Graph
from skviz.superkernel.reports.summary import listed
from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.superkernel.sentences import node_name
from skviz.text import tr
from skviz.text.phrases import Phrase, Text

LISTED = 4


def listings(difference: Difference) -> list[Listing]:
    return [_options(difference), _nodes(difference), _scopes(difference)]


def few(texts: Sequence[str]) -> str:
    """
    >>> few(list("abcdef"))
    'a, b, c, d +2'
    """
    first = ", ".join(texts[:LISTED])
    return say(("compare.more", first, len(texts) - LISTED)) if texts[LISTED:] else first


def _options(difference: Difference) -> Listing:
    rows = [(name, _spelt(a), _spelt(b)) for name, a, b in difference.options]
    return Listing(tr("Options that differ"), {"option": tr("Option"), "a": "A", "b": "B"}, rows)


def _spelt(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _nodes(difference: Difference) -> Listing:
    """One row for a change that repeats from layer to layer."""
    a, b = difference.a.run.graph, difference.b.run.graph
    groups: dict[tuple[str, str], list[NodeChange]] = {}
    for change in difference.nodes:
        groups.setdefault((subject_of(difference, change), describe(change)), []).append(change)
    rows, selections = [], []
    for (subject, text), changes in groups.items():
        ids_a = a.ids(change.a for change in changes if change.a is not None)
        ids_b = b.ids(change.b for change in changes if change.b is not None)
        places = (few([f"#{each}" for each in ids]) for ids in (ids_a, ids_b))
        rows.append((subject, text, *places))
        selections.append(f"node:{ids_a[0]}" if ids_a else "")
    columns = {"node": tr("Node"), **_difference_columns()}
    return Listing(tr("Nodes that differ"), columns, rows, selections)


def _difference_columns() -> dict[str, str]:
    return {"difference": tr("Difference"), "a": tr("In A"), "b": tr("In B")}


def subject_of(difference: Difference, change: NodeChange) -> str:
    """A node's name without its id."""
    side, index = (difference.b, change.b) if change.a is None else (difference.a, change.a)
    assert index is not None
    graph = side.run.graph
    if graph.nodes[index].marker:
        return say(("compare.marker", graph.nodes[index].region or ("unnamed",)))
    return node_name(graph, index).replace(f"#{graph.id_of(index)}", "", 1).strip()


def describe(change: NodeChange) -> str:
    return "; ".join(say(_change_phrase(each)) for each in change.changes)


def _change_phrase(change: Change) -> Phrase:
    field, *values = change
    if isinstance(change.b, bool):
        return (f"change.{field}.{change.b}",)
    if field == "notify":
        values = [("change.none",) if each is None else ("change.id", each) for each in values]
    elif field in ("name", "region"):
        values = [each or ("unnamed",) for each in values]
    elif field == "kernel_type":
        values = [change.a.value, change.b.value]
    return (f"change.{field}", *values)


def _scopes(difference: Difference) -> Listing:
    """Those that hold other nodes come first, since they are what moves the launches."""
    changes = sorted(difference.scopes, key=lambda each: each.aspect in ("end", "order"))
    rows = [
        (
            say((f"aspect.{change.aspect}",)),
            say(_scopes_phrase(difference.a, change.a, change)),
            say(_scopes_phrase(difference.b, change.b, change)),
        )
        for change in changes
    ]
    selections = [f"scope:{change.a[0]}" if change.a else "" for change in changes]
    return Listing(tr("Scopes that differ"), _difference_columns(), rows, selections)


def _scopes_phrase(side: CheckedRun, places: Sequence[int], change: ScopeChange) -> Text:
    if not places:
        return ""
    scopes = [side.scopes[place] for place in places]
    first = scopes[0]
    if len(scopes) == 1:
        parts: list[Phrase] = [("scopes.size", ("scope", places[0]), len(first.nodes))]
    else:
        sizes = [str(len(scope.nodes)) for scope in scopes]
        total = " + ".join(sizes) if len(sizes) <= LISTED else f"{sum(map(int, sizes)):,}"
        parts = [("scopes.sizes", _positions(places), total)]
    if len(scopes) == 1 and not first.is_fused:
        parts.append(("scopes.not_fused",))
    if change.aspect == "launch" and first.replayed and first.replayed.launch:
        parts.append(("shape", first.replayed.launch.type.value, first.replayed.launch.blocks))
    if change.aspect == "end" or (len(scopes) > 1 and first.trigger is not None):
        parts.append(_break_phrase(side.run.graph, first.reason, first.trigger))
    return listed(parts)


def _positions(places: Sequence[int]) -> Text:
    if places[-1] - places[0] == len(places) - 1:
        return ("scopes.range", places[0], places[-1])
    return few([say(("scope", place)) for place in places])


def _break_phrase(graph: Graph, reason: str, trigger: int | None) -> Phrase:
    return ("code", reason) if trigger is None else ("break_at", reason, node_name(graph, trigger))
