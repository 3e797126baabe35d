"""The compiler's own account of a run, as far as the dump holds it. Nodes are ids here."""

from enum import Enum

from msgspec import Struct

from skviz.superkernel.model.nodes import Count
from skviz.superkernel.model.revision import Mark

MAIN_LOG = "super_kernel.log"
SPLIT_LOG = "sk_scope_split.log"
OUTCOME_LOG = "sk_fusion_fail_reasons.log"
FUSED_LOG = "sk_fused_nodes.log"
DEVICE_ARGS_LOG = "sk_device_args.log"
QUEUES = "sk_task_queue.json"

PASS_NAMES = {
    "InitialScopeSplitPass": "initial",
    "ScheModeKernelSplitPass": "sche_mode",
    "DeadlockRefinePass": "deadlock",
    "DefaultNodeProcessPass": "default_nodes",
    "EventOnlyStreamRemovePass": "event_only",
    "PerOpMaxCoreSplitPass": "per_op",
}
"""The passes that skviz has rules for. Any other keeps the compiler's name."""


class StreamRun(Struct, frozen=True, array_like=True, gc=False):
    stream: int
    head: int
    tail: int
    size: int


class RecordedBreak(Struct, frozen=True, array_like=True, gc=False):
    """None stands for what the log does not say."""

    reason: str
    trigger: int | None = None
    trigger_stream: int | None = None
    sync_nodes: tuple[int, ...] | None = None

    @property
    def drop_or_rise(self) -> str:
        """The reason under rules without launch shapes. CANN 9.1.0 tells only by `sync_nodes`."""
        if self.reason != "SYNCALL_OP_DROP" or self.sync_nodes is None:
            return self.reason
        return "SCHEMODE_CORE_DROP" if self.trigger in self.sync_nodes else "SCHEMODE_CORE_RISE"

    def is_like(self, other: "RecordedBreak") -> bool:
        """Whether they agree in all that both logs say. The logger cuts a long list of nodes."""
        if self.sync_nodes is None or other.sync_nodes is None:
            is_vague = "SYNCALL_OP_DROP" in (self.reason, other.reason)
            places = {(each.trigger, each.trigger_stream) for each in (self, other)}
            return len(places) == 1 and (is_vague or self.reason == other.reason)
        return self == other


class RecordedScope(Struct, frozen=True, array_like=True, gc=False):
    scope_id: int
    nodes: tuple[int, ...]
    reason: str
    """A `BreakReason`, unless the compiler has one that skviz does not know."""
    trigger: int | None
    runs: tuple[StreamRun, ...] = ()
    """Kept for the final scopes only."""
    trigger_stream: int | None = None
    sync_nodes: tuple[int, ...] | None = None

    @property
    def reported(self) -> RecordedBreak:
        return RecordedBreak(self.reason, self.trigger, self.trigger_stream, self.sync_nodes)


class PassListing(Struct, frozen=True):
    """The scopes as one pass left them."""

    round: int | None
    name: str
    scopes: tuple[RecordedScope, ...]


class SplitRecord(Struct, frozen=True, omit_defaults=True):
    rounds: int | None = None
    listings: tuple[PassListing, ...] = ()
    final: tuple[RecordedScope, ...] | None = None
    stopped_in: str | None = None
    """The pass in which a log without final scopes ends."""
    passes_run: tuple[str, ...] = ()
    """The name of each pass that ran, once. Not every pass writes a listing."""

    @property
    def unknown_passes(self) -> list[str]:
        names = (*self.passes_run, *(listing.name for listing in self.listings))
        return [name for name in dict.fromkeys(names) if name not in PASS_NAMES.values()]


class SuperKernel(Struct, frozen=True, array_like=True, gc=False):
    scope_id: int
    kept: tuple[int, ...]
    name: str | None = None
    launch: tuple[str, int] | None = None

    @property
    def content(self) -> tuple[int, tuple[int, ...]]:
        """Its id and its nodes, which both logs list."""
        return self.scope_id, self.kept


class Ending(Struct, frozen=True, array_like=True, gc=False):
    """What the log of fail reasons adds about a super kernel."""

    status: str
    reported: RecordedBreak | None = None
    """Left out for one that has no break, or is a whole region."""


class Launch(Struct, frozen=True, array_like=True, gc=False):
    scope_id: int
    shape: tuple[str, int]


class KernelReason(Struct, frozen=True, array_like=True, gc=False):
    node: int
    reason: str
    """A name, or a sentence in the logs of June 2026."""
    detail: str = ""

    @property
    def is_task_group(self) -> bool:
        return self.reason in ("DYNAMIC_TASK_UNSUPPORT", "TASK_GROUP_NOT_EMPTY")


class QueueOp(str, Enum):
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


QueueEntry = tuple[QueueOp, Count | None]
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
    """Two logs list the same ones. A single log could be cut short without any sign."""
    kernel_reasons: tuple[KernelReason, ...] | None = None
    queues: tuple[Queues, ...] = ()
    cut_short: tuple[str, ...] = ()
    """The files that end too early."""
    log_rules: tuple[str, ...] = ()
    """The rule sets whose wording the logs have. Sessions of format 1 hold this, not `marks`."""
    marks: tuple[Mark, ...] = ()
    endings: tuple[Ending, ...] = ()
    """Parallel to `super_kernels`, if those are from the log of fail reasons."""
    fused_log: tuple[SuperKernel, ...] | None = None
    """What the log of fused nodes lists, only if that contradicts `super_kernels`."""
    launches: tuple[Launch, ...] = ()
    """The shapes in the main log, if it is small enough to read to its end."""
    miscounted: tuple[str, ...] = ()
    """The logs in which a finished list is not as long as its header says."""
    in_utf_16: tuple[str, ...] = ()
    """The files that could not be read for their encoding."""

    @property
    def shapes(self) -> dict[int, tuple[str, int]]:
        """The launch shapes by scope id, from either log that has them."""
        fused = {each.scope_id: each.launch for each in self.super_kernels or () if each.launch}
        return {each.scope_id: each.shape for each in self.launches} | fused

    @property
    def has_results(self) -> bool:
        """Whether it holds anything that a replay can be checked against."""
        parts = (self.split, self.super_kernels, self.kernel_reasons)
        return any(part is not None for part in parts)
