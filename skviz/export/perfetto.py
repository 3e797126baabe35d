"""A run in the Chrome trace event format, which Perfetto and MindStudio Insight open.

The format knows only microseconds, so one microsecond stands for one unit of the timeline's
axis, and the name of the process, which viewers show above the tracks, says so.
"""

from collections.abc import Iterator
from typing import Any

import msgspec

from skviz.export.extras import Extras
from skviz.text import msg, tr
from skviz.views.base import Timeline
from skviz.views.opened import Opened

PROCESS = 1
"""The format requires a `pid`; this is a constant, not any process's."""

AXES = {
    "positions": msg("Axis: positions, not time"),
    "estimated cycles": msg("Axis: estimated cycles, not time"),  # not a message
    "simulated cycles": msg("Axis: simulated cycles, shown as microseconds"),  # not a message
    "measured ticks": msg("Axis: measured ticks, shown as microseconds"),  # not a message
    "measured microseconds": msg("Measured time"),  # not a message
    "measured nanoseconds": msg(  # not a message
        "Axis: measured nanoseconds, shown as microseconds"
    ),
}

Event = dict[str, Any]


def trace(opened: Opened, _extras: Extras) -> bytes:
    timeline = opened.run.timeline()
    title = " · ".join([tr(AXES[timeline.axis]), opened.entry.short_name, opened.run.basis()])
    about = {"axis": timeline.axis, "basis": opened.run.basis()}
    events = [*_names(timeline, title), *_slices(timeline), *_flows(timeline)]
    return msgspec.json.encode({"traceEvents": events, "otherData": about})


def _event(phase: str, name: str, track: int, **fields: Any) -> Event:
    # Viewers take thread 0 for the idle one, and the process's own number for its main one.
    return {"ph": phase, "name": name, "pid": PROCESS, "tid": PROCESS + 1 + track, **fields}


def _names(timeline: Timeline, title: str) -> Iterator[Event]:
    yield _event("M", "process_name", 0, args={"name": title})
    for track, name in enumerate(timeline.tracks):
        yield _event("M", "thread_name", track, args={"name": name})
        yield _event("M", "thread_sort_index", track, args={"sort_index": track})


def _slices(timeline: Timeline) -> Iterator[Event]:
    # An enclosing slice must come before those inside it.
    for piece in sorted(timeline.slices, key=lambda piece: (piece.start, -piece.duration)):
        yield _event(
            "X",
            piece.name,
            piece.track,
            cat="skviz",
            ts=piece.start,
            dur=piece.duration,
            args=piece.details,
        )


def _flows(timeline: Timeline) -> Iterator[Event]:
    for number, ends in enumerate(timeline.flows, start=1):
        for phase, index in zip("sf", ends, strict=True):
            piece = timeline.slices[index]
            # With "bp": "e" an end binds to the innermost slice around its time, as a start does.
            middle = piece.start + piece.duration / 2
            yield _event(phase, "flow", piece.track, cat="skviz", id=number, ts=middle, bp="e")
