"""All that is known about the memory of some graphs: recorded, estimated, and within reach."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from skviz.common.html_form import HasHtmlForm
from skviz.common.options import Settings
from skviz.ge.advice import Position, position_of
from skviz.ge.gaps import Cause
from skviz.ge.memory.blocks import resident_bytes
from skviz.ge.memory.lower_bound import lower_bound, near_the_peak
from skviz.ge.memory.placement import Placement, placement_of
from skviz.ge.model.graph import Graph
from skviz.ge.model.nesting import Model
from skviz.ge.model.options import (
    ATC,
    FRONT_ENDS,
    GE_API,
    TORCHAIR,
    chosen_setting,
    every_setting,
)
from skviz.ge.ranking import Outcome, Ranking, rank_settings
from skviz.ge.sorting.sorts import Sort, as_recorded, sort_graph

_FRONT_END_BY_FORMAT = {"onnx": ATC, "om": ATC, "torchair": TORCHAIR}


@dataclass(frozen=True)
class Answer(HasHtmlForm):
    model: Model
    graphs: Sequence[Graph]
    """The whole model or one graph. The first calls the others."""
    ranking: Ranking

    @cached_property
    def placement(self) -> Placement | None:
        return placement_of(self.graphs[0], self.model.arena_bytes)

    @cached_property
    def recorded_order(self) -> Sort | None:
        """The order that GE made, if it has compiled this graph."""
        return as_recorded(self.graphs[0]) if self.graphs[0].is_compiled else None

    @property
    def recorded_bytes(self) -> int | None:
        memory = self.recorded_order and self.recorded_order.memory
        return memory.peak_bytes if memory else None

    @property
    def packing_bytes(self) -> int | None:
        """What GE took beyond the live tensors. On several streams that cannot be told."""
        if self.placement is None or self.recorded_bytes is None or self.ranking.gap:
            return None
        packing = self.placement.reusable_bytes - self.recorded_bytes
        return packing if packing >= 0 else None

    @property
    def resident_bytes(self) -> int:
        every = dict.fromkeys([*self.graphs, *self.graphs[0].with_subgraphs()])
        return sum(map(resident_bytes, every))

    @property
    def has_peaks(self) -> bool:
        """If sizes are missing, the peaks mean nothing and are not shown."""
        return self.ranking.gap is None or self.ranking.gap.cause is Cause.STREAMS

    @property
    def front_end(self) -> str:
        """The one that this kind of file is for. GE's own dumps may come from any."""
        return _FRONT_END_BY_FORMAT.get(self.model.format, GE_API)

    @cached_property
    def positions(self) -> dict[str, Position | None]:
        compiled = self.recorded_bytes if self.placement else None
        return {
            front_end: position_of(front_end, self.ranking, self.model, compiled)
            for front_end in FRONT_ENDS
        }

    @property
    def advice(self) -> dict[str, Outcome | None]:
        """For each front end, the setting to ask for, or None if asking would gain nothing."""
        return {name: each.better if each else None for name, each in self.positions.items()}

    @cached_property
    def lower_bound_bytes(self) -> int | None:
        """No valid order peaks lower. None without sizes, or without a valid order."""
        valid = [each for each in self.ranking.outcomes if each.is_valid]
        return _lower_bound(valid) if valid and self.has_peaks else None


def answer_for(model: Model, graphs: Sequence[Graph], settings: Settings) -> Answer:
    """Rank the settings that `settings` leave open."""
    kind = {"graph_kind": settings.get("graph_kind", "compute")}
    in_force = chosen_setting(kind, model.recorded)
    ranking = rank_settings(graphs, every_setting(settings, model.recorded), in_force)
    return Answer(model, graphs, ranking)


def _lower_bound(outcomes: Sequence[Outcome]) -> int:
    """They are valid, and the lowest is first."""
    lowest = outcomes[0]
    sorts = {sort.graph: sort for sort in lowest.sorts}
    graphs = dict.fromkeys([*lowest.sorts[0].graph.with_subgraphs(), *sorts])
    bounds: dict[Graph, int] = {}
    for graph in reversed(graphs):
        sort = sorts.get(graph) or sort_graph(graph, lowest.setting)
        called = {
            node: max(bounds.get(callee, 0) for callee in callees)
            for node, callees in graph.callees.items()
        }
        if sort.is_valid and sort.order and sort.memory:
            known = [sort, *(s for each in outcomes for s in each.sorts if s.graph is graph)]
            ceilings = {
                node: min(s.memory.live_bytes[s.positions[node]] for s in known if s.memory)
                for node in near_the_peak(sort.order, sort.memory)
            }
            bounds[graph] = lower_bound(graph, ceilings, called)
    return max(bounds.values(), default=0)
