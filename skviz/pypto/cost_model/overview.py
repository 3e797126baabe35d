"""The few figures by which leaves are ranked and compared."""

from dataclasses import dataclass

from skviz.common.options import Settings
from skviz.pypto.cost_model.scheduling import DEFAULT_ARCH, PROGRAM, Schedule, schedule
from skviz.pypto.cost_model.timeline import Timeline
from skviz.pypto.model.chips import ChosenChip, choose_chip
from skviz.pypto.model.graph import Fault
from skviz.pypto.model.hardware import Pipe
from skviz.pypto.model.oversize import Oversize, find_oversize
from skviz.pypto.model.placement import Placement, placements
from skviz.pypto.model.program import Function, Program
from skviz.text import tr
from skviz.work.progress import stage


@dataclass(frozen=True)
class Overview:
    function: Function
    outcome: Schedule | Fault
    order: str
    memories: list[Placement]
    oversize: Oversize | None
    """Looked for only in a leaf that has no placement."""
    chip: ChosenChip

    @property
    def fault(self) -> Fault | None:
        found = self._timeline_or_fault
        return found if isinstance(found, Fault) else None

    @property
    def timeline(self) -> Timeline | None:
        found = self._timeline_or_fault
        return None if isinstance(found, Fault) else found

    @property
    def cycles(self) -> int | None:
        return self.timeline.total_cycles if self.timeline else None

    @property
    def deadlock(self) -> bool:
        return self.timeline is not None and self.timeline.deadlock

    @property
    def overflows(self) -> bool:
        return self.oversize is not None or not all(placement.fits for placement in self.memories)

    @property
    def busiest(self) -> tuple[Pipe, float] | None:
        return next(iter(self.timeline.utilisation.items()), None) if self.timeline else None

    @property
    def _timeline_or_fault(self) -> Timeline | Fault:
        if isinstance(self.outcome, Fault):
            return self.outcome
        estimate = self.outcome.preferring(self.order)
        return estimate if isinstance(estimate, Fault) else estimate.timeline


def overview_of(
    function: Function, settings: Settings, chosen: ChosenChip, record: bool = False
) -> Overview:
    """With `record`, the estimate that its figures come from has a trace."""
    order = settings.get("order", PROGRAM)
    arch, back_pressure = settings.get("arch", DEFAULT_ARCH), settings.get("back_pressure", False)
    outcome = schedule(function, arch=arch, back_pressure=back_pressure, record=record and order)
    memories = placements(function, chosen.chip.name)
    oversize = None if memories or not function.is_leaf else find_oversize(function, chosen.chip)
    return Overview(function, outcome, order, memories, oversize, chosen)


def overviews(
    program: Program, settings: Settings, name: str | None = None, known: Overview | None = None
) -> list[Overview]:
    """Of every leaf, or of the function with this name. `known` is one under these settings."""
    functions, chosen = program.select(name), choose_chip(program, settings.get("chip"))
    found = []
    with stage(tr("Simulating leaves"), len(functions)) as progress:
        for function in functions:
            if known and known.function is function:
                overview = known
            else:
                overview = overview_of(function, settings, chosen)
            _ = overview.timeline  # now, while the progress shows
            found.append(overview)
            progress.done += 1
    return found
