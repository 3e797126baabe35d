"""The dock's tables."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from skviz.pypto.graph import Fault
from skviz.pypto.overview import Overview
from skviz.pypto.placement import fullest
from skviz.pypto.sentences import fault_phrase, lane_name, memory_phrase, say, short_name
from skviz.pypto.tables import OP_HEADINGS, op_rows
from skviz.pypto.timeline import Timeline
from skviz.views.base import LINK_COLUMN
from skviz.views.pypto.names import Names

if TYPE_CHECKING:
    import pandas as pd

LEAF_COLUMNS = (
    *(
        "Leaf",
        "Core",
        "Ops",
        "Problem",
        "Estimated cycles",
        "Busiest pipe",
        "Busy %",
        "Fullest memory",
    ),
    *("Hash", "Full name"),
)
NAME_COLUMNS = ("Name", "Kind", "Number", "First op", "Reused by", "Tiles", "Declaration")


def leaves_table(leaves: Sequence[Overview]) -> "pd.DataFrame":
    links = [
        {"set": {"function": leaf.function.name}, "select": "leaf", "step": -1} for leaf in leaves
    ]
    frame = _frame(LEAF_COLUMNS, [_leaf_row(leaf) for leaf in leaves], links)
    return frame if any(map(_problem, leaves)) else frame.drop(columns="Problem")


def ops_table(timeline: Timeline) -> "pd.DataFrame":
    return _frame(OP_HEADINGS, op_rows(timeline), [{"node": op.id} for op in timeline.graph.ops])


def names_table(names: Names) -> "pd.DataFrame":
    rows = []
    for text, name in names.by_name.items():
        ops = list(name.ops)
        first = ops[0] if ops else None
        number = "exact" if name.exact else "may differ"
        listed = [", ".join(map(str, magics)) for magics in (ops[1:], name.tensors)]
        rows.append([text, name.kind, number, first, *listed, name.declaration])
    links = [{"select": name.selection} for name in names.by_name.values()]
    return _frame(NAME_COLUMNS, rows, links)


def _leaf_row(leaf: Overview) -> list[Any]:
    graph = None if isinstance(leaf.outcome, Fault) else leaf.outcome.graph
    size = [graph.core, len(graph.ops)] if graph else [None, None]
    busiest = leaf.busiest
    busy = [lane_name(busiest[0]), round(100 * busiest[1])] if busiest else [None, None]
    placement = fullest(leaf.memories)
    memory = say(memory_phrase(placement)) if placement else ""
    name = leaf.function.name
    return [
        short_name(name),
        *size,
        _problem(leaf),
        leaf.cycles,
        *busy,
        memory,
        leaf.function.hash,
        name,
    ]


def _problem(leaf: Overview) -> str:
    if leaf.fault:
        return say(fault_phrase(leaf.fault))
    return "deadlock" if leaf.deadlock else ""


def _frame(
    columns: Sequence[str], rows: Sequence[Sequence[Any]], links: list[Any]
) -> "pd.DataFrame":
    import pandas as pd

    frame = pd.DataFrame(rows, columns=list(columns)).convert_dtypes()
    frame[LINK_COLUMN] = links
    return frame
