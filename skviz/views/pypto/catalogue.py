"""A program, with the figures that all its views share."""

from functools import cached_property

from skviz.common.options import Settings
from skviz.pypto.cost_model.overview import Overview, overviews
from skviz.pypto.model.program import Function, Program
from skviz.pypto.model.titles import leaf_titles
from skviz.pypto.tasks.calls import Calls, calls_in
from skviz.pypto.tasks.run import kernel_run
from skviz.views.pypto.parts import Parts

_ESTIMATE_SETTINGS = ("order", "arch", "back_pressure", "chip")


class Catalogue:
    def __init__(self, program: Program) -> None:
        self.program = program
        # These settings have only a few combinations.
        self._ranked: dict[tuple[object, ...], list[Overview]] = {}

    @cached_property
    def parts(self) -> Parts:
        """Refuses a program without a run."""
        return Parts(kernel_run(self.program))

    @cached_property
    def titles(self) -> dict[str, str]:
        return leaf_titles(self.program.leaves)

    @cached_property
    def calls(self) -> dict[str, Calls]:
        return calls_in(self.program)

    def work(self, leaf: Overview) -> int | None:
        """Its calls times its cycles, where both are known."""
        calls = self.calls.get(leaf.function.hash)
        if calls is None or calls.total is None or leaf.cycles is None:
            return None
        return calls.total * leaf.cycles

    def ranked(self, settings: Settings, known: Overview | None = None) -> list[Overview]:
        """After those that deadlock: by work or, where that is not known, by cycles."""
        key = tuple(map(settings.get, _ESTIMATE_SETTINGS))
        if key not in self._ranked:
            leaves = overviews(self.program, settings, known=known) if self.program.leaves else []
            self._ranked[key] = sorted(
                leaves,
                key=lambda leaf: (not leaf.deadlock, -(self.work(leaf) or 0), -(leaf.cycles or 0)),
            )
        return self._ranked[key]

    @cached_property
    def first(self) -> Function:
        """The leaf that stopped the compiler, or else the slowest.

        That is under PyPTO's defaults, so that a what-if does not switch to another leaf.
        """
        leaves = self.program.select(None)
        if len(leaves) == 1:
            return leaves[0]
        places = {id(leaf): place for place, leaf in enumerate(leaves)}

        def key(leaf: Overview) -> tuple[bool, bool, int, int]:
            return (
                not leaf.oversize,
                not leaf.deadlock,
                -(leaf.cycles or 0),
                places[id(leaf.function)],
            )

        return min(self.ranked({}), key=key).function

    def chosen(self, settings: Settings) -> Function:
        name = settings.get("function")
        return self.program.function(name) if name else self.first
