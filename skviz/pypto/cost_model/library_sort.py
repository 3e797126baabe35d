"""libstdc++'s `std::sort`, whose treatment of equal keys decides ties in SortTile.

It is an introsort: quicksort down to short ranges, heap sort where that goes too deep, and
one insertion sort at the end. Only the first two disturb the order of equal keys.
"""

from collections.abc import Callable, Collection
from typing import TypeVar

T = TypeVar("T")
Keyed = tuple[int, T]

SHORT_RANGE = 16


def library_sort(items: Collection[T], key: Callable[[T], int]) -> list[T]:
    """Sort by ascending key, leaving equal keys where `std::sort` leaves them.

    >>> library_sort(range(17), key=lambda item: 0)
    [8, 16, 15, 14, 13, 12, 11, 10, 9, 0, 7, 6, 5, 4, 3, 2, 1]
    """
    if len(items) <= SHORT_RANGE:
        return sorted(items, key=key)
    entries = [(key(item), item) for item in items]
    ranges = [(0, len(entries), 2 * (len(entries).bit_length() - 1))]
    while ranges:
        low, high, budget = ranges.pop()
        if high - low <= SHORT_RANGE:
            continue
        if budget == 0:
            entries[low:high] = _heap_sort(entries[low:high])
        else:
            cut = _partition(entries, low, high)
            ranges += [(low, cut, budget - 1), (cut, high, budget - 1)]
    entries.sort(key=lambda entry: entry[0])
    return [item for _, item in entries]


def _partition(entries: list[Keyed[T]], low: int, high: int) -> int:
    median = _median(entries, low + 1, low + (high - low) // 2, high - 1)
    entries[low], entries[median] = entries[median], entries[low]
    pivot = entries[low][0]
    left, right = low + 1, high - 1
    while True:
        while entries[left][0] < pivot:
            left += 1
        while entries[right][0] > pivot:
            right -= 1
        if left >= right:
            return left
        entries[left], entries[right] = entries[right], entries[left]
        left, right = left + 1, right - 1


def _median(entries: list[Keyed[T]], first: int, middle: int, last: int) -> int:
    x, y, z = entries[first][0], entries[middle][0], entries[last][0]
    if x < y:
        if y < z:
            return middle
        return last if x < z else first
    if x < z:
        return first
    return last if y < z else middle


def _heap_sort(heap: list[Keyed[T]]) -> list[Keyed[T]]:
    for position in reversed(range(len(heap) // 2)):
        _place(heap, heap[position], position, len(heap))
    for last in reversed(range(1, len(heap))):
        taken, heap[last] = heap[last], heap[0]
        _place(heap, taken, 0, last)
    return heap


def _place(heap: list[Keyed[T]], entry: Keyed[T], top: int, size: int) -> None:
    """Sink the hole at `top` to the bottom of the heap, then raise it to where `entry` fits."""
    hole = top
    while (child := 2 * hole + 1) < size:
        if child + 1 < size and heap[child + 1][0] >= heap[child][0]:
            child += 1
        heap[hole] = heap[child]
        hole = child
    while hole > top and heap[parent := (hole - 1) // 2][0] < entry[0]:
        heap[hole] = heap[parent]
        hole = parent
    heap[hole] = entry
