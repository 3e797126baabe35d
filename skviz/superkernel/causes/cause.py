"""Why a scope ended or a node was not fused, traced back to the node that is responsible."""

from enum import Enum

from msgspec import Struct

from skviz.superkernel.model.scopes import Cut
from skviz.text.phrases import Phrase, Text


class Kind(str, Enum):
    """`SENTENCES` has `title.<KIND>` and `mend.<KIND>` for each. Where the compiler has a name
    for the cause, it is that name."""

    # A task that cannot be fused.
    OP_UNSUPPORT = "OP_UNSUPPORT"
    DYNAMIC_TASK_UNSUPPORT = "DYNAMIC_TASK_UNSUPPORT"
    SIMT_OP_UNSUPPORT = "SIMT_OP_UNSUPPORT"
    KERNEL_ATTR_GET_FAILED = "KERNEL_ATTR_GET_FAILED"
    NO_BINARY = "NO_BINARY"
    DEFAULT_TASK = "DEFAULT_TASK"
    DEFAULT_NODE = "DEFAULT_NODE"
    VALUE_TASK = "VALUE_TASK"
    EXTERNAL_DEPEND = "EXTERNAL_DEPEND"
    RESET_TYPE_NODE = "RESET_TYPE_NODE"
    ISOLATED_EVENT = "ISOLATED_EVENT"
    # Regions.
    IN_UNFUSIBLE_SCOPE = "IN_UNFUSIBLE_SCOPE"
    EXCEED_SCOPE_MAX = "EXCEED_SCOPE_MAX"
    NOT_IN_SCOPE = "NOT_IN_SCOPE"
    REGION_END = "REGION_END"
    OTHER_REGION = "OTHER_REGION"
    NESTED_REGION = "NESTED_REGION"
    # Cuts.
    SCHEDULE_MODE = "SCHEDULE_MODE"
    NO_COMMON_SHAPE = "NO_COMMON_SHAPE"
    DEADLOCK = "DEADLOCK"
    DEADLOCK_SUPER_KERNELS = "DEADLOCK_SUPER_KERNELS"
    DEADLOCK_SIBLINGS = "DEADLOCK_SIBLINGS"
    NOTIFY_NOT_IN_GRAPH = "NOTIFY_NOT_IN_GRAPH"
    FIRST_WAIT = "FIRST_WAIT"
    # Other ends of scopes, and other outcomes of nodes.
    MODEL_END = "MODEL_END"
    PER_OP = "PER_OP"
    RESTORED_BREAK = "RESTORED_BREAK"
    RUN_LEFT_OUT = "RUN_LEFT_OUT"
    SCOPE_FUSE_PART = "SCOPE_FUSE_PART"
    NO_KERNEL = "NO_KERNEL"
    FUSED = "FUSED"
    NEVER_REACHED = "NEVER_REACHED"
    ROUND_CAP = "ROUND_CAP"
    # A compilation that fails.
    KERNEL_TOO_WIDE = "KERNEL_TOO_WIDE"
    KERNEL_WITHOUT_CORES = "KERNEL_WITHOUT_CORES"
    UNRECOVERABLE_FAIL = "UNRECOVERABLE_FAIL"
    COMPILATION_FAILED = "COMPILATION_FAILED"
    # Hazards.
    REGION_NEVER_CLOSED = "REGION_NEVER_CLOSED"
    STRAY_END = "STRAY_END"
    DROPPED_RESET = "DROPPED_RESET"
    WAIT_PAST_NOTIFY = "WAIT_PAST_NOTIFY"
    WAITER_ORDER = "WAITER_ORDER"
    EMPTY_STREAM = "EMPTY_STREAM"
    PER_OP_TOO_NARROW = "PER_OP_TOO_NARROW"
    OUTSIDE_WAIT_FUSED = "OUTSIDE_WAIT_FUSED"
    DEBUG_OPTIONS = "DEBUG_OPTIONS"
    MAY_SYNC_ALL_CORES = "MAY_SYNC_ALL_CORES"
    MIXED_RATIO = "MIXED_RATIO"
    # What may cost time, though it costs no launch.
    ONE_KERNEL = "ONE_KERNEL"
    CROWDS_OUT = "CROWDS_OUT"


class Cause(Struct, frozen=True):
    kind: Kind
    phrase: Phrase
    nodes: tuple[int, ...] = ()
    """From the node where the effect is seen to the responsible one, which is the `root`."""
    subject: Text = ""
    """What repeats from layer to layer: a kernel's short name, or a family of regions."""
    step: int | None = None
    cut: Cut | None = None
    regions: tuple[str, ...] = ()
    """The regions that only one side of the break is in."""
    is_decisive: bool = True
    """False if mending it would not let the scope take in another kernel."""
    is_reported: bool = False
    """It is the one that the compiler's break info names."""
    root_phrase: Phrase | None = None
    """About the root alone, if `phrase` also tells the way there."""
    mend: Phrase | None = None
    """What helps, if more is known than its kind says."""

    @property
    def gist(self) -> Phrase:
        return self.root_phrase or self.phrase

    @property
    def root(self) -> int | None:
        return self.nodes[-1] if self.nodes else None

    @property
    def site(self) -> int | None:
        """The node at which it takes effect."""
        return self.cut.trigger if self.cut else self.root

    @property
    def title(self) -> Phrase:
        return (f"title.{self.kind.value}", self.subject)
