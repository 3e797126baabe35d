"""Replaying remedies: each alone, and then those for today together."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import chain

from skviz.common.options import Settings
from skviz.superkernel.advice.option_remedies import option_remedies
from skviz.superkernel.advice.region_remedies import one_name_for_all
from skviz.superkernel.advice.remedies import KINDS_FOR_TODAY, remedies_for
from skviz.superkernel.advice.remedy import Effort, Remedy, Trial
from skviz.superkernel.advice.replays import Replays, identity
from skviz.superkernel.causes.explanation import Explanation
from skviz.superkernel.causes.findings import Finding, Severity, group
from skviz.superkernel.compiler.run import Run
from skviz.superkernel.model.dump import Dump
from skviz.text import msg
from skviz.text.phrases import Phrase
from skviz.work.jobs import Job

WORKING = msg("Replaying remedies")
MAX_SINGLE_REPLAYS = 60
MAX_REPAIRS = 4
PLAN_NODES = 200_000
FEWEST_PLAN_REPLAYS, MOST_PLAN_REPLAYS = 16, 150
"""The plan gets as many replays as make up `PLAN_NODES` nodes, within these bounds."""


class Advisor:
    """Does its work as `work()` is iterated. Other threads may read its results meanwhile."""

    def __init__(self, dump: Dump, settings: Settings, explanation: Explanation) -> None:
        self._explanation = explanation
        run = explanation.run
        self.baseline = Trial((), run.launches)
        """What advice must beat: the run itself or, if that fails, its repair."""
        self.trials: list[Trial] = []
        """Each remedy, on top of the baseline. Those that make things worse are here too."""
        self.repairs: list[Trial] = []
        """What makes a failing compilation succeed. The first becomes the baseline."""
        self.by_finding: dict[Finding, list[Trial]] = {}
        self.plan = self.baseline
        self.untried = 0
        """The findings that the bound on replays left without a trial."""
        self.is_finished = False
        affordable = PLAN_NODES // max(len(run.graph.nodes), 1)
        self._plan_replays = min(max(affordable, FEWEST_PLAN_REPLAYS), MOST_PLAN_REPLAYS)
        self._replays = Replays(dump, settings, run)

    @property
    def replays(self) -> int:
        return self._replays.count

    @property
    def advice(self) -> list[Trial]:
        """What makes the compilation succeed, and then what lowers the launches; best first."""
        return [*self.repairs, *self.improvements]

    @property
    def improvements(self) -> list[Trial]:
        """What beats the baseline, best first."""
        better = [trial for trial in self.trials if trial.cost[0] < self.baseline.cost[0]]
        return sorted(better, key=lambda trial: trial.cost)

    def own_part(self, trial: Trial) -> Trial:
        """A trial without the repair that it builds on, for lists that have shown that."""
        if trial in self.repairs:
            return trial
        return trial._replace(remedies=trial.remedies[len(self.baseline.remedies) :])

    def short_title(self, trial: Trial) -> Phrase:
        own = self.own_part(trial)
        return own.title if own == trial else ("remedy.after_repair", own.title)

    @property
    def share_done(self) -> float:
        """Roughly: the plan may need fewer replays than it is allowed."""
        singles = min(len(self._explanation.findings), MAX_SINGLE_REPLAYS)
        return min(self.replays / (singles + self._plan_replays), 0.99)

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
                explanation = Explanation(self._replays.run(self.baseline.remedies))
        if explanation.run.compiles:
            yield from self._try_each(explanation)
        yield from self._search_plan()
        self._replays.expect(())
        self.is_finished = True

    def _repair(self) -> Iterator[None]:
        """Fix one failure after another, until the model compiles."""
        failure = self._explanation.findings[0]
        for first in remedies_for(self._explanation.run, failure):
            remedies: tuple[Remedy, ...] = (first,)
            for _ in range(MAX_REPAIRS):
                trial = self._try(remedies)
                yield
                if trial is None or trial.launches.after is not None:
                    break
                remedies += tuple(self._replays.examine(remedies, _first_repair))
            if trial and trial.launches.after is not None:
                self.repairs.append(trial)
        self.by_finding[failure] = list(self.repairs)
        self.baseline = next(iter(self.repairs), self.baseline)

    def _try_each(self, explanation: Explanation) -> Iterator[None]:
        run = explanation.run
        originals = {(each.kind, each.subject): each for each in self._explanation.findings}
        tried: dict[object, Trial] = {}

        def attempt(remedy: Remedy) -> Trial | None:
            if remedy.key not in tried and (trial := self._try((*self.baseline.remedies, remedy))):
                tried[remedy.key] = trial
                self.trials.append(trial)
            return tried.get(remedy.key)

        general, proposed_for = _general_remedies(run), cache(partial(remedies_for, run))
        proposals = chain(general, chain.from_iterable(map(proposed_for, explanation.findings)))
        repair = self.baseline.remedies
        self._replays.expect((*repair, remedy) for remedy in proposals)
        for remedy in general:
            attempt(remedy)
            yield
        for finding in explanation.findings:
            if len(tried) >= MAX_SINGLE_REPLAYS:
                self.untried += finding.severity is Severity.COST
                continue
            trials: list[Trial] = []
            for remedy in proposed_for(finding):
                trials += filter(None, [attempt(remedy)])
                yield
            shown_as = originals.get((finding.kind, finding.subject), finding)
            self.by_finding[shown_as] = sorted(trials, key=lambda trial: trial.cost)

    def _search_plan(self) -> Iterator[None]:
        """Best first. Each combination has its own findings, as one fix can uncover the next."""
        today = [trial for trial in self.advice if trial.effort is Effort.TODAY]
        start = self.baseline if self.baseline.effort is Effort.TODAY else self.plan
        self.plan = min([start, *today], key=lambda trial: trial.cost)
        frontier, seen = [start], {identity(start.remedies)}
        last_replay = self.replays + self._plan_replays
        while frontier and self.replays < last_replay:
            best = min(frontier, key=lambda trial: trial.cost)
            frontier.remove(best)
            steps = self._next_steps(best, last_replay - self.replays)
            self._replays.expect(steps)
            for remedies in steps:
                if identity(remedies) not in seen and (trial := self._try(remedies)):
                    seen.add(identity(remedies))
                    frontier.append(trial)
                    self.plan = min(self.plan, trial, key=lambda trial: trial.cost)
                yield

    def _next_steps(self, trial: Trial, most: int) -> list[tuple[Remedy, ...]]:
        """The trial's remedies with one more, which sets no option that they have set."""
        settled = trial.changes.keys() - {"edit"}
        proposals = self._replays.examine(trial.remedies, _remedies_for_today)
        fitting = [remedy for remedy in proposals if settled.isdisjoint(remedy.changes)]
        return [(*trial.remedies, remedy) for remedy in fitting[:most]]

    def _try(self, remedies: tuple[Remedy, ...]) -> Trial | None:
        """None if the compiler would refuse the changed model."""
        launches = self._replays.launches(remedies)
        return Trial(remedies, launches) if launches else None


def _first_repair(run: Run) -> Sequence[Remedy]:
    return remedies_for(run, _findings(run)[0])[:1]


def _remedies_for_today(run: Run) -> list[Remedy]:
    remedies = _general_remedies(run)
    for finding in _findings(run):
        if finding.kind in KINDS_FOR_TODAY:
            remedies += remedies_for(run, finding)
    return [remedy for remedy in remedies if remedy.effort is Effort.TODAY]


def _findings(run: Run) -> Sequence[Finding]:
    return group(Explanation(run).obstructions())


def _general_remedies(run: Run) -> list[Remedy]:
    return [*option_remedies(run), *one_name_for_all(run)]
