"""Whether fusion made something faster, by the thresholds of upstream's own analysis."""

from collections.abc import Sequence
from enum import Enum
from functools import cached_property
from statistics import median

LEAST_REPLAYS = 3
LEAST_GAIN_US = 1.0
LEAST_SHARE = 0.03


class TimeVerdict(str, Enum):
    BENEFICIAL = "beneficial"
    NEUTRAL = "neutral"
    REGRESSED = "regressed"
    INSUFFICIENT_EVIDENCE = "insufficient_evidence"


class Sample:
    """One measured time in each replay. Its figures are microseconds.

    >>> sample = Sample([10_000, 12_000, 30_000])
    >>> sample.median, sample.spread
    (12.0, 2.0)
    """

    def __init__(self, nanoseconds: Sequence[int]) -> None:
        self.nanoseconds = nanoseconds

    def __repr__(self) -> str:
        return f"<Sample: {self.median} ± {self.spread} µs in {len(self.nanoseconds)} replays>"

    @property
    def values(self) -> list[float]:
        return [each / 1000 for each in self.nanoseconds]

    @cached_property
    def median(self) -> float:
        return median(self.nanoseconds) / 1000

    @cached_property
    def spread(self) -> float:
        """The median absolute deviation."""
        middle = median(self.nanoseconds)
        return median([abs(each - middle) for each in self.nanoseconds]) / 1000


def judge(on: Sample | None, off: Sample | None) -> TimeVerdict:
    """A difference within the noise is a tie.

    >>> off = Sample([100_000] * 3)
    >>> [judge(Sample([on] * 3), off).value for on in (96_000, 98_000, 104_000)]
    ['beneficial', 'neutral', 'regressed']
    """
    if on is None or off is None or min(len(on.nanoseconds), len(off.nanoseconds)) < LEAST_REPLAYS:
        return TimeVerdict.INSUFFICIENT_EVIDENCE
    gain = off.median - on.median
    noise = [2 * side.spread / side.median for side in (on, off) if side.median]
    if abs(gain) < max(LEAST_GAIN_US, off.median * max([LEAST_SHARE, *noise])):
        return TimeVerdict.NEUTRAL
    return TimeVerdict.BENEFICIAL if gain > 0 else TimeVerdict.REGRESSED
