"""One sort of one graph: the traversal, the delay pass, and what follows from the order."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

from skviz.common.html_form import HasHtmlForm
from skviz.common.trace import Action, Step, Trace
from skviz.ge.memory.estimate import Memory, estimate
from skviz.ge.model.graph import Edge, Graph
from skviz.ge.model.options import Mode, Setting
from skviz.ge.sorting import backward, forward, steps
from skviz.ge.sorting.delay import delay


@dataclass(frozen=True, eq=False)
class Sort(HasHtmlForm):
    graph: Graph
    setting: Setting
    pop_order: Sequence[int] = field(repr=False)
    """The nodes as the traversal emitted them."""
    order: Sequence[int] | None = field(repr=False)
    """The final order, or None if the sort failed."""
    delays: Sequence[Step] = field(repr=False)
    """The decisions of the delay pass."""
    trace: Trace | None = field(repr=False)

    @property
    def is_valid(self) -> bool:
        return self.order is not None and not self.violations

    def step_at(self, position: int) -> int:
        """The step of a trace that shows this position of the final order."""
        return position + (len(self.pop_order) + len(self.delays) if self.delays else 0)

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
        edges, positions = self.graph.forward_edges, self.positions
        return [edge for edge in edges if positions[edge.consumer] <= positions[edge.producer]]

    @cached_property
    def memory(self) -> Memory | None:
        if self.order is None:
            return None
        _learn_subgraph_peaks(self.graph, self.setting)
        return _estimate(self)


_peaks: WeakKeyDictionary[Graph, dict[Setting, int]] = WeakKeyDictionary()
"""Of each subgraph, with its own subgraphs. One whose sort fails counts as 0."""


def _learn_subgraph_peaks(graph: Graph, setting: Setting) -> None:
    """Innermost first, since subgraphs may nest deeper than Python recurses."""
    callees = (callee for called in graph.callees.values() for callee in called)
    if all(setting in _peaks.get(callee, ()) for callee in callees):
        return
    for subgraph in reversed(graph.with_subgraphs()[1:]):
        sort = sort_graph(subgraph, setting)
        peak = 0 if sort.order is None else _estimate(sort).peak_bytes
        _peaks.setdefault(subgraph, {})[setting] = peak


def _estimate(sort: Sort) -> Memory:
    called = {
        node: max(_peaks[callee][sort.setting] for callee in callees)
        for node, callees in sort.graph.callees.items()
    }
    return estimate(sort.graph, sort.order or (), called)


def as_recorded(graph: Graph) -> Sort:
    """The file's own order, which in a compiled graph is the one that GE runs."""
    order = range(len(graph))
    return Sort(graph, Setting(Mode.STABLE_RDFS), order, order, (), None)


def sort_graph(graph: Graph, setting: Setting, *, record: bool = False) -> Sort:
    setting = setting.effective()
    trace = Trace() if record else None
    if trace:
        trace.begin(steps.TRAVERSAL)
    traverse = forward.traverse if setting.mode.is_forward else backward.traverse
    pop_order = traverse(graph, setting, trace)
    order = pop_order if len(pop_order) == len(graph) else None
    delays: list[Step] = []
    if order and setting.delays:
        order, delays = delay(graph, pop_order)
    sort = Sort(graph, setting, pop_order, order, delays, trace)
    if trace:
        _finish(trace, sort)
    return sort


def _finish(trace: Trace, sort: Sort) -> None:
    if sort.delays:
        trace.begin(steps.DELAY)
        trace.steps += sort.delays
        trace.begin(steps.ORDER)
        for node in sort.positions:
            trace.add(Action.PICK, steps.RUNS, node)
    trace.add(Action.RESULT, steps.STUCK if sort.order is None else steps.SORTED)
