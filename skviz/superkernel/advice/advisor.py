"""Replaying remedies: each alone, and then those that are allowed together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import chain
from math import inf

from skviz.common.html_form import HasHtmlForm
from skviz.common.options import Settings
from skviz.superkernel.advice.plan_search import PlanSearch, plan_request, replay_budget
from skviz.superkernel.advice.remedies import general_remedies, next_remedies, remedies_for
from skviz.superkernel.advice.remedy import Allowed, Remedy, combined
from skviz.superkernel.advice.replays import Outcome, Request
from skviz.superkernel.advice.trial import SideEffects, Trial
from skviz.superkernel.advice.trials import Remedies, Trials
from skviz.superkernel.advice.user_options import is_from_vllm_ascend, user_options
from skviz.superkernel.causes.cause import Kind
from skviz.superkernel.causes.explanation import Explanation
from skviz.superkernel.causes.findings import Finding, Severity
from skviz.superkernel.model.dump import Dump
from skviz.text import msg
from skviz.text.phrases import Phrase
from skviz.work.jobs import Job

WORKING = msg("Replaying remedies")
MAX_SINGLE_REPLAYS = 60
MAX_REPAIRS = 4
_MENDED_BY_ONE_NAME = (Kind.OTHER_REGION, Kind.NESTED_REGION)


class Advisor(HasHtmlForm):
    """Does its work as `work()` is iterated. Other threads may read its results meanwhile."""

    def __init__(
        self,
        dump: Dump,
        settings: Settings,
        explanation: Explanation,
        allowed: Allowed = frozenset(),
    ) -> None:
        self.allowed = allowed
        """What the plan may do, beyond safe changes to options and regions."""
        self._dump, self._settings, self._explanation = dump, settings, explanation
        run = explanation.run
        self.baseline = Trial((), run.launches, options=user_options(dump, run.options))
        """What advice must beat: the run itself or, if that fails, its repair."""
        self.trials: list[Trial] = []
        """Each remedy, on top of the baseline. Those that make things worse are here too."""
        self.repairs: list[Trial] = []
        """What makes a failing compilation succeed. The first becomes the baseline."""
        self.by_finding: dict[Finding, list[Trial]] = {}
        """Best first. A trial is under only one finding, so that its saving is counted once."""
        self.plan = self.baseline
        self.untried = 0
        """The findings that the bound on replays left without a trial."""
        self.is_finished = False
        self._budget = replay_budget(len(run.graph.nodes), allowed)
        self._trials = Trials(dump, settings, run)
        self._by_remedy: dict[object, Trial | None] = {}
        self._outcomes: dict[object, Outcome] = {}
        self._mended: dict[object, list[Finding]] = defaultdict(list)

    def allowing(self, allowed: Allowed) -> "Advisor":
        """A new advisor, with its work still to do."""
        return Advisor(self._dump, self._settings, self._explanation, allowed)

    @property
    def replays(self) -> int:
        return self._trials.replays.count

    @property
    def advice(self) -> list[Trial]:
        """What makes the compilation succeed, and then what lowers the launches; best first."""
        return [*self.repairs, *self.improvements]

    @property
    def improvements(self) -> list[Trial]:
        """What beats the baseline, or may do so, ranked by what is sure."""
        better = [trial for trial in self.trials if trial.cost[1] < self.baseline.cost[0]]
        return sorted(better, key=lambda trial: trial.cost)

    def findings_of(self, trial: Trial) -> list[Finding]:
        """The findings that a single remedy, or a repair, is meant to mend."""
        return self._mended.get(_key(trial.remedies), [])

    def shared_with(self, finding: Finding) -> list[Trial]:
        """The advice for a finding whose saving is counted under another, or under none."""
        own = self.by_finding.get(finding, [])
        return [
            each for each in self.advice if finding in self.findings_of(each) and each not in own
        ]

    def own_part(self, trial: Trial) -> Trial:
        """A trial without the repair that it builds on, for lists that have shown that."""
        if trial in self.repairs or not self.baseline.remedies:
            return trial
        own = trial.remedies[len(self.baseline.remedies) :]
        before, after = (self._outcomes[_key(each.remedies)] for each in (self.baseline, trial))
        return trial._replace(remedies=own, lines=self._trials.lines(own, before, after))

    def short_title(self, trial: Trial) -> Phrase:
        own = self.own_part(trial)
        return own.title if own == trial else ("remedy.after_repair", own.title)

    @cached_property
    def side_effects_now(self) -> SideEffects:
        return SideEffects.of(self._explanation.run)

    @cached_property
    def is_for_vllm_ascend(self) -> bool:
        return is_from_vllm_ascend(self._dump)

    @property
    def share_done(self) -> float:
        """Roughly: the plan may need fewer replays than it is allowed."""
        singles = min(len(self._explanation.findings), MAX_SINGLE_REPLAYS)
        return min(self.replays / (singles + self._budget), 0.99)

    def finish(self) -> "Advisor":
        Job(WORKING, self.work()).finish()
        return self

    def work(self) -> Iterator[float]:
        """The steps of a `Job`: it yields the share that is done after each replay."""
        for _ in self._steps():
            yield self.share_done

    def _steps(self) -> Iterator[None]:
        explanation = self._explanation
        if not explanation.run.compiles:
            yield from self._repair()
            if self.baseline.remedies:
                explanation = Explanation(self._trials.replays.run(self.baseline.changes))
        if explanation.run.compiles:
            yield from self._try_each(explanation)
            yield from self._search_plan(explanation)
        self.is_finished = True

    def _repair(self) -> Iterator[None]:
        """Fix one failure after another, until the model compiles."""
        failure = self._explanation.findings[0]
        for first in remedies_for(self._explanation.run, failure):
            remedies: Remedies = (first,)
            for _ in range(MAX_REPAIRS):
                request = Request(combined(remedies), inf, self.allowed)
                outcome = self._trials.replays.outcome(request)
                yield
                if outcome and outcome.launches.after is not None:
                    self._add_repair(self._trial(remedies, outcome), failure)
                if not outcome or outcome.launches.after is not None or not outcome.next_remedies:
                    break
                remedies += (outcome.next_remedies[0],)
        self.by_finding[failure] = list(self.repairs)
        self.baseline = next(iter(self.repairs), self.baseline)

    def _add_repair(self, trial: Trial, failure: Finding) -> None:
        if all(trial.lines != each.lines for each in self.repairs):
            self._mended[_key(trial.remedies)].append(failure)
            self.repairs.append(trial)

    def _try_each(self, explanation: Explanation) -> Iterator[None]:
        general = general_remedies(explanation.run)
        self._trials.replays.work_on([self._request(remedy) for remedy in general])
        originals = {(each.kind, each.subject): each for each in self._explanation.findings}
        findings = explanation.findings
        proposed_for = cache(partial(remedies_for, explanation.run))

        def upcoming() -> Iterator[Request]:
            remedies = chain(general, chain.from_iterable(map(proposed_for, findings)))
            return map(self._request, remedies)

        for remedy in general:
            trial = self._try(remedy, upcoming())
            if trial and "edit" in remedy.changes:
                by_names = (each for each in originals.values() if each.kind in _MENDED_BY_ONE_NAME)
                self._mended[_key(trial.remedies)] += by_names
            yield
        credited: list[Trial] = []
        for finding in findings:
            if len(self._by_remedy) >= MAX_SINGLE_REPLAYS:
                self.untried += finding.severity is Severity.COST
                continue
            shown_as = originals.get((finding.kind, finding.subject), finding)
            first_new = len(credited)
            for remedy in proposed_for(finding):
                if trial := self._try(remedy, upcoming()):
                    mended = self._mended[_key(trial.remedies)]
                    mended += [] if shown_as in mended else [shown_as]
                    credited += [] if trial in credited else [trial]
                yield
            self.by_finding[shown_as] = sorted(credited[first_new:], key=lambda each: each.cost)

    def _request(self, remedy: Remedy) -> Request:
        remedies = (*self.baseline.remedies, remedy)
        if not remedy.needs <= self.allowed:
            return Request(combined(remedies))
        return plan_request(remedies, self.baseline.cost[0], self.allowed, self._budget)

    def _try(self, remedy: Remedy, upcoming: Iterator[Request]) -> Trial | None:
        """None if the compiler would refuse the changed model."""
        if remedy.key not in self._by_remedy:
            outcome = self._trials.replays.outcome(self._request(remedy), upcoming)
            self._by_remedy[remedy.key] = outcome and self._add(remedy, outcome)
        return self._by_remedy[remedy.key]

    def _add(self, remedy: Remedy, outcome: Outcome) -> Trial:
        """Remedies that give the same code are one trial. Each other has its own title."""
        titles = [trial.remedies[-1].title for trial in self.trials]
        namesakes = sum(remedy.title in (title, *title[1:2]) for title in titles)
        if namesakes:
            remedy = remedy._replace(title=("remedy.variant", remedy.title, namesakes + 1))
        trial = self._trial((*self.baseline.remedies, remedy), outcome)
        if same := next((each for each in self.trials if each.lines == trial.lines), None):
            return same
        self.trials.append(trial)
        return trial

    def _trial(self, remedies: Remedies, outcome: Outcome) -> Trial:
        self._outcomes[_key(remedies)] = outcome
        return self._trials.of(remedies, outcome)

    def _search_plan(self, explanation: Explanation) -> Iterator[None]:
        start, before = self.baseline, self.baseline.cost[0]
        allowed = [trial for trial in self.advice if trial.needs <= self.allowed]
        self.plan = min([self.plan, *allowed], key=lambda trial: trial.cost)
        if not start.needs <= self.allowed:
            return
        savings = {key: before - trial.cost[1] for key, trial in self._by_remedy.items() if trial}
        search = PlanSearch(self._trials, self.allowed, self._budget, savings)
        first_steps = next_remedies(explanation.run, explanation.findings, self.allowed)
        for best in search.improve(start, first_steps):
            self.plan = min(self.plan, best, key=lambda trial: trial.cost)
            yield


def _key(remedies: Sequence[Remedy]) -> object:
    return tuple(remedy.key for remedy in remedies)
