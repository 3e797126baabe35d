"""What the passes note about their decisions, whether or not a trace is being recorded.

Every node here is an index into `Graph.nodes`.
"""

from enum import Enum
from functools import reduce
from typing import NamedTuple

from msgspec import Struct

from skviz.superkernel.model.cores import NO_CORES, Cores
from skviz.superkernel.model.reasons import DeadlockDetail
from skviz.superkernel.model.scope_nodes import ScopeNodes
from skviz.superkernel.model.shapes import Pin, Shape


class HeapClass(str, Enum):
    """The kinds of work that the custom heap alternates between."""

    CUBE = "CUBE"
    VEC = "VEC"
    MIX = "MIX"
    OTHER = "OTHER"


class StreamState(str, Enum):
    RESTING = "RESTING"
    """At a fusible node, between two scopes."""
    READY = "READY"
    """Its node is a candidate of the heap."""
    SUSPENDED = "SUSPENDED"
    """At a fusible wait whose notify has not been consumed."""
    HELD = "HELD"
    """At an unfusible wait that could not be skipped, for the same cause."""
    STOPPED_UNFUSIBLE = "STOPPED_UNFUSIBLE"
    STOPPED_FLAGS_DIFFER = "STOPPED_FLAGS_DIFFER"
    END_OF_STREAM = "END_OF_STREAM"


class Cursor(Struct, frozen=True, gc=False):
    """Where a stream stands during the initial split."""

    stream: int
    state: StreamState
    node: int | None
    awaits: int | None = None
    """The notify, if the stream is suspended or held."""


class CoreConflict(NamedTuple):
    """A drop or a rise in the widened needs around schedule-mode kernels."""

    sync_nodes: tuple[int, ...]
    """The schedule-mode kernels to blame."""
    need: Cores
    merged: Cores


class ShapeConflict(NamedTuple):
    """A kernel with which a piece would have no launch shape."""

    sync_nodes: tuple[int, ...]
    """The exact kernels of the left piece."""
    before: Shape
    candidate: Shape
    missed: Pin | None
    """None if the candidate meets every pin, and is just too large for the device."""
    pinned_by: int | None


class Branch(Struct, frozen=True, gc=False):
    """A stretch that a walk covered, backwards along one stream from `start` to `end`."""

    start: int
    end: int
    wait: int
    """The wait whose notify `start` is."""
    parent: int | None
    """The branch that met that wait, by its place in the walk."""


class Admission(str, Enum):
    """Why the lock detector let a wait in."""

    BYPASSED = "BYPASSED"
    NOTIFY_ON_OWN_STREAM = "NOTIFY_ON_OWN_STREAM"
    NOTIFY_ORDERED_BEFORE = "NOTIFY_ORDERED_BEFORE"
    WALK_FITS = "WALK_FITS"


class Sibling(NamedTuple):
    scope: ScopeNodes
    shape: Shape


class Crowd(NamedTuple):
    """Other super kernels that wait for the same notify, and do not fit beside this one."""

    wait: int
    siblings: tuple[Sibling, ...]

    @property
    def cores(self) -> Cores:
        """What they hold together."""
        return reduce(Cores.plus, (sibling.shape.cores for sibling in self.siblings), NO_CORES)


class Judgement(Struct, frozen=True):
    """The lock detector's decision on a wait, or on a kernel that it refuses."""

    node: int
    admission: Admission | None
    """None for a refusal."""
    own: Cores
    outside: Cores
    walk: tuple[Branch, ...] = ()
    detail: DeadlockDetail | None = None
    culprit: int | None = None
    """The node whose `need` did not fit, or the wait that has no notify."""
    need: Cores | None = None
    holder: ScopeNodes | None = None
    """The other scope that the culprit is in, if `need` is that scope's."""
    outside_nodes: tuple[int, ...] = ()
    """The nodes whose needs make up `outside`."""
    crowd: Crowd | None = None

    @property
    def path(self) -> list[Branch]:
        """The branches that lead from the wait to the end of the walk."""
        path = []
        place = len(self.walk) - 1 if self.walk else None
        while place is not None:
            path.append(self.walk[place])
            place = self.walk[place].parent
        return path[::-1]


class Slots(Struct, frozen=True, gc=False):
    """What one run of a scope can do in the handshake around the launch."""

    stream: int
    size: int
    has_before: bool
    has_after: bool
    host: int | None
    """The kernel that could be overwritten with the launch."""

    @property
    def needed_as_relay(self) -> int:
        return 2 * self.has_before + 2 * self.has_after

    @property
    def needed_as_entry(self) -> int:
        return self.has_before + 2 * self.has_after

    @property
    def can_relay(self) -> bool:
        return self.size >= self.needed_as_relay

    @property
    def can_enter(self) -> bool:
        return self.size >= self.needed_as_entry


class Handshake(Struct, frozen=True, gc=False):
    """Added synchronisation: one stream writes a value that another waits for."""

    is_arrival: bool
    """If false, it is a release, which the super kernel itself writes."""
    writer: int
    waiter: int
