"""One sort of one graph: the traversal, the delay pass, and what follows from the order."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from skviz.ge import backward, forward, steps
from skviz.ge.delay import delay
from skviz.ge.graph import Edge, Graph
from skviz.ge.memory import Memory, estimate
from skviz.ge.settings import Setting
from skviz.trace import Action, Trace


@dataclass(frozen=True, eq=False)
class Sort:
    graph: Graph
    setting: Setting
    pop_order: Sequence[int] = field(repr=False)
    """The nodes as the traversal emitted them."""
    order: Sequence[int] | None = field(repr=False)
    """The final order, or None if the sort failed."""
    trace: Trace | None = field(repr=False)

    @cached_property
    def positions(self) -> dict[int, int]:
        """Each node's place in the final order or, after a failure, in the part emitted."""
        return {node: place for place, node in enumerate(self.order or self.pop_order)}

    @property
    def unsorted(self) -> list[int]:
        return [node for node in range(len(self.graph)) if node not in self.positions]

    @cached_property
    def violations(self) -> list[Edge]:
        """The edges whose consumer is not after its producer. GE does not check for them."""
        if self.order is None:
            return []
        graph, positions = self.graph, self.positions
        return [
            edge
            for edge in graph.edges()
            if positions[edge.consumer] <= positions[edge.producer] and not graph.loops_back(edge)
        ]

    @cached_property
    def memory(self) -> Memory | None:
        return None if self.order is None else estimate(self.graph, self.order)


def sort_graph(graph: Graph, setting: Setting, *, record: bool = False) -> Sort:
    setting = setting.effective()
    trace = Trace() if record else None
    if trace:
        trace.begin(steps.TRAVERSAL)
    traverse = forward.traverse if setting.mode.is_forward else backward.traverse
    pop_order = traverse(graph, setting, trace)
    order = pop_order if len(pop_order) == len(graph) else None
    if order and setting.delays:
        order = _delay(graph, pop_order, trace)
    if trace:
        trace.add(Action.RESULT, steps.STUCK if order is None else steps.SORTED)
    return Sort(graph, setting, pop_order, order, trace)


def _delay(graph: Graph, pop_order: list[int], trace: Trace | None) -> list[int]:
    if trace is None:
        return delay(graph, pop_order, None)
    trace.begin(steps.DELAY)
    order = delay(graph, pop_order, trace)
    if len(trace.steps) == len(pop_order):
        trace.phases.pop()  # it found nothing to move
        return order
    trace.begin(steps.ORDER)
    for node in order:
        trace.add(Action.PICK, steps.RUNS, node)
    return order
