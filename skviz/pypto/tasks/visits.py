"""The cycles at which the simulator looks at its schedulers because something happens in a core.

It visits only some cycles, and its results depend on which. Most visits change nothing, so the
replay skips them, and looks here for the few that matter.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

NEVER = 2**63


class Visits:
    """A set of cycles that is sorted only when it is asked something."""

    def __init__(self) -> None:
        self._cycles: list[int] = []
        self._is_sorted = True

    def add(self, cycles: Iterable[int]) -> None:
        self._cycles += cycles
        self._is_sorted = False

    def first_from(self, cycle: int) -> int:
        cycles = self._sorted()
        place = bisect_left(cycles, cycle)
        return cycles[place] if place < len(cycles) else NEVER

    def last_before(self, cycle: int) -> int:
        cycles = self._sorted()
        place = bisect_left(cycles, cycle)
        return cycles[place - 1] if place else 0

    def forget_until(self, cycle: int) -> None:
        cycles = self._sorted()
        del cycles[: bisect_right(cycles, cycle)]

    def _sorted(self) -> list[int]:
        if not self._is_sorted:
            self._cycles.sort()
            self._is_sorted = True
        return self._cycles
