"""The compiler's names for why a node is not fused, a scope ends, or a compilation fails."""

from enum import Enum


class Reason(str, Enum):
    """Why a node is unfusible. A fusible node may still carry an old one."""

    OP_UNSUPPORT = "OP_UNSUPPORT"
    DYNAMIC_TASK_UNSUPPORT = "DYNAMIC_TASK_UNSUPPORT"
    SIMT_OP_UNSUPPORT = "SIMT_OP_UNSUPPORT"
    KERNEL_ATTR_GET_FAILED = "KERNEL_ATTR_GET_FAILED"
    NOT_IN_SCOPE = "NOT_IN_SCOPE"
    IN_UNFUSIBLE_SCOPE = "IN_UNFUSIBLE_SCOPE"
    EXCEED_SCOPE_MAX = "EXCEED_SCOPE_MAX"
    EXTERNAL_DEPEND = "EXTERNAL_DEPEND"
    RESET_TYPE_NODE = "RESET_TYPE_NODE"
    ISOLATED_EVENT = "ISOLATED_EVENT"
    DEFAULT_NODE = "DEFAULT_NODE"
    EXIST_DEADLOCK = "EXIST_DEADLOCK"
    SCOPE_FUSE_PART = "SCOPE_FUSE_PART"


class DeadlockDetail(str, Enum):
    FIRST_WAIT = "FIRST_WAIT"
    NOTIFY_NOT_IN_GRAPH = "NOTIFY_NOT_IN_GRAPH"
    KERNEL_INSUFFICIENT_CORES = "KERNEL_INSUFFICIENT_CORES"
    NOTIFY_INSUFFICIENT_CORES = "NOTIFY_INSUFFICIENT_CORES"


class BreakReason(str, Enum):
    NONE = "NONE"
    UNFUSIBLE_NODE = "UNFUSIBLE_NODE"
    DEADLOCK_DETECTED = "DEADLOCK_DETECTED"
    SCHEMODE_CORE_DROP = "SCHEMODE_CORE_DROP"
    SCHEMODE_CORE_RISE = "SCHEMODE_CORE_RISE"
    SYNCALL_OP_DROP = "SYNCALL_OP_DROP"


class PostStatus(str, Enum):
    """The result of post-processing a scope."""

    SUCCESS = "SUCCESS"
    NO_TARGET_NODE = "NO_TARGET_NODE"
    RESOURCE_INSUFFICIENT = "RESOURCE_INSUFFICIENT"
    UNRECOVERABLE_FAIL = "UNRECOVERABLE_FAIL"


class Status(str, Enum):
    """How the split ended."""

    OK = "ok"
    UNRESOLVED_DEADLOCK = "unresolved_deadlock"
    ENDLESS_SPLIT = "endless_split"
    NO_LAUNCH_SHAPE = "no_launch_shape"
