"""What a device did with the model, joined to its nodes. Sessions store these types.

Nodes are ids. Times are nanoseconds from the start of a replay of the graph, so nothing here tells
of a process, a path, an address or a clock.
"""

from enum import Enum
from typing import Annotated, Literal

from msgspec import Meta, Struct

Nanoseconds = Annotated[int, Meta(ge=0, le=2**62)]
Times = Annotated[tuple[Nanoseconds, ...], Meta(min_length=1)]
"""One for each replay."""
Ids = Annotated[tuple[int, ...], Meta(min_length=1)]
Side = Literal["AIC", "AIV"]
"""Cube or vector cores, as the runtime names them."""
JoinNote = Literal["BY_ORDER", "NO_IDS", "MARKERS"]


class TimedLaunch(Struct, frozen=True, array_like=True, gc=False):
    """A kernel that ran alone, or a super kernel."""

    node: int
    """The kernel, or the super kernel's main node."""
    kernels: Ids
    is_super_kernel: bool
    starts: Times
    durations: Times


class Profile(Struct, frozen=True, omit_defaults=True):
    spans: Times
    launches: tuple[TimedLaunch, ...]
    untimed: tuple[int, ...] = ()
    """Collectives, whose rows name no stream."""
    dropped: int = 0
    """The rows of replays that the profile holds only in part."""
    notes: tuple[JoinNote, ...] = ()

    def __post_init__(self) -> None:
        for launch in self.launches:
            if not len(launch.starts) == len(launch.durations) == len(self.spans):
                raise ValueError("a launch lacks the time of a replay")  # not a message


class Member(Struct, frozen=True, array_like=True, gc=False):
    """A kernel inside a super kernel, as `sk_prof` saw it. Times are from that launch's start."""

    node: int
    starts: Times
    durations: Times


class CoreState(str, Enum):
    ENTERED = "entered"
    IN_KERNEL = "in_kernel"
    AFTER_KERNEL = "after_kernel"
    FINISHED = "finished"
    UNKNOWN = "unknown"


class Core(Struct, frozen=True, array_like=True, gc=False):
    side: Side
    number: int
    state: CoreState
    kernels: tuple[int, ...]
    """The one that it is in, or last ran; all the candidates if the log cannot decide."""
    is_reported: bool = True
    """Otherwise only the op trace has it."""


class Fault(Struct, frozen=True):
    kind: Literal["crash", "hang"] | None
    """None without the runtime's lines."""
    what: Literal["kernel", "wait", "entry", "signals", "unknown"]
    """Where it stopped. `signals` are a super kernel's own."""
    suspects: tuple[int, ...]
    is_decided: bool
    """Otherwise the suspects are candidates."""
    launch_node: int | None
    super_kernel: tuple[int, ...] = ()
    """Its kernels; empty outside super kernels."""
    cores: tuple[Core, ...] = ()
    has_op_trace: bool = False
    error: str = ""
    """The runtime's own words."""
    is_of_other_process: bool = False


class Attached(Struct, frozen=True, omit_defaults=True):
    profile: Profile | None = None
    """With SuperKernel on."""
    baseline: Profile | None = None
    """With it off."""
    members: tuple[Member, ...] = ()
    faults: tuple[Fault, ...] = ()

    @property
    def has_times(self) -> bool:
        return bool(self.profile or self.baseline or self.members)
