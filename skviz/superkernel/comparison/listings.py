"""The tables of a comparison: options, nodes and scopes."""

import json
from collections.abc import Sequence

from skviz.common.engine import Listing
from skviz.superkernel.comparison.difference import Difference
from skviz.superkernel.comparison.inputs import ABSENT, Change, NodeChange
from skviz.superkernel.comparison.scopes import ScopeChange
from skviz.superkernel.comparison.sentences import say
from skviz.superkernel.model.graph import Graph
from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.superkernel.sentences import node_name
from skviz.text import tr
from skviz.text.phrases import Phrase

LISTED = 4


def listings(difference: Difference) -> list[Listing]:
    return [_options(difference), _nodes(difference), _scopes(difference)]


def few(texts: Sequence[str]) -> str:
    """
    >>> few(list("abcdef"))
    'a, b, c, d +2'
    """
    first = ", ".join(texts[:LISTED])
    return f"{first} +{len(texts) - LISTED:,}" if texts[LISTED:] else first


def _options(difference: Difference) -> Listing:
    rows = [(name, _spelt(a), _spelt(b)) for name, a, b in difference.options]
    return Listing(tr("Options that differ"), {"option": tr("Option"), "a": "A", "b": "B"}, rows)


def _spelt(value: object) -> str:
    if isinstance(value, bool):
        return tr("on") if value else tr("off")
    if value == ABSENT:
        return tr("(absent)")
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
    node = side.run.graph.nodes[index]
    if node.marker:
        return tr("marker of the region {0}", node.region or tr("without a name"))
    kind = f"value.{node.type.value}" if node.value_task else node.type.value
    return node.short_name or say((f"node.{kind}",))


def describe(change: NodeChange) -> str:
    return "; ".join(say(_change_phrase(each)) for each in change.changes)


def _change_phrase(change: Change) -> Phrase:
    field, *values = change
    if isinstance(change.b, bool):
        return (f"change.{field}.{change.b}",)
    if field == "notify":
        values = [tr("none") if each is None else f"#{each}" for each in values]
    elif field in ("name", "region"):
        values = [each or tr("without a name") for each in values]
    elif field == "kernel_type":
        values = [change.a.value, change.b.value]
    return (f"change.{field}", *values)


def _scopes(difference: Difference) -> Listing:
    """Those that hold other nodes come first, since they change the number of launches."""
    changes = sorted(difference.scopes, key=lambda each: each.aspect in ("end", "order"))
    rows = [
        (
            say((f"aspect.{change.aspect}",)),
            describe_scopes(difference.a, change.a, change),
            describe_scopes(difference.b, change.b, change),
        )
        for change in changes
    ]
    selections = [f"scope:{change.a[0]}" if change.a else "" for change in changes]
    return Listing(tr("Scopes that differ"), _difference_columns(), rows, selections)


def describe_scopes(side: CheckedRun, places: Sequence[int], change: ScopeChange) -> str:
    if not places:
        return ""
    scopes = [side.scopes[place] for place in places]
    first = scopes[0]
    if len(scopes) == 1:
        parts = [tr("{0}: {1:node/nodes}", _positions(places), len(first.nodes))]
    else:
        sizes = [str(len(scope.nodes)) for scope in scopes]
        total = " + ".join(sizes) if len(sizes) <= LISTED else f"{sum(map(int, sizes)):,}"
        parts = [tr("{0}: {1} nodes", _positions(places), total)]
    if len(scopes) == 1 and not first.is_fused:
        parts.append(tr("not fused"))
    if change.aspect == "launch" and first.replayed and first.replayed.launch:
        parts.append(f"{first.replayed.launch.type.value}×{first.replayed.launch.blocks}")
    if change.aspect == "end" or (len(scopes) > 1 and first.trigger is not None):
        parts.append(_describe_break(side.run.graph, first.reason, first.trigger))
    return ", ".join(parts)


def _positions(places: Sequence[int]) -> str:
    if places[1:] and places[-1] - places[0] == len(places) - 1:
        return f"S{places[0]}–S{places[-1]}"
    return few([f"S{place}" for place in places])


def _describe_break(graph: Graph, reason: str, trigger: int | None) -> str:
    return reason if trigger is None else tr("{0} at {1}", reason, node_name(graph, trigger))
