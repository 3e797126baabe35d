"""The compiler's own account of a run, as far as the dump holds it. Nodes are ids here."""

from enum import Enum

from msgspec import Struct

from skviz.superkernel.nodes import Count


class RecordedRun(Struct, frozen=True, array_like=True, gc=False):
    stream: int
    head: int
    tail: int
    size: int


class RecordedScope(Struct, frozen=True, array_like=True, gc=False):
    scope_id: int
    nodes: tuple[int, ...]
    reason: str
    """A `BreakReason`, unless the compiler has one that skviz does not know."""
    trigger: int | None
    runs: tuple[RecordedRun, ...] = ()
    """Kept for the final scopes only."""


class Listing(Struct, frozen=True):
    """The scopes as one pass left them."""

    round: int | None
    name: str
    scopes: tuple[RecordedScope, ...]


class SplitRecord(Struct, frozen=True, omit_defaults=True):
    rounds: int | None = None
    listings: tuple[Listing, ...] = ()
    final: tuple[RecordedScope, ...] | None = None
    stopped_in: str | None = None
    """The pass in which a log without final scopes ends."""


class SuperKernel(Struct, frozen=True, array_like=True, gc=False):
    scope_id: int
    kept: tuple[int, ...]
    name: str | None = None
    launch: tuple[str, int] | None = None


class KernelReason(Struct, frozen=True, array_like=True, gc=False):
    node: int
    reason: str
    """A name, or a sentence in the logs of June 2026."""
    detail: str = ""


class Entry(str, Enum):
    """What an entry of a task queue does. Code prefetches are not kept."""

    KERNEL = "kernel"
    NOTIFY = "notify"
    WAIT = "wait"
    RESET = "reset"
    BARRIER_ALL = "barrier_all"
    BARRIER = "barrier"
    """Among the cores of this queue."""
    SIGNAL = "signal"
    """To the other queue, whose `AWAIT` of the same rank it matches."""
    AWAIT = "await"


QueueEntry = tuple[Entry, Count | None]
"""With its task's place in the task list, or None for a task that post-processing added."""


class Queues(Struct, frozen=True, array_like=True, gc=False):
    scope_id: int
    cube_blocks: int
    vector_blocks: int
    cube: tuple[QueueEntry, ...]
    vector: tuple[QueueEntry, ...]


class Record(Struct, frozen=True, omit_defaults=True):
    """None stands for a part that the dump does not hold, or holds only in part."""

    split: SplitRecord | None = None
    super_kernels: tuple[SuperKernel, ...] | None = None
    has_all_super_kernels: bool = False
    """Two logs agree on them. One alone could be cut between two entries without a sign."""
    kernel_reasons: tuple[KernelReason, ...] | None = None
    queues: tuple[Queues, ...] = ()
    cut_short: tuple[str, ...] = ()
    """The files that end too early."""
    log_rules: tuple[str, ...] = ()
    """The rule sets whose wording the logs have."""

    @property
    def has_results(self) -> bool:
        """Whether it holds anything that a replay can be checked against."""
        parts = (self.split, self.super_kernels, self.kernel_reasons)
        return any(part is not None for part in parts)
