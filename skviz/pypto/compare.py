"""Two programs, or one under two settings, leaf by leaf."""

import re
from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any

from skviz.common.engine import Comparison, Listing
from skviz.common.options import Settings
from skviz.pypto.cost_model.overview import Overview, overviews
from skviz.pypto.model.graph import Fault
from skviz.pypto.model.naming import short_name
from skviz.pypto.model.program import Program
from skviz.pypto.reports.wording import ONLY_AN_ESTIMATE, kib, what_ifs
from skviz.text import msg, tr

Pair = tuple[Overview | None, Overview | None]

_SAME = msg("No difference in estimated cycles or in memory.")
_CALLS_DIFFER = msg(
    "A leaf with another tile shape does another share of the work, and may be called more or "
    "less often."
)


def compare(
    before: Program, before_settings: Settings, after: Program, after_settings: Settings
) -> Comparison:
    """Estimated cycles and the compiler's use of each on-chip memory, for each pair of leaves."""
    pairs = _chosen_pairs(before, before_settings, after, after_settings)
    matched = [(old, new) for old, new in pairs if old and new]
    changes = [_change(old, new) or 0 for old, new in matched]
    faster, slower = sum(change < 0 for change in changes), sum(change > 0 for change in changes)
    resized = sum(_memory(old) != _memory(new) for old, new in matched)
    gone, added = sum(new is None for _, new in pairs), sum(old is None for old, _ in pairs)
    differs = bool(gone or added or resized) or any(
        old.cycles != new.cycles for old, new in matched
    )

    summary = [
        tr(
            "{0:leaf/leaves} matched: {1:count} faster, {2:count} slower, {3:count} with other "
            "memory use.",
            len(matched),
            faster,
            slower,
            resized,
        )
    ]
    if gone or added:
        summary.append(
            tr(
                "{0:leaf/leaves} only in the first program, {1:count} only in the second.",
                gone,
                added,
            )
        )
    for side, settings in (("A", before_settings), ("B", after_settings)):
        if changed := what_ifs(settings, settings.get("order")):
            summary.append(tr("{0} is a what-if: {1}.", side, ", ".join(changed)))
    summary += [tr(ONLY_AN_ESTIMATE), tr(_CALLS_DIFFER)] if differs else [tr(_SAME)]
    leaves = [
        {"before": _figures(old), "after": _figures(new), "cycles_change": _change(old, new)}
        for old, new in pairs
    ]
    data = {"differs": differs, "leaves": leaves}
    return Comparison(differs, data, summary, [_listing(pairs)])


def pair_leaves(before: list[Overview], after: list[Overview]) -> list[Pair]:
    """Match leaves by name, and the rest by the name without its ids, which shift with any edit."""
    if len(before) == len(after) == 1:
        return [(before[0], after[0])]
    partners: dict[int, int] = {}
    keys: list[Callable[[str], str]] = [str, lambda name: re.sub(r"(_\d+)+(?=_|$)", "", name)]
    for key in keys:
        taken = set(partners.values())
        free: dict[str, deque[int]] = defaultdict(deque)
        for index, leaf in enumerate(after):
            if index not in taken:
                free[key(leaf.function.name)].append(index)
        for index, leaf in enumerate(before):
            if index not in partners and (candidates := free[key(leaf.function.name)]):
                partners[index] = candidates.popleft()
    taken = set(partners.values())
    pairs: list[Pair] = [
        (leaf, after[partners[index]] if index in partners else None)
        for index, leaf in enumerate(before)
    ]
    return pairs + [(None, leaf) for index, leaf in enumerate(after) if index not in taken]


def _chosen_pairs(
    before: Program, before_settings: Settings, after: Program, after_settings: Settings
) -> list[Pair]:
    """All pairs or, if the first side names a function, that one and its counterpart."""
    name, other_name = before_settings.get("function"), after_settings.get("function")
    if name and any(function.name == other_name for function in after.functions):
        chosen = overviews([before.function(name)], before_settings)
        return pair_leaves(chosen, overviews([after.function(str(other_name))], after_settings))
    pairs = pair_leaves(
        overviews(before.select(None), before_settings),
        overviews(after.select(None), after_settings),
    )
    if not name:
        return pairs
    wanted = before.function(name)
    return [(old, new) for old, new in pairs if old and old.function is wanted]


def _change(old: Overview | None, new: Overview | None) -> int | None:
    if not old or not new or old.cycles is None or new.cycles is None:
        return None
    return new.cycles - old.cycles


def _memory(leaf: Overview) -> dict[str, int]:
    return {placement.memory.name: placement.used for placement in leaf.memories}


def _figures(leaf: Overview | None) -> dict[str, Any] | None:
    if leaf is None:
        return None
    return {
        "name": leaf.function.name,
        "error": leaf.fault.code if leaf.fault else None,
        "ops": None if isinstance(leaf.outcome, Fault) else len(leaf.outcome.graph.ops),
        "deadlock": leaf.deadlock,
        "cycles": leaf.cycles,
        "memory_bytes": _memory(leaf),
    }


def _listing(pairs: list[Pair]) -> Listing:
    columns = {
        "leaf": tr("Leaf"),
        "cycles_a": tr("Cycles A"),
        "cycles_b": tr("Cycles B"),
        "change": tr("Change"),
        "memory": tr("Memory"),
    }
    return Listing(tr("Leaves"), columns, [_row(old, new) for old, new in pairs])


def _row(old: Overview | None, new: Overview | None) -> list[object]:
    names = dict.fromkeys(short_name(leaf.function.name) for leaf in (old, new) if leaf)
    change = _change(old, new)
    share = f"{change / old.cycles:+.1%}" if change and old and old.cycles else None
    return [" → ".join(names), _cycles(old), _cycles(new), share, _memory_change(old, new)]


def _cycles(leaf: Overview | None) -> object:
    if leaf and leaf.cycles is None:
        return leaf.fault.code if leaf.fault else tr("deadlock")
    return leaf and leaf.cycles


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
