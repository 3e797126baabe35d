"""Which nodes are fusible before the split begins, and why the others are not."""

from functools import cache
from typing import NamedTuple

from skviz.superkernel.model.compiler_options import (
    PAIRED_VALUE_TASKS,
    UNPAIRED_VALUE_WAITS,
    CompilerOptions,
)
from skviz.superkernel.model.graph import Event, Graph
from skviz.superkernel.model.nodes import DEFAULT, KERNEL, RESET, Node
from skviz.superkernel.model.reasons import DeadlockDetail, PostStatus, Reason
from skviz.superkernel.model.regions import Regions


class Standing(NamedTuple):
    """Only `fusible` decides. A fusible node may have a reason, and an unfusible one none."""

    fusible: bool
    reason: Reason | None = None
    detail: DeadlockDetail | PostStatus | None = None


FUSIBLE = Standing(True)
UNFUSIBLE = Standing(False)
_standing = cache(Standing)


def classify(
    graph: Graph, regions: Regions, options: CompilerOptions, simt_fuses: bool
) -> list[Standing]:
    """Each node's standing. Each stage overwrites what the earlier ones said."""
    nodes = graph.nodes
    standings = [own_standing(node, simt_fuses) for node in nodes]
    for index, reason in regions.reasons.items():
        standings[index] = _standing(nodes[index].marker is not None, reason)
    for index, event in graph.events.items():
        if nodes[index].value_task:
            fusible = _value_task_fuses(nodes[index], event, options.value_breaker_bypass)
            standings[index] = _standing(fusible, standings[index].reason)
    for index, node in enumerate(nodes) if options.task_breaker_bypass else ():
        if node.type is DEFAULT:
            standings[index] = _standing(True, standings[index].reason)
    return standings


def own_standing(node: Node, simt_fuses: bool) -> Standing:
    """What the task itself allows, wherever it stands."""
    if node.type is not KERNEL:
        return _task_standing(node)
    if node.marker:
        return FUSIBLE
    if node.simt_sizes_missing:
        return _standing(False, Reason.KERNEL_ATTR_GET_FAILED)
    if node.simt and not simt_fuses:
        return _standing(False, Reason.SIMT_OP_UNSUPPORT)
    if not (node.has_binary and node.name):
        return UNFUSIBLE
    if not node.has_entry:
        return _standing(False, Reason.OP_UNSUPPORT)
    return _standing(False, Reason.DYNAMIC_TASK_UNSUPPORT) if node.dynamic else FUSIBLE


def _task_standing(task: Node) -> Standing:
    if task.type is DEFAULT or task.value_task:
        return UNFUSIBLE
    if task.type is RESET:
        return _standing(False, Reason.RESET_TYPE_NODE)
    return _standing(False, Reason.EXTERNAL_DEPEND) if task.external else FUSIBLE


def bypass_bit(event: Event) -> int:
    """The bit of `value_breaker_bypass` that lets the value waits of this address fuse."""
    return UNPAIRED_VALUE_WAITS if event.notify is None else PAIRED_VALUE_TASKS


def _value_task_fuses(task: Node, event: Event, bypass: int) -> bool:
    if not event.waits:
        return True
    return task.type is not RESET and bool(bypass & bypass_bit(event))
