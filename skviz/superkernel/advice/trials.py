"""From remedies to a `Trial`: their replay, their worst case, and what to write for them."""

from collections.abc import Iterable
from functools import cached_property

from skviz.common.options import Settings, merge_settings
from skviz.superkernel.advice.region_diff import region_lines
from skviz.superkernel.advice.remedy import Allowance, Remedy, combined, editing
from skviz.superkernel.advice.replays import Outcome, Replays, Request
from skviz.superkernel.advice.trial import Trial, count_of
from skviz.superkernel.advice.user_options import option_lines, user_options
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.model.edit_targets import EXCLUDED, UNBUILT
from skviz.superkernel.model.edits import Edit
from skviz.superkernel.model.reasons import Reason
from skviz.text.phrases import Text

Remedies = tuple[Remedy, ...]


class Trials:
    def __init__(self, dump: Dump, settings: Settings, run: Run) -> None:
        self.replays = Replays(dump, settings, run)
        self._dump, self._run = dump, run

    @cached_property
    def unchanged(self) -> Outcome:
        return Outcome.of(self._run)

    def of(self, remedies: Remedies, outcome: Outcome) -> Trial:
        """If the remedies uncover kernels that may be in task groups, this replays that too."""
        launches, if_fusible = outcome.launches, None
        if worst_case := self._worst_case(outcome):
            worst = self.replays.outcome(Request(merge_settings(worst_case, combined(remedies))))
            if worst and count_of(worst.launches) > count_of(launches):
                launches, if_fusible = worst.launches, launches
        return Trial(
            remedies,
            launches,
            if_fusible,
            self.needs(remedies, outcome),
            self.lines(remedies, self.unchanged, outcome),
            user_options(self._dump, outcome.options),
            outcome.side_effects,
            worst_case if if_fusible else {},
        )

    def needs(self, remedies: Remedies, outcome: Outcome) -> frozenset[Allowance]:
        reasons = {self.unchanged.ruled_out[kernel] for kernel in self._uncovered(outcome)}
        needs = {need for remedy in remedies for need in remedy.needs}
        if reasons - {Reason.EXCEED_SCOPE_MAX}:
            needs.add(Allowance.EXCLUDED)
        return frozenset(needs)

    def lines(
        self, remedies: Iterable[Remedy], before: Outcome, after: Outcome
    ) -> tuple[Text, ...]:
        lines = [line for remedy in remedies for line in remedy.lines]
        lines += region_lines(self._run.graph, before.regions, after.regions)
        if after.options != before.options:
            lines += option_lines(self._dump, after.options)
        return tuple(lines)

    def _worst_case(self, outcome: Outcome) -> Settings:
        rebuilt = self.unchanged.unbuilt - outcome.unbuilt
        doubts = {
            EXCLUDED: self._uncovered(outcome) & self._dump.hidden_by_regions,
            UNBUILT: rebuilt & self._dump.hidden_by_builds,
        }
        edits = [Edit("task-group", target) for target, kernels in doubts.items() if kernels]
        return editing(edits) if edits else {}

    def _uncovered(self, outcome: Outcome) -> set[int]:
        return self.unchanged.ruled_out.keys() - outcome.ruled_out.keys()
