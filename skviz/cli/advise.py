"""Find the changes that save launches, by replaying each one."""

import argparse
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from skviz.cli import output
from skviz.cli.superkernel_report import (
    add_replay_arguments,
    launches_json,
    print_heading,
    read_with_flags,
    wrapped,
)
from skviz.options import Settings, as_arguments, merge_settings
from skviz.superkernel.advice.advisor import Advisor
from skviz.superkernel.advice.remedy import Effort, Trial
from skviz.superkernel.assessment import Assessment
from skviz.superkernel.summary import trust_json
from skviz.superkernel.verification import Verdict
from skviz.superkernel.why.explanation import Explanation

LISTED_PER_EFFORT = 6
LONGEST_COMMAND = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_replay_arguments(parser)


def run(args: argparse.Namespace) -> int:
    assessment, settings, flags = read_with_flags(args)
    why = Explanation(assessment.run)
    advisor = Advisor(assessment.dump, settings, why).finish()
    choice = [] if args.choose is None else ["--choose", args.choose]
    report = _Report(assessment, why, advisor, flags, choice)
    if args.json:
        output.print_json(report.json())
        return 0
    if warning := report.warning:
        output.print_lines(warning)
    print_heading(assessment)
    output.print_lines(*report.lines())
    return 0


@dataclass
class _Report:
    assessment: Assessment
    why: Explanation
    advisor: Advisor
    flags: Settings
    choice: list[str]

    @property
    def warning(self) -> str | None:
        differs = self.assessment.verification.verdict is Verdict.MISMATCH
        return self.why.text(("advice.mismatch",)) if differs else None

    def json(self) -> dict[str, Any]:
        plan = self.advisor.plan
        return {
            "warning": self.warning,
            **trust_json(self.assessment),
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

    def lines(self) -> Iterator[str]:
        advisor, say = self.advisor, self.why.text
        if self.why.failure:
            yield from wrapped(say(self.why.failure.phrase))
        for effort in Effort:
            trials = [trial for trial in advisor.advice if trial.effort is effort]
            if trials:
                yield from ("", say((f"effort.{effort.value}",)))
            for trial in trials[:LISTED_PER_EFFORT]:
                yield f"{trial.launches.after:>7,}  {say(trial.title)}"
                yield from self._details(trial)
            if trials[LISTED_PER_EFFORT:]:
                yield " " * 9 + say(("advice.more", len(trials) - LISTED_PER_EFFORT))
        yield ""
        if advisor.plan.remedies:
            yield say(("advice.plan", advisor.plan.launches.after))
            yield from (f"{'':9}{say(remedy.title)}" for remedy in advisor.plan.remedies)
            yield from self._details(advisor.plan)
        else:
            yield say(("advice.no_plan",) if advisor.advice else ("advice.none",))
        if advisor.untried:
            yield say(("advice.untried", advisor.untried))
        if advisor.advice:
            yield from ("", say(("advice.alone",)), say(("not_speed",)))

    def _details(self, trial: Trial) -> Iterator[str]:
        say = self.why.text
        yield from (f"{'':11}{line}" for line in trial.snippet.splitlines())
        yield from wrapped(say(("advice.risk", trial.risks)), indent=9)
        command = shlex.join(self._arguments(trial))
        is_short = len(command) <= LONGEST_COMMAND
        yield " " * 9 + say(("advice.replay", command) if is_short else ("advice.long_replay",))
