"""One function under both orders."""

from dataclasses import dataclass
from functools import cached_property

from skviz.common.html_form import HasHtmlForm
from skviz.common.trace import Trace
from skviz.errors import UsageError
from skviz.pypto.cost_model import orders
from skviz.pypto.cost_model.groups import find_roots
from skviz.pypto.cost_model.latency import ARCHITECTURES
from skviz.pypto.cost_model.orders import Order
from skviz.pypto.cost_model.simulator import simulate
from skviz.pypto.cost_model.timeline import Timeline
from skviz.pypto.model.graph import Fault, Graph, build_graph
from skviz.pypto.model.program import Function
from skviz.text import tr

PROGRAM, SORT_TILE = ORDERS = ("program", "sort-tile")
DEFAULT_ARCH = "A2A3"


@dataclass(frozen=True)
class Estimate:
    """One order, and what the cost model makes of it."""

    name: str
    order: Order
    timeline: Timeline
    trace: Trace | None


@dataclass(frozen=True)
class Schedule(HasHtmlForm):
    """Each estimate is worked out when it is first asked for. A `Fault` stands for one that
    cannot be made.
    """

    function: Function
    graph: Graph
    arch: str
    back_pressure: bool
    record: bool | str

    @cached_property
    def program_order(self) -> Estimate | Fault:
        trace = self._trace_for(PROGRAM)
        order = orders.program_order(self.graph, trace)
        return self._estimate(PROGRAM, order, trace) if order else Fault("only_called", ())

    @cached_property
    def sort_tile(self) -> Estimate | Fault:
        trace = self._trace_for(SORT_TILE)
        roots = find_roots(self.graph)
        if isinstance(roots, Fault):
            return roots
        return self._estimate(SORT_TILE, orders.sort_tile(self.graph, roots, trace), trace)

    def under(self, order: str) -> Estimate | Fault:
        return self.sort_tile if order == SORT_TILE else self.program_order

    def preferring(self, order: str = PROGRAM) -> Estimate | Fault:
        """The estimate under this order or, failing that, under the other."""
        wanted = self.under(order)
        if isinstance(wanted, Estimate):
            return wanted
        return self.under(PROGRAM if order == SORT_TILE else SORT_TILE)

    def _trace_for(self, order: str) -> Trace | None:
        if isinstance(self.record, bool):
            return Trace() if self.record else None
        is_preferred = order == self.record or isinstance(self.under(self.record), Fault)
        return Trace() if is_preferred else None

    def _estimate(self, name: str, order: Order, trace: Trace | None) -> Estimate:
        timeline = simulate(self.graph, order.alloc_sequence, self.arch, self.back_pressure, trace)
        return Estimate(name, order, timeline, trace)


def schedule(
    function: Function,
    *,
    arch: str = DEFAULT_ARCH,
    back_pressure: bool = False,
    record: bool | str = False,
) -> Schedule | Fault:
    """Replay PyPTO's cost model on a function, or say why it cannot take it.

    The defaults are PyPTO's. With `record`, each estimate has a trace of its decisions. If
    `record` names an order, only the estimate that `preferring` gives for it has one.
    """
    if arch not in ARCHITECTURES:
        raise UsageError(
            tr("unknown architecture {0}: choose {1} or {2}", repr(arch), *ARCHITECTURES)
        )
    graph = build_graph(function)
    if isinstance(graph, Fault):
        return graph
    return Schedule(function, graph, arch, back_pressure, record)
