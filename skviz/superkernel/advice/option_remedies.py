"""Remedies that set one of the compiler's options."""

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
        remedies.append(other_task_bypass(run))
    if any(graph.nodes[wait].value_task for wait in graph.waits):
        masks = range((PAIRED_VALUE_TASKS | UNPAIRED_VALUE_WAITS) + 1)
        remedies += [value_bypass(run, m) for m in masks if m != run.options.value_breaker_bypass]
    return remedies


def per_op_off() -> Remedy:
    return Remedy(("remedy.per_op",), Effort.TODAY, {"per_op": False}, ("risk.none",))


def other_heap(run: Run) -> Remedy:
    heap = Heap.CUSTOM if run.options.heap is Heap.ID else Heap.ID
    title = ("remedy.option", "auto_op_parallel", int(heap is Heap.CUSTOM))
    return Remedy(title, Effort.TODAY, {"heap": heap.value}, (f"risk.{heap.value}_heap",))


def other_task_bypass(run: Run) -> Remedy:
    is_on = not run.options.task_breaker_bypass
    return _bypass("task_breaker_bypass", is_on, drops_a_check=is_on)


def value_bypass(run: Run, mask: int) -> Remedy:
    new_bits = mask & ~run.options.value_breaker_bypass
    return _bypass("value_breaker_bypass", mask, drops_a_check=bool(new_bits))


def _bypass(name: str, value: int, *, drops_a_check: bool) -> Remedy:
    risk = (f"risk.{name}",) if drops_a_check else ("risk.none",)
    title = ("remedy.option", name, int(value))
    return Remedy(title, Effort.TODAY, {name: value}, risk, drops_a_check=drops_a_check)
