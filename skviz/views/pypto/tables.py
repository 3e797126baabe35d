"""The dock's tables."""

from collections.abc import Sequence
from typing import Any

from skviz.pypto.cost_model.overview import Overview
from skviz.pypto.cost_model.timeline import Timeline
from skviz.pypto.model.graph import Fault
from skviz.pypto.model.placement import fullest
from skviz.pypto.reports.frames import OP_COLUMNS, op_rows
from skviz.pypto.reports.wording import fault_phrase, lane_name, memory_use, say
from skviz.pypto.symbols.kernel import Buffer, Symbol, Using
from skviz.text import msg, tr
from skviz.views.pypto.catalogue import Catalogue
from skviz.views.pypto.names import Names
from skviz.views.scene import NODE
from skviz.views.tables import Table, linked_table

LEAF_COLUMNS = {
    "leaf": msg("Leaf"),
    "core": msg("Core"),
    "ops": msg("Ops"),
    "problem": msg("Problem"),
    "cycles": msg("Estimated cycles"),
    "calls": msg("Calls"),
    "work": msg("Work"),
    "busiest": msg("Busiest pipe"),
    "busy": msg("Busy %"),
    "fullest": msg("Fullest memory"),
    "hash": msg("Hash"),
    "full_name": msg("Full name"),
}
NAME_COLUMNS = {
    "name": msg("Name"),
    "kind": msg("Kind"),
    "number": msg("Number"),
    "first_op": msg("First op"),
    "reused_by": msg("Reused by"),
    "tiles": msg("Tiles"),
    "declaration": msg("Declaration"),
}
_KINDS = {Symbol: msg("tile tensor"), Buffer: msg("buffer"), Using: msg("using")}


def leaves_table(catalogue: Catalogue, leaves: Sequence[Overview]) -> Table:
    table = linked_table(LEAF_COLUMNS, (_leaf_row(catalogue, leaf) for leaf in leaves))
    empty = [] if any(map(_problem, leaves)) else ["problem"]
    return table.without(
        *empty, *(key for key in ("calls", "work") if table.frame[key].isna().all())
    )


def ops_table(timeline: Timeline) -> Table:
    rows = zip(op_rows(timeline), timeline.graph.ops, strict=True)
    return linked_table(OP_COLUMNS, ([*cells, {"node": op.id}] for cells, op in rows))


def names_table(names: Names) -> Table:
    rows = []
    for text, name in names.by_name.items():
        ops = list(name.ops)
        first = ops[0] if ops else None
        number = tr("exact") if name.exact else tr("may differ")
        listed = [", ".join(map(str, magics)) for magics in (ops[1:], name.tensors)]
        marks = [f"{NODE}tile{magic}" for magic in name.tensors]
        link = {"select": name.selection, "marks": marks}
        rows.append(
            [text, tr(_KINDS[type(name.thing)]), number, first, *listed, name.declaration, link]
        )
    return linked_table(NAME_COLUMNS, rows)


def link_to(leaf: Overview) -> dict[str, Any]:
    return {"set": {"function": leaf.function.name}, "select": "leaf", "step": -1}


def _leaf_row(catalogue: Catalogue, leaf: Overview) -> list[Any]:
    graph = None if isinstance(leaf.outcome, Fault) else leaf.outcome.graph
    size = [graph.core, len(graph.ops)] if graph else [None, None]
    busiest = leaf.busiest
    busy = [lane_name(busiest[0]), round(100 * busiest[1])] if busiest else [None, None]
    placement = fullest(leaf.memories)
    memory = memory_use(placement) if placement else ""
    name, calls = leaf.function.name, catalogue.calls.get(leaf.function.hash)
    return [
        catalogue.titles[name],
        *size,
        _problem(leaf),
        leaf.cycles,
        calls and calls.total,
        catalogue.work(leaf),
        *busy,
        memory,
        leaf.function.hash,
        name,
        link_to(leaf),
    ]


def _problem(leaf: Overview) -> str:
    brief = {tr("does not fit"): leaf.overflows, tr("deadlock"): leaf.deadlock}
    problems = [text for text, applies in brief.items() if applies]
    if leaf.fault:
        problems.append(say(fault_phrase(leaf.fault)))
    return "; ".join(problems)
