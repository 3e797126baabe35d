"""The rules that the sorts record in a trace, and the facts that go with each.

A trace has the phase `traversal`, with one step for each node emitted. If the delay pass moves
anything, `delay` follows with its decisions, and `order` with one step for each node of the
final order. The last step is the result. Its one track, `frontier`, holds `Waiting` values.
"""

from collections.abc import Sequence
from typing import NamedTuple

FRONTIER = "frontier"
TRAVERSAL, DELAY, ORDER = "traversal", "delay", "order"

# Forward picks, with `Pick`.
QUEUE_FRONT = "QUEUE_FRONT"
STACK_TOP = "STACK_TOP"
LOWEST_PRIORITY_KEY = "LOWEST_PRIORITY_KEY"
NEXT_START = "NEXT_START"

# Backward picks, with `Visit`.
PRODUCERS_DONE = "PRODUCERS_DONE"
MET_WHILE_OPEN = "MET_WHILE_OPEN"

# The delay pass: a move with `Move`, and the reasons for which a group stays, with its size.
MOVED = "MOVED"
PINNED = "PINNED"
NOT_ONE_SLOT = "NOT_ONE_SLOT"
NO_GAP = "NO_GAP"

# Without facts.
RUNS = "RUNS"
SORTED = "SORTED"
STUCK = "STUCK"

RULES = (
    *(QUEUE_FRONT, STACK_TOP, LOWEST_PRIORITY_KEY, NEXT_START, PRODUCERS_DONE, MET_WHILE_OPEN),
    *(MOVED, PINNED, NOT_ONE_SLOT, NO_GAP, RUNS, SORTED, STUCK),
)


class Waiting(NamedTuple):
    """A node in the frontier: one that is ready or, walking backwards, whose visit is open."""

    key: int
    """The smallest goes next."""
    since: int | None
    """The step that released it, or just before which its visit began. None for a start node."""


class Pick(NamedTuple):
    released_by: int | None
    rival: int | None
    """The node that would have gone next without this one."""
    released: Sequence[int]


class Visit(NamedTuple):
    consumer: int | None
    """The node whose visit led here. None for a root."""
    rival: int | None
    """The producer that the consumer turns to next."""


class Move(NamedTuple):
    target: int
    """The node before which the group goes."""
    distance: int
    guests: int
    pins: bool
