"""How busy the cores were, and the main reason why they were not."""

from enum import Enum
from typing import NamedTuple

from skviz.pypto.tasks.waits import Waits

BUSY_ENOUGH = 0.75
MOSTLY_GAPS = 0.5


class Reason(Enum):
    BUSY = "busy"
    TOO_FEW_TASKS = "too_few_tasks"
    DEPENDENCIES = "dependencies"
    SCHEDULING_GAPS = "scheduling_gaps"
    UNKNOWN = "unknown"


class Idleness(NamedTuple):
    """Shares of the span, over all cores of the types that have tasks. They add up to 1."""

    cores: int
    busy: float
    not_ready: float
    ready: float
    nothing_left: float
    """After a core's last task, or throughout if it has none."""
    reason: Reason


def idleness(waits: Waits) -> Idleness:
    used = waits.cores
    types = {use.core.type for use in used}
    cores = sum(core.type in types for core in waits.record.cores)
    whole = cores * waits.span or 1
    busy = sum(use.busy for use in used) / whole
    not_ready = sum(use.idle_not_ready for use in used) / whole
    ready = sum(use.idle_ready for use in used) / whole
    nothing_left = 1 - busy - not_ready - ready
    shares = {
        Reason.TOO_FEW_TASKS: nothing_left,
        Reason.DEPENDENCIES: not_ready,
        Reason.SCHEDULING_GAPS: ready,
    }
    if busy >= BUSY_ENOUGH:
        reason = Reason.BUSY
    elif not waits.record.has_dependencies:
        reason = Reason.UNKNOWN
    elif waits.critical_gaps >= MOSTLY_GAPS * waits.span:
        # Whatever a core seems to wait for then, it is mostly waiting for these gaps to pass.
        reason = Reason.SCHEDULING_GAPS
    else:
        reason = max(shares, key=shares.__getitem__)
    return Idleness(cores, busy, not_ready, ready, nothing_left, reason)
