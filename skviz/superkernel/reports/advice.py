"""An advisor's results in words, for the command, the Markdown export and the app."""

import shlex
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

from skviz.common.options import Settings, as_arguments
from skviz.superkernel.advice.advisor import Advisor
from skviz.superkernel.advice.remedy import Allowance, Allowed, Effort
from skviz.superkernel.advice.trial import Trial
from skviz.superkernel.reports.summary import advice_warning, launches_json, trust_json
from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.superkernel.sentences import words_for
from skviz.text import tr


class Suggestion(NamedTuple):
    title: str
    launches: int | None
    snippet: str
    remarks: list[str]
    """Its other outcome, what it mends or does besides, and its risks."""
    command: str
    """The flags that replay it."""


class Part(NamedTuple):
    heading: str
    suggestions: list[Suggestion]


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

    def parts(self) -> list[Part]:
        """The repairs, and then the improvements by effort, each without the repair below it."""
        advisor = self._advisor
        groups = {tr("What makes it compile"): advisor.repairs}
        for effort in Effort:
            heading = self._say((f"effort.{effort.value}",))
            if advisor.repairs:
                on_top = advisor.baseline.launches.after
                heading = tr("{0}, on top of the first fix ({1:launch/launches})", heading, on_top)
            groups[heading] = [trial for trial in advisor.improvements if trial.effort is effort]
        return [Part(name, list(map(self._single, each))) for name, each in groups.items() if each]

    @property
    def plan_heading(self) -> str:
        if allowed := self._advisor.allowed:
            return tr("Plan with --allow {0}", _listed(allowed))
        return tr("Plan for today")

    @property
    def plan(self) -> Suggestion | None:
        plan = self._advisor.plan
        if not plan.remedies:
            return None
        remarks = [*self.other_outcome(plan), *self.side_effects(), self._risk(plan)]
        title, command = self._say(plan.title), self._command(plan)
        return Suggestion(title, plan.launches.after, plan.snippet, remarks, command)

    def closing(self) -> list[str]:
        advisor = self._advisor
        lines = self.plan_limits()
        if advisor.untried:
            lines.append(self._say(("advice.untried", advisor.untried)))
        if advisor.advice:
            lines += map(self._say, [("advice.alone",), ("not_speed",)])
        return lines

    def plan_limits(self) -> list[str]:
        """Why there is no plan, or what a bolder one could add."""
        advisor = self._advisor
        wanted = frozenset(need for trial in advisor.advice for need in trial.needs)
        if wanted <= advisor.allowed:
            return [] if advisor.plan.remedies else [self._say(("advice.none",))]
        flag = f"--allow {_listed(wanted | advisor.allowed)}"
        if advisor.plan.remedies:
            return [tr("{0} searches for a bolder plan, with the other changes too.", flag)]
        return [tr("There is no plan, since each change that helps must be allowed: {0}", flag)]

    def other_outcome(self, trial: Trial) -> list[str]:
        if trial.if_fusible is None:
            return []
        outcome = tr(
            "That is if the kernels that it uncovers are in task groups, which the dump cannot "
            "show. If they are fusible: {0:launch/launches}.",
            trial.if_fusible.after,
        )
        return [outcome]

    def side_effects(self) -> list[str]:
        """What the plan does to the largest super kernel, and to other streams."""
        plan, checked = self._advisor.plan, self._checked
        if (after := plan.side_effects) is None:
            return []
        before = self._advisor.side_effects_now if checked.run.compiles else None

        def change(field: str) -> str:
            now = f"{getattr(after, field):,}"
            return f"{getattr(before, field):,} → {now}" if before else now

        lines = [tr("Kernels in the largest super kernel: {0}.", change("largest"))]
        if len(checked.run.graph.streams) == 1:
            lines.append(tr("There is no other stream to hold up."))
        else:
            lines.append(
                tr(
                    "Super kernels that span several streams: {0}. Those that may keep another "
                    "stream waiting for cores: {1}.",
                    change("spanning"),
                    change("crowding"),
                )
            )
        if plan.if_fusible:
            lines.append(tr("These figures take what it uncovers to be fusible."))
        return lines

    def json(self) -> dict[str, Any]:
        advisor, plan = self._advisor, self._advisor.plan
        effects = plan.side_effects and {
            "before": advisor.side_effects_now._asdict() if self._checked.run.compiles else None,
            "after": plan.side_effects._asdict(),
        }
        steps = [self._say(remedy.title) for remedy in plan.remedies]
        return {
            "warning": self.warning,
            **trust_json(self._checked),
            "launches": launches_json(self._checked.run.launches),
            "front_end": "vllm-ascend" if advisor.is_for_vllm_ascend else None,
            "allow": _in_order(advisor.allowed),
            "advice": [
                self._json(each) | {"findings": self._mended(each)} for each in advisor.advice
            ],
            "plan": {**self._json(plan), "steps": steps, "side_effects": effects},
            "replays": advisor.replays,
        }

    def _json(self, trial: Trial) -> dict[str, Any]:
        if_fusible = trial.if_fusible and {
            "launches": trial.if_fusible.after,
            "args": self._arguments(trial.changes_if_fusible),
        }
        return {
            "title": self._say(trial.title),
            "effort": trial.effort,
            "needs": _in_order(trial.needs),
            "args": self._arguments(trial.changes),
            "launches": trial.launches.after,
            "if_fusible": if_fusible,
            "write": trial.snippet,
            "options": trial.options,
            "risk": self._say(("sentences", [*trial.risks, ("not_speed",)])),
        }

    def _single(self, trial: Trial) -> Suggestion:
        own = self._advisor.own_part(trial)
        remarks = self.other_outcome(trial)
        if mended := self._mended(trial):
            titles = reduce(lambda left, right: self._say(("clauses", left, right)), mended)
            remarks.append(tr("For: {0}.", titles))
        remarks.append(self._risk(own))
        title, command = self._say(own.title), self._command(trial)
        return Suggestion(title, trial.launches.after, own.snippet, remarks, command)

    def _mended(self, trial: Trial) -> list[str]:
        return [self._say(finding.title) for finding in self._advisor.findings_of(trial)]

    def _risk(self, trial: Trial) -> str:
        return self._say(("advice.risk", trial.risks))

    def _command(self, trial: Trial) -> str:
        return shlex.join(self._arguments(trial.changes))


def _in_order(allowed: Allowed) -> list[str]:
    return [each.value for each in Allowance if each in allowed]


def _listed(allowed: Allowed) -> str:
    return ",".join(_in_order(allowed))
