"""Find the changes that save launches, by replaying each one."""

import argparse
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from skviz.cli import output
from skviz.cli.superkernel_report import (
    add_replay_arguments,
    print_heading,
    read_with_flags,
)
from skviz.common.options import Settings, as_arguments, merge_settings
from skviz.superkernel.advice.advisor import Advisor
from skviz.superkernel.advice.remedy import Effort, Trial
from skviz.superkernel.causes.explanation import Explanation
from skviz.superkernel.reports.summary import (
    advice_warning,
    launches_json,
    replay_caveat,
    trust_json,
)
from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.text.phrases import Phrase, Text

LISTED_PER_EFFORT = 6
LONGEST_COMMAND = 200
INDENT = " " * 9


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_replay_arguments(parser)


def run(args: argparse.Namespace) -> int:
    checked, settings, flags = read_with_flags(args)
    why = Explanation(checked.run)
    advisor = Advisor(checked.dump, settings, why).finish()
    choice = [] if args.choose is None else ["--choose", args.choose]
    report = _Report(checked, why, advisor, flags, choice)
    if args.json:
        output.print_json(report.json())
        return 0
    report.print()
    return 0


@dataclass
class _Report:
    checked: CheckedRun
    why: Explanation
    advisor: Advisor
    flags: Settings
    choice: list[str]
    _shown: set[object] = field(default_factory=set)

    @property
    def warning(self) -> str | None:
        phrase = advice_warning(self.checked)
        return self.why.text(phrase) if phrase else None

    def json(self) -> dict[str, Any]:
        plan = self.advisor.plan
        return {
            "warning": self.warning,
            **trust_json(self.checked),
            "launches": launches_json(self.why.run.launches),
            "advice": [self._entry(trial) for trial in self.advisor.advice],
            "plan": {**self._entry(plan), "steps": [self.why.text(r.title) for r in plan.remedies]},
            "replays": self.advisor.replays,
        }

    def _entry(self, trial: Trial) -> dict[str, Any]:
        return {
            "title": self.why.text(trial.title),
            "effort": trial.effort,
            "args": self._arguments(trial),
            "launches": trial.launches.after,
            "write": trial.snippet,
            "risk": self.why.text(("sentences", [*trial.risks, ("not_speed",)])),
        }

    def _arguments(self, trial: Trial) -> list[str]:
        return [*self.choice, *as_arguments(merge_settings(self.flags, trial.changes))]

    def print(self) -> None:
        advisor = self.advisor
        if self.warning:
            output.print_prose(self.warning)
        print_heading(self.checked)
        self._say(*replay_caveat(self.checked))
        if self.why.failure:
            self._say(self.why.failure.phrase)
        self._print_section(("advice.repairs",), advisor.repairs)
        if advisor.repairs and advisor.improvements:
            self._say("", ("advice.on_top", advisor.baseline.launches.after))
        for effort in Effort:
            trials = [trial for trial in advisor.improvements if trial.effort is effort]
            self._print_section((f"effort.{effort.value}",), trials)
        self._print_plan()
        if advisor.untried:
            self._say(("advice.untried", advisor.untried))
        if advisor.advice:
            self._say("", ("advice.alone",), ("not_speed",))

    def _print_section(self, title: Phrase, trials: Sequence[Trial]) -> None:
        if trials:
            self._say("", title)
        for trial in trials[:LISTED_PER_EFFORT]:
            own = self.advisor.own_part(trial)
            self._say(own.title, indent=f"{trial.launches.after:>7,}  ")
            self._print_how(own)
            self._print_command(trial)
        if trials[LISTED_PER_EFFORT:]:
            self._say(("advice.more", len(trials) - LISTED_PER_EFFORT), indent=INDENT)

    def _print_plan(self) -> None:
        """What an entry above has spelled out is only named."""
        plan, advice = self.advisor.plan, self.advisor.advice
        if not plan.remedies:
            self._say("", ("advice.no_plan",) if advice else ("advice.none",))
        elif plan in advice and not plan.remedies[1:]:
            self._say("", ("advice.short_plan", plan.launches.after, plan.title))
        else:
            self._say("", ("advice.plan", plan.launches.after))
            for number, remedy in enumerate(plan.remedies, start=1):
                self._say(remedy.title, indent=f"{number:>7}. ")
                if remedy.key not in self._shown:
                    self._print_how(plan._replace(remedies=(remedy,)))
            self._print_command(plan)

    def _print_how(self, trial: Trial) -> None:
        self._shown.update(remedy.key for remedy in trial.remedies)
        output.print_lines(*(f"{INDENT}  {line}" for line in trial.snippet.splitlines()))
        self._say(("advice.risk", trial.risks), indent=INDENT)

    def _print_command(self, trial: Trial) -> None:
        command = shlex.join(self._arguments(trial))
        if len(command) <= LONGEST_COMMAND:
            output.print_lines(INDENT + self.why.text(("advice.replay", command)))
        else:
            self._say(("advice.long_replay",), indent=INDENT)

    def _say(self, *phrases: Text, indent: str = "") -> None:
        output.print_prose(*map(self.why.text, phrases), indent=indent)
