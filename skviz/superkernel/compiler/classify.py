"""Which nodes are fusible before the split begins, and why the others are not."""

from typing import NamedTuple

from skviz.superkernel.model.compiler_options import (
    PAIRED_VALUE_TASKS,
    UNPAIRED_VALUE_WAITS,
    CompilerOptions,
)
from skviz.superkernel.model.graph import Event, Graph
from skviz.superkernel.model.nodes import Node, NodeType
from skviz.superkernel.model.reasons import DeadlockDetail, PostStatus, Reason
from skviz.superkernel.model.regions import Regions


class Standing(NamedTuple):
    """Only `fusible` decides. A fusible node may have a reason, and an unfusible one none."""

    fusible: bool
    reason: Reason | None = None
    detail: DeadlockDetail | PostStatus | None = None


FUSIBLE = Standing(True)
UNFUSIBLE = Standing(False)


def classify(
    graph: Graph, regions: Regions, options: CompilerOptions, simt_fuses: bool
) -> list[Standing]:
    """Each node's standing. Each stage overwrites what the earlier ones said."""
    standings = [own_standing(node, simt_fuses) for node in graph.nodes]
    for index, reason in regions.reasons.items():
        standings[index] = Standing(graph.nodes[index].marker is not None, reason)
    for index, node in enumerate(graph.nodes):
        if node.value_task:
            fusible = _value_task_fuses(node, graph.events[index], options.value_breaker_bypass)
            standings[index] = Standing(fusible, standings[index].reason)
        elif node.type is NodeType.DEFAULT and options.task_breaker_bypass:
            standings[index] = Standing(True, standings[index].reason)
    return standings


def own_standing(node: Node, simt_fuses: bool) -> Standing:
    """What the task itself allows, wherever it stands."""
    if node.type is NodeType.KERNEL:
        return FUSIBLE if node.marker else _kernel_standing(node, simt_fuses)
    if node.type is NodeType.DEFAULT or node.value_task:
        return UNFUSIBLE
    if node.type is NodeType.RESET:
        return Standing(False, Reason.RESET_TYPE_NODE)
    return Standing(False, Reason.EXTERNAL_DEPEND) if node.external else FUSIBLE


def _kernel_standing(kernel: Node, simt_fuses: bool) -> Standing:
    if kernel.simt_sizes_missing:
        return Standing(False, Reason.KERNEL_ATTR_GET_FAILED)
    if kernel.simt and not simt_fuses:
        return Standing(False, Reason.SIMT_OP_UNSUPPORT)
    if not (kernel.has_binary and kernel.name):
        return UNFUSIBLE
    if not kernel.has_entry:
        return Standing(False, Reason.OP_UNSUPPORT)
    return Standing(False, Reason.DYNAMIC_TASK_UNSUPPORT) if kernel.dynamic else FUSIBLE


def bypass_bit(event: Event) -> int:
    """The bit of `value_breaker_bypass` that lets the value waits of this address fuse."""
    return UNPAIRED_VALUE_WAITS if event.notify is None else PAIRED_VALUE_TASKS


def _value_task_fuses(task: Node, event: Event, bypass: int) -> bool:
    if not event.waits:
        return True
    return task.type is not NodeType.RESET and bool(bypass & bypass_bit(event))
