"""An advisor's results as a report, which the command prints and the Markdown export includes."""

import shlex
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from skviz.common.options import Settings, as_arguments
from skviz.superkernel.advice.advisor import Advisor
from skviz.superkernel.advice.remedy import Effort, Trial
from skviz.superkernel.reports.summary import advice_warning, launches_json, trust_json
from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.superkernel.sentences import words_for
from skviz.text import tr
from skviz.text.phrases import Phrase


class Suggestion(NamedTuple):
    """One trial, in words. It leaves out the repair that it builds on, if there is one."""

    title: str
    listed_title: str
    """Also says that it builds on a repair."""
    launches: int | None
    effort: str
    snippet: str
    risks: str
    command: str
    """The flags that replay it."""
    remedies: Sequence[object]
    """Their keys, by which a report avoids printing one twice."""


class AdviceReport:
    def __init__(
        self,
        checked: CheckedRun,
        advisor: Advisor,
        arguments: Callable[[Settings], list[str]] = as_arguments,
    ) -> None:
        """`arguments` gives the command line that replays a trial's changes."""
        self._checked = checked
        self._advisor = advisor
        self._arguments = arguments
        self._say = words_for(checked.run.graph).text

    @property
    def warning(self) -> str | None:
        phrase = advice_warning(self._checked)
        return self._say(phrase) if phrase else None

    def suggestions(self, trials: Sequence[Trial]) -> list[Suggestion]:
        advisor = self._advisor
        return [
            self._suggestion(trial, advisor.own_part(trial), advisor.short_title(trial))
            for trial in trials
        ]

    def by_effort(self) -> dict[str, list[Suggestion]]:
        """The improvements, under a heading for each effort."""
        improvements = self._advisor.improvements
        return {
            self._effort(effort): self.suggestions([t for t in improvements if t.effort is effort])
            for effort in Effort
        }

    @property
    def plan(self) -> Suggestion:
        plan = self._advisor.plan
        return self._suggestion(plan, plan, plan.title)

    @property
    def plan_steps(self) -> list[Suggestion]:
        plan = self._advisor.plan
        steps = (plan._replace(remedies=(remedy,)) for remedy in plan.remedies)
        return [self._suggestion(plan, step, step.title) for step in steps]

    @property
    def plan_in_one_line(self) -> str | None:
        """If the plan is a single suggestion that the report has listed already."""
        plan = self._advisor.plan
        if plan not in self._advisor.advice or len(plan.remedies) != 1:
            return None
        return tr(
            "Plan for today: {0:launch/launches}, by this alone: {1}.",
            plan.launches.after,
            self._say(plan.title),
        )

    def json(self) -> dict[str, Any]:
        advisor = self._advisor
        steps = [step.title for step in self.plan_steps]
        return {
            "warning": self.warning,
            **trust_json(self._checked),
            "launches": launches_json(self._checked.run.launches),
            "advice": [self._json(trial) for trial in advisor.advice],
            "plan": {**self._json(advisor.plan), "steps": steps},
            "replays": advisor.replays,
        }

    def _json(self, trial: Trial) -> dict[str, Any]:
        return {
            "title": self._say(trial.title),
            "effort": trial.effort,
            "args": self._arguments(trial.changes),
            "launches": trial.launches.after,
            "write": trial.snippet,
            "risk": self._say(("sentences", [*trial.risks, ("not_speed",)])),
        }

    def _suggestion(self, trial: Trial, shown: Trial, listed_title: Phrase) -> Suggestion:
        return Suggestion(
            self._say(shown.title),
            self._say(listed_title),
            trial.launches.after,
            self._effort(trial.effort),
            shown.snippet,
            self._say(("sentences", shown.risks)),
            shlex.join(self._arguments(trial.changes)),
            [remedy.key for remedy in shown.remedies],
        )

    def _effort(self, effort: Effort) -> str:
        return self._say((f"effort.{effort.value}",))
