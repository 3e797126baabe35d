"""Remedies that set one of the compiler's options."""

import json

from skviz.superkernel.advice.remedy import Effort, Remedy
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.compiler_options import PAIRED_VALUE_TASKS, UNPAIRED_VALUE_WAITS, Heap
from skviz.superkernel.model.nodes import NodeType


def option_remedies(run: Run) -> list[Remedy]:
    """Every option that could matter to this model, whatever its findings."""
    graph = run.graph
    remedies = [per_op_off()] if run.options.per_op else []
    if len(graph.streams) > 1:
        remedies.append(other_heap(run))
    if any(node.type is NodeType.DEFAULT for node in graph.nodes):
        remedies.append(task_bypass(not run.options.task_breaker_bypass))
    if any(graph.nodes[wait].value_task for wait in graph.waits):
        masks = range((PAIRED_VALUE_TASKS | UNPAIRED_VALUE_WAITS) + 1)
        remedies += [value_bypass(m) for m in masks if m != run.options.value_breaker_bypass]
    return remedies


def per_op_off() -> Remedy:
    snippet = _setting({"debug_per_op_max_core_num": 0}, "super_kernel_debug_options")
    return Remedy(("remedy.per_op",), Effort.TODAY, {"per_op": False}, ("risk.none",), snippet)


def other_heap(run: Run) -> Remedy:
    heap = Heap.CUSTOM if run.options.heap is Heap.ID else Heap.ID
    snippet = _setting({"auto_op_parallel": int(heap is Heap.CUSTOM)})
    title = ("remedy.option", "auto_op_parallel", int(heap is Heap.CUSTOM))
    return Remedy(title, Effort.TODAY, {"heap": heap.value}, (f"risk.{heap.value}_heap",), snippet)


def task_bypass(is_on: bool) -> Remedy:
    return _bypass("task_breaker_bypass", is_on)


def value_bypass(mask: int) -> Remedy:
    return _bypass("value_breaker_bypass", mask)


def _bypass(name: str, value: int) -> Remedy:
    snippet = _setting({"aggressive_opt_strategies": {name: int(value)}})
    risk = (f"risk.{name}",) if value else ("risk.none",)
    return Remedy(("remedy.option", name, int(value)), Effort.TODAY, {name: value}, risk, snippet)


def _setting(
    options: dict[str, object], under: str = "super_kernel_optimize_options"
) -> tuple[str, ...]:
    """As an entry of the `options` of `torch.compile`."""
    entry = f'"{under}": {json.dumps(options, indent=4)},'
    return tuple(f"+ {line}" for line in entry.splitlines())
