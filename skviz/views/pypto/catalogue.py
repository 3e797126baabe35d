"""All the leaves of a program, with the figures that its runs share."""

from functools import cache, cached_property

from skviz.common.options import Settings
from skviz.pypto.cost_model.overview import Overview, overviews
from skviz.pypto.model.program import Function, Program

_ESTIMATE_SETTINGS = ("order", "arch", "back_pressure")


class Catalogue:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._ranked = cache(self._rank)  # these settings have only a few combinations

    def ranked(self, settings: Settings) -> list[Overview]:
        """Slowest first, after those that deadlock and before those without an estimate."""
        relevant = ((name, settings[name]) for name in _ESTIMATE_SETTINGS if name in settings)
        return self._ranked(tuple(relevant))

    @cached_property
    def slowest(self) -> Function:
        """Under PyPTO's defaults, so that a what-if does not switch to another leaf."""
        self.program.select(None)  # refuses a program without leaves
        return self.ranked({})[0].function

    def chosen(self, settings: Settings) -> Function:
        name = settings.get("function")
        return self.program.function(name) if name else self.slowest

    def _rank(self, settings: tuple[tuple[str, object], ...]) -> list[Overview]:
        leaves = overviews(self.program.leaves, dict(settings))
        return sorted(leaves, key=lambda leaf: (not leaf.deadlock, -(leaf.cycles or 0)))
