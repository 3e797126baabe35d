"""Which leaf of one program stands for which of another."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable

from skviz.pypto.cost_model.overview import Overview
from skviz.pypto.model.graph import Fault
from skviz.pypto.model.titles import source_lines

Pair = tuple[Overview | None, Overview | None]


def pair_leaves(before: list[Overview], after: list[Overview]) -> list[Pair]:
    """By loop body, core type and source lines, since a leaf's number changes with the tiling.

    Names decide only between equals, and for leaves without source lines.
    """
    if len(before) == len(after) == 1:
        return [(before[0], after[0])]
    partners: dict[int, int] = {}
    keys: list[Callable[[Overview], Hashable]] = [
        lambda leaf: (_place(leaf), source_lines(leaf.function), leaf.function.name),
        lambda leaf: (_place(leaf), source_lines(leaf.function) or _without_ids(leaf)),
    ]
    for key in keys:
        _pair_equals(before, after, partners, key)
    _pair_overlapping(before, after, partners)
    # An edit above the kernel shifts all its lines.
    _pair_equals(before, after, partners, lambda leaf: (_place(leaf), _spacing(leaf)))
    _pair_equals(before, after, partners, lambda leaf: (_place(leaf), _without_ids(leaf)))
    taken = set(partners.values())
    pairs: list[Pair] = [
        (leaf, after[partners[index]] if index in partners else None)
        for index, leaf in enumerate(before)
    ]
    return pairs + [(None, leaf) for index, leaf in enumerate(after) if index not in taken]


def _pair_equals(
    before: list[Overview],
    after: list[Overview],
    partners: dict[int, int],
    key: Callable[[Overview], Hashable],
) -> None:
    taken = set(partners.values())
    free: dict[Hashable, deque[int]] = defaultdict(deque)
    for index, leaf in enumerate(after):
        if index not in taken:
            free[key(leaf)].append(index)
    for index, leaf in enumerate(before):
        if index not in partners and (candidates := free[key(leaf)]):
            partners[index] = candidates.popleft()


def _pair_overlapping(
    before: list[Overview], after: list[Overview], partners: dict[int, int]
) -> None:
    """A tiling may move a few ops to another leaf. The pairs that share most lines go first."""
    taken = set(partners.values())
    free = defaultdict(list)
    for index, leaf in enumerate(after):
        if index not in taken:
            free[_place(leaf)].append((index, source_lines(leaf.function)))
    candidates = []
    for index, leaf in enumerate(before):
        lines = frozenset() if index in partners else source_lines(leaf.function)
        for other, others in free[_place(leaf)]:
            if lines & others:
                candidates.append((-len(lines & others) / len(lines | others), index, other))
    for _, index, other in sorted(candidates):
        if index not in partners and other not in taken:
            partners[index] = other
            taken.add(other)


def _without_ids(leaf: Overview) -> str:
    return re.sub(r"(_\d+)+(?=_|$)", "", leaf.function.name)


def _place(leaf: Overview) -> tuple[str, str]:
    """Its root, which begins its name, and its core type."""
    core = "" if isinstance(leaf.outcome, Fault) else leaf.outcome.graph.core
    return _without_ids(leaf).rpartition("leaf")[0], core


def _spacing(leaf: Overview) -> Hashable:
    numbers = sorted(number for _, number in source_lines(leaf.function))
    return tuple(number - numbers[0] for number in numbers) or _without_ids(leaf)
