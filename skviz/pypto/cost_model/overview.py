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


def schedule_with(function: Function, settings: Settings, record: bool = False) -> Schedule | Fault:
    arch, back_pressure = settings.get("arch", DEFAULT_ARCH), settings.get("back_pressure", False)
    return schedule(function, arch=arch, back_pressure=back_pressure, record=record)


def overviews(program: Program, settings: Settings, name: str | None = None) -> list[Overview]:
    """Of every leaf, or of the function with this name."""
    functions, chosen = program.select(name), choose_chip(program, settings.get("chip"))
    found = []
    order = settings.get("order", PROGRAM)
    with stage(tr("Simulating leaves"), len(functions)) as progress:
        for function in functions:
            outcome = schedule_with(function, settings)
            if isinstance(outcome, Schedule):
                outcome.preferring(order)  # now, while the progress shows
            memories = placements(function, chosen.chip.name)
            oversize = (
                None if memories or not function.is_leaf else find_oversize(function, chosen.chip)
            )
            found.append(Overview(function, outcome, order, memories, oversize, chosen))
            progress.done += 1
    return found
