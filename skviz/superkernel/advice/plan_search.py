"""Searching for the best combination of remedies.

It goes on from the best combination so far, with the remedy that saved most alone. Each
combination is explained again, since one fix can uncover the next. When nothing improves the best,
it goes back to the others.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import inf
from typing import NamedTuple

from skviz.superkernel.advice.remedy import Allowed, Remedy, combined
from skviz.superkernel.advice.replays import Outcome, Request
from skviz.superkernel.advice.trial import Trial, count_of
from skviz.superkernel.advice.trials import Remedies, Trials

PLAN_NODES = 200_000
FEWEST_REPLAYS, MOST_REPLAYS = 16, 150
"""The search gets as many replays as make up `PLAN_NODES` nodes, within these bounds."""


def replay_budget(node_count: int, allowed: Allowed) -> int:
    """Each allowance brings more remedies to combine."""
    affordable = min(max(PLAN_NODES // max(node_count, 1), FEWEST_REPLAYS), MOST_REPLAYS)
    return affordable + FEWEST_REPLAYS * len(allowed)


class _Step(NamedTuple):
    remedies: Remedies
    before: float
    """The launches without its last remedy, if all that it uncovers is fusible."""


class PlanSearch:
    def __init__(
        self, trials: Trials, allowed: Allowed, budget: int, savings: Mapping[object, float]
    ) -> None:
        """`savings` has what each remedy saved alone, by its key."""
        self._trials, self._allowed, self._budget, self._savings = trials, allowed, budget, savings
        self._steps: list[_Step] = []
        self._seen: set[frozenset[object]] = set()
        self._failures: Counter[object] = Counter()
        self._given_up: set[object] = set()

    def improve(self, start: Trial, remedies: Sequence[Remedy]) -> Iterator[Trial]:
        """Yields the best plan so far after each replay. `remedies` are those for `start`."""
        replays, best = self._trials.replays, start
        self._extend(start.remedies, count_of(start.launches), remedies)
        last_replay = replays.count + self._budget
        while self._steps and replays.count < last_replay:
            self._steps.sort(key=self._rank)
            step = self._steps.pop(0)
            outcome = replays.outcome(self._request(step), map(self._request, self._steps))
            if outcome is None or count_of(outcome.launches) >= step.before:
                self._note_failure(step.remedies[-1])
            if outcome and self._trials.needs(step.remedies, outcome) <= self._allowed:
                best = self._better(best, step.remedies, outcome)
                if outcome.launches.after is not None:
                    self._extend(step.remedies, outcome.launches.after, outcome.next_remedies)
            yield best
        replays.stop()

    def _note_failure(self, remedy: Remedy) -> None:
        """A large model gives up a remedy that has saved nothing alone, nor with the best."""
        self._failures[remedy.key] += 1
        if self._budget < MOST_REPLAYS and self._savings.get(remedy.key, 1) <= 0:
            self._given_up.add(remedy.key)
            self._steps = [each for each in self._steps if each.remedies[-1].key != remedy.key]

    def _better(self, best: Trial, remedies: Remedies, outcome: Outcome) -> Trial:
        launches = count_of(outcome.launches)
        if (launches, launches, len(remedies)) >= best.cost:
            return best
        return min(best, self._trials.of(remedies, outcome), key=lambda trial: trial.cost)

    def _extend(self, done: Remedies, launches: float, remedies: Sequence[Remedy]) -> None:
        options_set = combined(done).keys() - {"edit"}
        for remedy in remedies:
            if remedy.key in self._given_up:
                continue
            combination = frozenset(each.key for each in (*done, remedy))
            if combination not in self._seen and options_set.isdisjoint(remedy.changes):
                self._seen.add(combination)
                self._steps.append(_Step((*done, remedy), launches))

    def _rank(self, step: _Step) -> tuple[float, int, int, float]:
        key = step.remedies[-1].key
        return step.before, len(step.remedies), self._failures[key], -self._savings.get(key, 0)

    def _request(self, step: _Step) -> Request:
        return plan_request(step.remedies, step.before, self._allowed, self._budget)


def plan_request(remedies: Remedies, before: float, allowed: Allowed, budget: int) -> Request:
    """Only a small model can afford to go on from a step that saves nothing."""
    return Request(combined(remedies), inf if budget >= MOST_REPLAYS else before - 1, allowed)
