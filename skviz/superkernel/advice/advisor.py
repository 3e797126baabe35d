"""Replaying remedies: each alone, and then those for today together."""

from collections.abc import Iterator, Sequence
from itertools import islice

from skviz.common.options import Settings, merge_settings
from skviz.errors import SkvizError
from skviz.superkernel.advice.option_remedies import option_remedies
from skviz.superkernel.advice.region_remedies import one_name_for_all
from skviz.superkernel.advice.remedies import KINDS_FOR_TODAY, remedies_for
from skviz.superkernel.advice.remedy import Effort, Remedy, Trial, combined
from skviz.superkernel.causes.explanation import Explanation
from skviz.superkernel.causes.findings import Finding, Severity, group
from skviz.superkernel.compiler.run import Launches, Run
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.runs.what_if import replay_dump
from skviz.text.phrases import Phrase
from skviz.work.progress import stage

MAX_SINGLE_REPLAYS = 60
MAX_REPAIRS = 4
PLAN_NODES = 200_000
FEWEST_PLAN_REPLAYS, MOST_PLAN_REPLAYS = 16, 150
"""The plan gets as many replays as make up `PLAN_NODES` nodes, within these bounds."""


class Advisor:
    """Does its work as `work()` is iterated. Other threads may read its results meanwhile."""

    def __init__(self, dump: Dump, settings: Settings, explanation: Explanation) -> None:
        self._dump = dump
        self._settings = settings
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
        self.replays = 0
        self.untried = 0
        """The findings that the bound on replays left without a trial."""
        self.is_finished = False
        affordable = PLAN_NODES // max(len(run.graph.nodes), 1)
        self._plan_replays = min(max(affordable, FEWEST_PLAN_REPLAYS), MOST_PLAN_REPLAYS)
        self._replayed: dict[object, Launches | None] = {}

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
        with stage("Replaying remedies", total=100) as progress:
            for _ in self.work():
                progress.done = int(100 * self.share_done)
        return self

    def work(self) -> Iterator[None]:
        """Yields after each replay, so that whoever stops iterating has cancelled it."""
        explanation = self._explanation
        if not explanation.run.compiles:
            yield from self._repair()
            if self.baseline.remedies:
                explanation = Explanation(self._run(self.baseline.remedies))
        if explanation.run.compiles:
            yield from self._try_each(explanation)
        yield from self._search_plan()
        self.is_finished = True

    def _repair(self) -> Iterator[None]:
        """Mend failures, one behind another, until the model compiles."""
        failure = self._explanation.findings[0]
        for first in remedies_for(self._explanation.run, failure):
            remedies: tuple[Remedy, ...] = (first,)
            for _ in range(MAX_REPAIRS):
                trial = self._try(remedies)
                yield
                if trial is None or trial.launches.after is not None:
                    break
                run = self._run(remedies)
                remedies += tuple(remedies_for(run, _findings(run)[0])[:1])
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

        for remedy in _general_remedies(run):
            attempt(remedy)
            yield
        for finding in explanation.findings:
            if len(tried) >= MAX_SINGLE_REPLAYS:
                self.untried += finding.severity is Severity.COST
                continue
            trials: list[Trial] = []
            for remedy in remedies_for(run, finding):
                trials += filter(None, [attempt(remedy)])
                yield
            shown_as = originals.get((finding.kind, finding.subject), finding)
            self.by_finding[shown_as] = sorted(trials, key=lambda trial: trial.cost)

    def _search_plan(self) -> Iterator[None]:
        """Best first. Each combination has its own findings, as one fix can uncover the next."""
        today = [trial for trial in self.advice if trial.effort is Effort.TODAY]
        start = self.baseline if self.baseline.effort is Effort.TODAY else self.plan
        self.plan = min([start, *today], key=lambda trial: trial.cost)
        frontier, seen = [start], {_identity(start.remedies)}
        last_replay = self.replays + self._plan_replays
        while frontier and self.replays < last_replay:
            best = min(frontier, key=lambda trial: trial.cost)
            frontier.remove(best)
            for remedy in islice(self._next_steps(best), last_replay - self.replays):
                remedies = (*best.remedies, remedy)
                if _identity(remedies) not in seen and (trial := self._try(remedies)):
                    seen.add(_identity(remedies))
                    frontier.append(trial)
                    self.plan = min(self.plan, trial, key=lambda trial: trial.cost)
                yield

    def _next_steps(self, trial: Trial) -> Iterator[Remedy]:
        run = self._run(trial.remedies)
        settled = trial.changes.keys() - {"edit"}
        proposals = (
            remedy
            for finding in _findings(run)
            if finding.kind in KINDS_FOR_TODAY
            for remedy in remedies_for(run, finding)
        )
        for remedy in (*_general_remedies(run), *proposals):
            if remedy.effort is Effort.TODAY and settled.isdisjoint(remedy.changes):
                yield remedy

    def _run(self, remedies: Sequence[Remedy]) -> Run:
        if not remedies:
            return self._explanation.run
        self.replays += 1
        return replay_dump(self._dump, merge_settings(self._settings, combined(remedies)))

    def _try(self, remedies: tuple[Remedy, ...]) -> Trial | None:
        """None if the compiler would refuse the changed model."""
        identity = _identity(remedies)
        if identity not in self._replayed:
            try:
                self._replayed[identity] = self._run(remedies).launches
            except SkvizError:
                self._replayed[identity] = None
        launches = self._replayed[identity]
        return Trial(remedies, launches) if launches else None


def _identity(remedies: Sequence[Remedy]) -> object:
    """Edits must keep their order; options have none."""
    return frozenset(combined(remedies).items())


def _findings(run: Run) -> Sequence[Finding]:
    return group(Explanation(run).obstructions())


def _general_remedies(run: Run) -> list[Remedy]:
    return [*option_remedies(run), *one_name_for_all(run)]
