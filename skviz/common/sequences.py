"""What two orders of the same things have in common."""

from bisect import bisect_left
from collections.abc import Sequence


def longest_rise(values: Sequence[float]) -> list[int]:
    """The places of a longest subsequence in which each value is greater than the last.

    >>> longest_rise([1, 9, 2, 2, 3])
    [0, 3, 4]
    """
    ends: list[int] = []  # by length, the last place of the best rise
    previous: list[int | None] = []
    for place, value in enumerate(values):
        length = bisect_left(ends, value, key=values.__getitem__)
        previous.append(ends[length - 1] if length else None)
        ends[length : length + 1] = [place]
    rise = []
    link = ends[-1] if ends else None
    while link is not None:
        rise.append(link)
        link = previous[link]
    return rise[::-1]
