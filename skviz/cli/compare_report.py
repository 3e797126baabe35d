"""What `skviz compare` prints: two runs side by side, or many in groups."""

from collections.abc import Mapping, Sequence
from typing import Any

from skviz.cli import output
from skviz.common.engine import Comparison, Listing
from skviz.compare_many.groups import GraphGroups, Group, Grouping
from skviz.compare_many.ranks import order_remark
from skviz.discovery import Entry
from skviz.text import tr

LISTED_ROWS = 20
LISTED_ROWS_OF_A_GROUP = 6
NAMES_IN_A_LINE = 4


def print_pair(heading: Sequence[str], comparison: Comparison) -> None:
    output.print_lines(*filter(None, heading), "")
    _print_comparison(comparison, LISTED_ROWS)


def print_groups(
    result: Grouping,
    entries: Sequence[Entry[Any]],
    names: Sequence[str],
    left_out: Mapping[str, str],
) -> None:
    output.print_lines(result.headline(len(left_out)))
    for graph in result.graphs:
        for number, group in enumerate(graph.groups, start=1):
            title = _group_title(graph.name, number)
            output.print_lines(
                "", tr("== {0}: {1} of {2} ==", title, len(group.members), graph.size)
            )
            _print_group(group, names, _order(graph, group, entries))
    print_left_out(left_out)


def print_ranking(ranking: Comparison, left_out: Mapping[str, str]) -> None:
    _print_comparison(ranking, max((len(each.rows) for each in ranking.listings), default=0))
    print_left_out(left_out)


def print_left_out(left_out: Mapping[str, str]) -> None:
    if left_out:
        output.print_lines("", tr("== Not compared =="))
        output.print_lines(*(f"  {name}: {why}" for name, why in left_out.items()))


def groups_json(
    result: Grouping,
    entries: Sequence[Entry[Any]],
    names: Sequence[str],
    left_out: Mapping[str, str],
) -> dict[str, Any]:
    groups = [
        {
            "graph": graph.name or None,
            "members": [names[member] for member in group.members],
            "compiled_at": entries[group.members[0]].compiled_at() or None,
            "comparison": group.comparison.data if group.comparison else None,
            "skipped": {names[member]: lines for member, lines in group.remarks.items()},
        }
        for graph in result.graphs
        for group in graph.groups
    ]
    return {"differs": result.differs, "groups": groups, "not_compared": left_out_json(left_out)}


def left_out_json(left_out: Mapping[str, str]) -> list[dict[str, str]]:
    return [{"name": name, "error": why} for name, why in left_out.items()]


def _group_title(graph: str, number: int) -> str:
    if number == 1:
        return tr("{0}, group 1", graph) if graph else tr("Group 1")
    if graph:
        return tr("{0}, group {1} (B), against group 1 (A)", graph, number)
    return tr("Group {0} (B), against group 1 (A)", number)


def _order(graph: GraphGroups, group: Group, entries: Sequence[Entry[Any]]) -> str:
    usual = graph.groups[0]
    if group is usual:
        return ""
    return order_remark(entries[usual.members[0]], entries[group.members[0]])


def _print_group(group: Group, names: Sequence[str], order: str) -> None:
    members = [names[member] for member in group.members]
    for start in range(0, len(members), NAMES_IN_A_LINE):
        output.print_lines("  " + ", ".join(members[start : start + NAMES_IN_A_LINE]))
    for member, lines in group.remarks.items():
        output.print_prose("", tr("{0} (A) against {1} (B):", members[0], names[member]), *lines)
    if group.comparison and not group.remarks:
        output.print_lines("", *filter(None, [order]))
        _print_comparison(group.comparison, LISTED_ROWS_OF_A_GROUP)


def _print_comparison(comparison: Comparison, limit: int) -> None:
    output.print_prose(*comparison.summary)
    for listing in comparison.listings:
        if listing.rows:
            _print_listing(listing, limit)


def _print_listing(listing: Listing, limit: int) -> None:
    output.print_lines("", listing.title)
    output.print_table(list(listing.columns.values()), listing.rows[:limit])
    if len(listing.rows) > limit:
        output.print_lines(tr("… and {0:count} more.", len(listing.rows) - limit))
