"""What the compiler was given differently: options, cores and nodes."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from skviz.common.sequences import longest_rise
from skviz.superkernel.comparison.alignment import FACTS, Alignment, facts_of, label_of
from skviz.superkernel.model.compiler_options import DECIDING
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.model.graph import Graph
from skviz.superkernel.model.nodes import NodeType
from skviz.superkernel.runs.checked_run import CheckedRun

ABSENT = "(absent)"
"""The value of an option that only the other compiler has."""


class Change(NamedTuple):
    field: str
    a: Any
    b: Any


class NodeChange(NamedTuple):
    a: int | None
    b: int | None
    """Its index in each graph that has it."""
    changes: Sequence[Change]


def changed_options(a: CheckedRun, b: CheckedRun, alignment: Alignment) -> list[Change]:
    """Those of the replays, and then the others that the dumps record."""
    ours, theirs = msgspec.to_builtins(a.run.options), msgspec.to_builtins(b.run.options)
    changes = [Change(name, ours[name], theirs[name]) for name in ours]
    counterparts = list(alignment.streams.values())
    if counterparts != sorted(counterparts):
        changes.append(Change("stream_order", list(alignment.streams), counterparts))
    return [*(each for each in changes if each.a != each.b), *_changed_records(a.dump, b.dump)]


def _changed_records(a: Dump, b: Dump) -> Iterator[Change]:
    ours, theirs = a.recorded_options, b.recorded_options
    if ours is None or theirs is None:
        return
    for name in {**ours, **theirs}:
        field = DECIDING.get(name)
        is_replayed = field and getattr(a.options, field) != getattr(b.options, field)
        if ours.get(name) != theirs.get(name) and not is_replayed:
            yield Change(name, _value(ours.get(name, ABSENT)), _value(theirs.get(name, ABSENT)))


def _value(text: str) -> object:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        return text


def changed_nodes(a: Graph, b: Graph, alignment: Alignment) -> list[NodeChange]:
    """In A's order, with each node that only B has after the one that it follows there."""
    moved = _out_of_order(alignment)
    placed: list[tuple[int, NodeChange]] = []
    for ours in range(len(a.nodes)):
        theirs = alignment.in_b.get(ours)
        if theirs is None:
            changes = [Change("present", True, False)]
        else:
            changes = list(_changes(a, b, ours, theirs, alignment))
            if ours in moved:
                changes.append(Change("launch_order", ours, theirs))
        if changes:
            placed.append((ours, NodeChange(ours, theirs, changes)))
    before = -1
    for theirs in range(len(b.nodes)):
        before = alignment.in_a.get(theirs, before)
        if theirs not in alignment.in_a:
            placed.append((before, NodeChange(None, theirs, [Change("present", False, True)])))
    return [change for _, change in sorted(placed, key=lambda each: each[0])]


def count_rebuilt(a: Graph, b: Graph, alignment: Alignment) -> int:
    """The kernels of one operator whose whole names differ."""
    kernels = ((a.nodes[i], b.nodes[j]) for i, j in alignment.in_b.items() if a.is_real[i])
    return sum(old.name != new.name and old.short_name == new.short_name for old, new in kernels)


def _changes(a: Graph, b: Graph, ours: int, theirs: int, alignment: Alignment) -> Iterator[Change]:
    old, new = a.nodes[ours], b.nodes[theirs]
    if label_of(old) != label_of(new):
        yield Change("region" if old.marker else "name", label_of(old), label_of(new))
    if facts_of(old) != facts_of(new):
        facts = map(Change, FACTS, facts_of(old), facts_of(new))
        yield from (change for change in facts if change.a != change.b)
    if old.is_event and old.type is not NodeType.NOTIFY:
        notify_a, notify_b = a.events[ours].notify, b.events[theirs].notify
        if notify_a != (None if notify_b is None else alignment.as_a(notify_b)):
            yield Change("notify", a.id_of(notify_a), b.id_of(notify_b))


def _out_of_order(alignment: Alignment) -> set[int]:
    """The fewest nodes of A without which both graphs launch the rest in the same order."""
    nodes = sorted(alignment.in_b)
    in_order = longest_rise([alignment.in_b[node] for node in nodes])
    return set(nodes).difference(nodes[place] for place in in_order)
