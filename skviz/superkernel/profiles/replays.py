"""Finding the replays of a graph in a profile, whose rows do not number them.

On one stream, a *pass* ends where the task id fails to rise. A replay is one whole pass of each of
the graph's streams.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, pairwise, repeat

import numpy as np

from skviz.superkernel.profiles.rows import Integers, Label, Role, Rows

CLOCK_SLACK_NANOSECONDS = 2_000


@dataclass(frozen=True, eq=False)
class Pattern:
    """The tasks that a stream runs in each of some passes."""

    stream: int
    rows: Integers
    """A line of row numbers for each pass."""
    other_passes: Sequence[Integers]
    """Those of its stream that have other tasks, or only a part of these."""
    places: Sequence[int]
    """Which of a line's rows are kernels or super kernels."""
    labels: Sequence[Label]
    """Parallel to `places`."""


def patterns_of(rows: Rows, stream: int, numbers: Integers, least_passes: int) -> list[Pattern]:
    """Of the rows with these `numbers`. A pass that is a part of another makes no pattern."""
    tasks = rows.column("task")[numbers].astype(np.int64)
    keys = tasks * len(rows.labels) + rows.column("label")[numbers]
    starts = np.flatnonzero(np.diff(tasks) <= 0) + 1
    passes: dict[bytes, list[Integers]] = defaultdict(list)
    for start, stop in pairwise([0, *starts.tolist(), len(numbers)]):
        passes[keys[start:stop].tobytes()].append(numbers[start:stop])

    patterns: list[Pattern] = []
    longer: list[set[int]] = []
    for key in sorted(passes, key=len, reverse=True):
        members = set(np.frombuffer(key, np.int64).tolist())
        if len(passes[key]) >= least_passes and not any(members < each for each in longer):
            longer.append(members)
            others = [line for other, lines in passes.items() if other != key for line in lines]
            patterns.append(pattern_of(rows, stream, np.array(passes[key]), others))
    return patterns


def pattern_of(rows: Rows, stream: int, lines: Integers, others: Sequence[Integers]) -> Pattern:
    labels = [rows.labels[label] for label in rows.column("label")[lines[0]].tolist()]
    places = [place for place, label in enumerate(labels) if label.role is not Role.OTHER]
    return Pattern(stream, lines, others, places, [labels[place] for place in places])


def whole_replays(rows: Rows, patterns: Sequence[Pattern]) -> list[Integers]:
    """For each pattern, its line of rows in each replay that the profile has whole."""
    if len(patterns) == 1:
        return [patterns[0].rows]
    starts, ends = rows.column("start"), rows.ends
    passes: list[tuple[int, int, int, int]] = []
    for owner, pattern in enumerate(patterns):
        begun, ended = starts[pattern.rows[:, 0]].tolist(), ends[pattern.rows[:, -1]].tolist()
        passes += zip(begun, ended, repeat(owner), count())
        passes += [(starts[each[0]], ends[each[-1]], owner, -1) for each in pattern.other_passes]
    table = np.array(sorted(passes), np.int64)
    firsts = _first_passes(table, len(patterns))
    chosen = table[firsts[:, None] + np.arange(len(patterns))]
    lines = np.take_along_axis(chosen[:, :, 3], np.argsort(chosen[:, :, 2]), axis=1)
    return [pattern.rows[lines[:, owner]] for owner, pattern in enumerate(patterns)]


def _first_passes(table: Integers, streams: int) -> Integers:
    """Where each replay begins, in a table of passes by start: start, end, stream and line.

    Counting passes would go wrong if the profile begins inside a replay. So any stretch with one
    whole pass of each stream may be a replay, and those with the longest pauses around them are.
    """
    starts, ends, owners, lines = table.T
    ended = np.maximum.accumulate(ends)
    endless = np.iinfo(np.int64).max
    pauses = [endless, *(starts[1:] - ended[:-1]).tolist(), endless]
    latest: dict[int, int] = {}
    earliest = 0
    stretches = []
    for place, (owner, line) in enumerate(zip(owners.tolist(), lines.tolist(), strict=True)):
        earliest = place + 1 if line < 0 else max(earliest, latest.get(owner, -1) + 1)
        latest[owner] = place
        first = place + 1 - streams
        if first >= earliest:
            stretches.append((min(pauses[first], pauses[place + 1]), first))
    is_taken = [False] * len(table)
    firsts = []
    for pause, first in sorted(stretches, reverse=True):
        if pause > -CLOCK_SLACK_NANOSECONDS and not any(is_taken[first : first + streams]):
            is_taken[first : first + streams] = [True] * streams
            firsts.append(first)
    return np.array(sorted(firsts), np.int64)
