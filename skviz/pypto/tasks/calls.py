"""How often a program calls each leaf."""

from collections import Counter, defaultdict
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from skviz.pypto.model.program import ENTRY_FUNCTION, LOOP_FUNCTION, Function, Program


class Calls(NamedTuple):
    per_iteration: int
    """In one pass through each loop body that calls it."""
    total: int | None
    """None under a loop with a symbolic bound, or with a condition."""


def calls_in(program: Program) -> dict[str, Calls]:
    """By each leaf's hash. The totals are the run's own if there is one."""
    calls = count_calls(program)
    if record := program.run:
        ran: Counter[str] = Counter()
        for kind, count in Counter(record.kind_of).items():
            ran[record.kinds[kind].leaf_hash] += count
        return {leaf: Calls(known.per_iteration, ran[leaf]) for leaf, known in calls.items()}
    return calls


def count_calls(program: Program) -> dict[str, Calls]:
    """As far as `program.json` alone tells, by the hash of each function that is called."""
    callers: dict[str, Counter[str]] = defaultdict(Counter)
    functions = {function.hash: function for function in reversed(program.functions)}
    for function in functions.values():
        for callee in function.callees:
            callers[callee][function.hash] += 1
    try:
        order = list(TopologicalSorter(callers).static_order())
    except CycleError:
        return {}
    totals: dict[str, int | None] = {}
    for each in order:
        if each not in callers:
            totals[each] = 1 if functions[each].function_type == ENTRY_FUNCTION else None
            continue
        parts = [
            (totals[caller], _passes(functions[caller]), count)
            for caller, count in callers[each].items()
        ]
        known = [a * b * count for a, b, count in parts if a is not None and b is not None]
        totals[each] = sum(known) if len(known) == len(parts) else None
    return {each: Calls(found.total(), totals[each]) for each, found in callers.items()}


def _passes(function: Function) -> int | None:
    """How often one call of it goes through its own calls."""
    if function.function_type != LOOP_FUNCTION:
        return 1
    # A loop with several calls takes one of them in each pass, by a condition.
    return function.trips if len(function.callees) == 1 else None
