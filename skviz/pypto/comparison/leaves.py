"""Two programs, or one under two settings, leaf by leaf."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from skviz.common.engine import Comparison, Listing, counted
from skviz.common.options import Settings
from skviz.pypto.comparison.pairing import Pair, pair_leaves
from skviz.pypto.cost_model.overview import Overview, overviews
from skviz.pypto.model.graph import Fault
from skviz.pypto.model.program import Program
from skviz.pypto.model.titles import leaf_titles
from skviz.pypto.reports.wording import kib
from skviz.pypto.tasks.calls import Calls, calls_in
from skviz.text import tr


class _Side(NamedTuple):
    calls: dict[str, Calls]
    titles: dict[str, str]

    def calls_of(self, leaf: Overview | None) -> Calls | None:
        return self.calls.get(leaf.function.hash) if leaf else None

    def work_of(self, leaf: Overview | None) -> int | None:
        calls = self.calls_of(leaf)
        if leaf is None or leaf.cycles is None or calls is None or calls.total is None:
            return None
        return calls.total * leaf.cycles


def compare_leaves(
    before: Program, before_settings: Settings, after: Program, after_settings: Settings
) -> Comparison:
    """Estimated cycles, calls and the use of each on-chip memory, for each pair of leaves."""
    pairs = _chosen_pairs(before, before_settings, after, after_settings)
    a, b = (_Side(calls_in(each), leaf_titles(each.leaves)) for each in (before, after))
    differs = any(_differ(a, b, old, new) for old, new in pairs)
    leaves = [
        {"before": _figures(a, old), "after": _figures(b, new), "cycles_change": _change(old, new)}
        for old, new in pairs
    ]
    summary = list(_summary(a, b, pairs)) if differs else []
    return Comparison(differs, {"leaves": leaves}, summary, [_listing(a, b, pairs)])


def _chosen_pairs(
    before: Program, before_settings: Settings, after: Program, after_settings: Settings
) -> list[Pair]:
    """All pairs or, if the first side names a function, that one and its counterpart."""
    name, other_name = before_settings.get("function"), after_settings.get("function")
    if name and any(function.name == other_name for function in after.functions):
        chosen = overviews(before, before_settings, name)
        return pair_leaves(chosen, overviews(after, after_settings, other_name))
    pairs = pair_leaves(overviews(before, before_settings), overviews(after, after_settings))
    if not name:
        return pairs
    wanted = before.function(name)
    return [(old, new) for old, new in pairs if old and old.function is wanted]


def _differ(a: _Side, b: _Side, old: Overview | None, new: Overview | None) -> bool:
    if old is None or new is None:
        return True
    calls, other = a.calls_of(old), b.calls_of(new)
    calls_differ = bool(calls and other and calls.total != other.total)
    return calls_differ or (old.cycles, _memory(old)) != (new.cycles, _memory(new))


def _summary(a: _Side, b: _Side, pairs: list[Pair]) -> Iterator[str]:
    matched = [(old, new) for old, new in pairs if old and new]
    changes = [_change(old, new) or 0 for old, new in matched]
    yield tr(
        "{0:leaf/leaves} matched. One call in B is shorter for {1:count} and longer for "
        "{2:count}; {3:count} with other memory use.",
        len(matched),
        sum(change < 0 for change in changes),
        sum(change > 0 for change in changes),
        sum(_memory(old) != _memory(new) for old, new in matched),
    )
    gone, added = sum(new is None for _, new in pairs), sum(old is None for old, _ in pairs)
    if gone or added:
        yield tr(
            "{0:leaf/leaves} only in the first program, {1:count} only in the second.", gone, added
        )
    yield tr(
        "A leaf's cycles are the estimate of PyPTO 0.2.0's cost model for one call. A shorter leaf "
        "is often called more, and then makes a slower kernel."
    )


def _change(old: Overview | None, new: Overview | None) -> int | None:
    if not old or not new or old.cycles is None or new.cycles is None:
        return None
    return new.cycles - old.cycles


def _memory(leaf: Overview) -> dict[str, int]:
    return {placement.memory.name: placement.used for placement in leaf.memories}


def _figures(side: _Side, leaf: Overview | None) -> dict[str, Any] | None:
    if leaf is None:
        return None
    calls = side.calls_of(leaf)
    return {
        "name": leaf.function.name,
        "error": leaf.fault.code if leaf.fault else None,
        "ops": None if isinstance(leaf.outcome, Fault) else len(leaf.outcome.graph.ops),
        "deadlock": leaf.deadlock,
        "cycles": leaf.cycles,
        "calls": calls and calls.total,
        "calls_per_iteration": calls and calls.per_iteration,
        "work": side.work_of(leaf),
        "memory_bytes": _memory(leaf),
    }


def _listing(a: _Side, b: _Side, pairs: list[Pair]) -> Listing:
    columns = {
        "leaf": tr("Leaf"),
        "cycles_a": tr("Cycles A"),
        "cycles_b": tr("Cycles B"),
        "calls_a": tr("Calls A"),
        "calls_b": tr("Calls B"),
        "work_a": tr("Work A"),
        "work_b": tr("Work B"),
        "memory": tr("Memory"),
    }
    rows = [
        {
            "leaf": " → ".join(_titles((a, old), (b, new))),
            "cycles_a": _cycles(old),
            "cycles_b": _cycles(new),
            "calls_a": _calls(a.calls_of(old)),
            "calls_b": _calls(b.calls_of(new)),
            "work_a": counted(a.work_of(old)),
            "work_b": counted(b.work_of(new)),
            "memory": _memory_change(old, new),
        }
        for old, new in pairs
    ]
    known = {
        key: text for key, text in columns.items() if any(row[key] is not None for row in rows)
    }
    return Listing(tr("Leaves"), known, [[row[key] for key in known] for row in rows])


def _titles(*leaves: tuple[_Side, Overview | None]) -> list[str]:
    names = ((side, leaf.function.name) for side, leaf in leaves if leaf)
    return list(dict.fromkeys(side.titles.get(name, name) for side, name in names))


def _calls(calls: Calls | None) -> object:
    if calls and calls.total is None:
        return tr("{0:count} an iteration", calls.per_iteration)
    return calls and counted(calls.total)


def _cycles(leaf: Overview | None) -> object:
    if leaf and leaf.cycles is None:
        return leaf.fault.code if leaf.fault else tr("deadlock")
    return leaf and counted(leaf.cycles)


def _memory_change(old: Overview | None, new: Overview | None) -> str | None:
    if not old or not new:
        return None
    before, after = _memory(old), _memory(new)
    changes = [
        f"{name} {kib(before.get(name, 0))} → {kib(after.get(name, 0))} KiB"
        for name in before | after
        if before.get(name) != after.get(name)
    ]
    return ", ".join(changes) or tr("same")
