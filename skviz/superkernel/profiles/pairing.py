"""Which stream of a profile is which stream of the dump. It refuses rather than guesses."""

from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

import numpy as np

from skviz.errors import InputError
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.profiles.launches import Launch, ordered_pairs
from skviz.superkernel.profiles.replays import CLOCK_SLACK_NANOSECONDS, Pattern, whole_replays
from skviz.superkernel.profiles.rows import Integers, Role, Rows
from skviz.text import tr

MOST_PAIRINGS = 720


class MisfitError(InputError):
    """A graph of the profile is not the dump's. The one that came `closest` is reported."""

    def __init__(self, message: str, closest: int = 0) -> None:
        super().__init__(message)
        self.closest = closest


class Pair(NamedTuple):
    launches: Sequence[Launch]
    pattern: Pattern


def pair_streams(
    dump: Dump, streams: Sequence[Sequence[Launch]], rows: Rows, patterns: Sequence[Pattern]
) -> list[Pair]:
    choices: list[list[Pair]] = []
    for launches in streams:
        # A stream of nothing but collectives has no rows.
        is_unseen = all(launch.is_collective for launch in launches)
        if not is_unseen or any(_fits(launches, pattern) for pattern in patterns):
            choices.append(_choices(dump, launches, rows, patterns, len(choices)))
    pairings = list(islice(_pairings(sorted(choices, key=len)), MOST_PAIRINGS + 1))
    if not (choices and pairings):
        raise MisfitError(tr("it has fewer streams than the dump"), len(dump.nodes))
    if 1 < len(pairings) <= MOST_PAIRINGS:
        ordered = list(ordered_pairs(dump.graph))
        pairings = [each for each in pairings if _keeps_order(each, rows, ordered)] or pairings
    if len(pairings) > 1:
        rivals = max(choices, key=len)
        raise InputError(
            tr(
                "it is ambiguous: its streams {0} all run the operators of the dump's stream {1}, "
                "and neither blocks nor events tell them apart",
                ", ".join(str(pair.pattern.stream) for pair in rivals),
                rivals[0].launches[0].node.stream,
            )
        )
    return pairings[0]


def has_dump_ids(dump: Dump, pair: Pair, rows: Rows) -> bool:
    """Whether each row has its node's stream id, and its position as the task id."""
    nodes = [launch.node for launch in pair.launches]
    tasks = rows.column("task")[_first_rows(pair.pattern)].tolist()
    is_its_stream = dump.stream_ids[nodes[0].stream] in (None, pair.pattern.stream)
    return is_its_stream and tasks == [node.position for node in nodes]


def _first_rows(pattern: Pattern) -> Integers:
    return pattern.rows[0, list(pattern.places)]


def _fits(launches: Sequence[Launch], pattern: Pattern) -> bool:
    is_as_long = len(launches) == len(pattern.labels)
    return is_as_long and all(map(Launch.is_launched_as, launches, pattern.labels))


def _choices(
    dump: Dump, launches: Sequence[Launch], rows: Rows, patterns: Sequence[Pattern], paired: int
) -> list[Pair]:
    placed = [launch for launch in launches if not launch.is_collective]
    pairs = [Pair(launches, each) for each in patterns if _fits(launches, each)]
    pairs = pairs or [Pair(placed, each) for each in patterns if placed and _fits(placed, each)]
    if not pairs:
        raise _difference(launches, patterns, paired * len(dump.nodes))
    misfits = [_other_blocks(pair, rows, (paired + 1) * len(dump.nodes)) for pair in pairs]
    pairs = [pair for pair, misfit in zip(pairs, misfits, strict=True) if misfit is None]
    if not pairs:
        assert misfits[0] is not None
        raise misfits[0]
    # Only a profile with super kernels is of the dump's own process.
    exact = [pair for pair in pairs if has_dump_ids(dump, pair, rows)]
    return exact if exact and rows.has_super_kernels() else pairs


def _other_blocks(pair: Pair, rows: Rows, closest: int) -> MisfitError | None:
    counts = rows.column("blocks")[_first_rows(pair.pattern)].tolist()
    for launch, blocks in zip(pair.launches, counts, strict=True):
        node = launch.node
        if launch.scope is None and blocks > 0 and node.blocks not in (0, blocks):
            message = tr(
                "it runs #{0} {1} on {2:block/blocks}, and the dump on {3}; is it of another "
                "batch size?",
                node.id,
                node.short_name,
                blocks,
                node.blocks,
            )
            return MisfitError(message, closest)
    return None


def _difference(launches: Sequence[Launch], patterns: Sequence[Pattern], base: int) -> MisfitError:
    """Where the stream that agrees longest first differs."""

    def first_odd(pattern: Pattern) -> int:
        pairs = enumerate(zip_longest(launches, pattern.labels))
        return next(at for at, (a, b) in pairs if not (a and b and a.is_launched_as(b)))

    nearest = max(patterns, key=first_odd)
    place, stream = first_odd(nearest), launches[0].node.stream
    ours = launches[place].title if place < len(launches) else tr("nothing")
    label = nearest.labels[place] if place < len(nearest.labels) else None
    message = tr(
        "it is of another model: launch {0} on stream {1} of the dump is {2}, and the closest "
        "stream of the profile has {3} there",
        place + 1,
        stream,
        ours,
        label.name if label else tr("nothing"),
    )
    if label and label.role is Role.SUPER_KERNEL and ours.startswith("sk_"):
        message = tr("{0}; the dump and the profile must come from one process", message)
    return MisfitError(message, base + place)


def _pairings(choices: Sequence[Sequence[Pair]]) -> Iterator[list[Pair]]:
    """Every way to give each stream of the dump a stream of its own."""
    pending: list[list[Pair]] = [[]]
    for _ in range(MOST_PAIRINGS * len(choices) * 10):
        if not pending:
            return
        taken = pending.pop()
        if len(taken) == len(choices):
            yield taken
            continue
        used = {pair.pattern.stream for pair in taken}
        free = (pair for pair in choices[len(taken)] if pair.pattern.stream not in used)
        pending += [[*taken, pair] for pair in free]


def _keeps_order(pairing: Sequence[Pair], rows: Rows, ordered: Sequence[tuple[int, int]]) -> bool:
    """Whether no kernel starts before one has ended that an event makes it wait for."""
    replays = whole_replays(rows, [pair.pattern for pair in pairing])
    numbers = {
        launch.node.id: lines[:, place]
        for pair, lines in zip(pairing, replays, strict=True)
        for launch, place in zip(pair.launches, pair.pattern.places, strict=True)
        if launch.scope is None
    }
    starts, ends = rows.column("start"), rows.ends
    for first, second in ordered:
        if first in numbers and second in numbers:
            overlaps = ends[numbers[first]] - starts[numbers[second]]
            if np.any(overlaps > CLOCK_SLACK_NANOSECONDS):
                return False
    return True
