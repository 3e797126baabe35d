"""Every setting on the same graphs, ranked by estimated peak."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from skviz.common.html_form import HasHtmlForm
from skviz.ge.gaps import Gap, find_gap
from skviz.ge.model.graph import Graph
from skviz.ge.model.options import Setting
from skviz.ge.sorting.sorts import Sort, sort_graph
from skviz.text import tr
from skviz.work.progress import stage

TIE = 0.05
"""A smaller gain is a tie: GE's packing varies by more."""


def is_gain(present: int | None, other: int | None) -> bool:
    """None stands for an order that is not valid."""
    if present is None or other is None:
        return other is not None
    return other < present and present - other >= TIE * present


@dataclass(frozen=True)
class Outcome:
    """What one setting does to some graphs."""

    setting: Setting
    sorts: Sequence[Sort] = field(repr=False)

    @property
    def failed(self) -> bool:
        return any(sort.order is None for sort in self.sorts)

    @property
    def violations(self) -> int:
        return sum(len(sort.violations) for sort in self.sorts)

    @property
    def is_valid(self) -> bool:
        return not self.failed and not self.violations

    @cached_property
    def highest(self) -> Sort:
        """The sort of the graph with the highest peak, which includes its subgraphs'."""
        return max(self.sorts, key=lambda sort: sort.memory.peak_bytes if sort.memory else 0)

    @property
    def peak_bytes(self) -> int | None:
        memory = self.highest.memory
        return None if self.failed or memory is None else memory.peak_bytes


@dataclass(frozen=True)
class Ranking(HasHtmlForm):
    outcomes: Sequence[Outcome]
    """Valid orders by peak, then invalid ones, then failures. Ties stay as they were given."""
    in_force: Setting | None = None
    gap: Gap | None = None
    """What the peaks leave out, if that could change the ranking."""

    @property
    def best(self) -> Outcome | None:
        """The lowest peak that a user can ask for, among valid orders. None if there is a gap.

        A tie goes to the setting in force.
        """
        offered = [each for each in self.outcomes if each.setting.is_offered and each.is_valid]
        if self.gap or not offered:
            return None
        present = next((each for each in offered if each.setting == self.in_force), offered[0])
        return offered[0] if is_gain(present.peak_bytes, offered[0].peak_bytes) else present

    @property
    def all_equal(self) -> bool:
        """Whether the choice of setting makes no difference to the peak."""
        peaks = {each.peak_bytes for each in self.outcomes}
        return len(peaks) == 1 and not any(each.violations for each in self.outcomes)

    def of(self, setting: Setting) -> Outcome | None:
        return next((each for each in self.outcomes if each.setting == setting), None)


def rank_settings(
    graphs: Sequence[Graph], settings: Sequence[Setting], in_force: Setting | None = None
) -> Ranking:
    outcomes = []
    with stage(tr("Sorting in every setting"), len(settings)) as progress:
        for setting in settings:
            outcomes.append(Outcome(setting, [sort_graph(graph, setting) for graph in graphs]))
            progress.done += 1
        outcomes.sort(key=lambda each: (each.failed, each.violations > 0, each.peak_bytes or 0))
    peaks = [each.peak_bytes for each in outcomes if each.is_valid and each.setting.is_offered]
    sorts = [sort for outcome in outcomes for sort in outcome.sorts]
    gap = find_gap(sorts, settings_differ=bool(peaks) and is_gain(peaks[-1], peaks[0]))
    return Ranking(outcomes, in_force, gap)
