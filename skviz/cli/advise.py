"""`skviz advise`."""

import argparse

from skviz.cli import output
from skviz.cli.superkernel_report import (
    add_replay_arguments,
    print_heading,
    read_with_flags,
)
from skviz.common.options import Settings, as_arguments, merge_settings
from skviz.superkernel.advice.advisor import Advisor
from skviz.superkernel.causes.explanation import Explanation
from skviz.superkernel.reports.advice import AdviceReport, Suggestion
from skviz.superkernel.reports.summary import (
    replay_caveat,
)
from skviz.text import msg, tr

DESCRIPTION = msg("Find the changes that save launches, by replaying each one.")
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

    def arguments(changes: Settings) -> list[str]:
        return [*choice, *as_arguments(merge_settings(flags, changes))]

    report = AdviceReport(checked, advisor, arguments)
    if args.json:
        output.print_json(report.json())
        return 0
    if report.warning:
        output.print_prose(report.warning)
    print_heading(checked)
    output.print_prose(*map(why.text, replay_caveat(checked)))
    if why.failure:
        output.print_prose(why.text(why.failure.phrase))
    _print_advice(report, advisor, why)
    return 0


def _print_advice(report: AdviceReport, advisor: Advisor, why: Explanation) -> None:
    shown = _print_list(tr("What makes it compile"), report.suggestions(advisor.repairs))
    if advisor.repairs and advisor.improvements:
        on_top = tr(
            "What follows is on top of the first of these, which has {0:launch/launches}.",
            advisor.baseline.launches.after,
        )
        output.print_prose("", on_top)
    for heading, suggestions in report.by_effort().items():
        shown += _print_list(heading, suggestions)
    if not advisor.plan.remedies:
        output.print_prose(
            "", why.text(("advice.no_plan",) if advisor.advice else ("advice.none",))
        )
    else:
        _print_plan(report, shown)
    if advisor.untried:
        output.print_prose(why.text(("advice.untried", advisor.untried)))
    if advisor.advice:
        output.print_prose("", why.text(("advice.alone",)), why.text(("not_speed",)))


def _print_list(heading: str, suggestions: list[Suggestion]) -> list[Suggestion]:
    """Gives those that were printed."""
    listed, rest = suggestions[:LISTED_PER_EFFORT], suggestions[LISTED_PER_EFFORT:]
    if listed:
        output.print_prose("", heading)
    for suggestion in listed:
        output.print_prose(suggestion.title, indent=f"{suggestion.launches:>7,}  ")
        _print_how(suggestion)
        _print_command(suggestion)
    if rest:
        more = tr("… and {0:count} more; --json has them all.", len(rest))
        output.print_prose(more, indent=INDENT)
    return listed


def _print_plan(report: AdviceReport, shown: list[Suggestion]) -> None:
    """A step that was printed above is only named."""
    if line := report.plan_in_one_line:
        output.print_prose("", line)
        return
    heading = tr("Plan for today: {0:launch/launches}, replayed as a whole.", report.plan.launches)
    output.print_prose("", heading)
    for number, step in enumerate(report.plan_steps, start=1):
        output.print_prose(step.title, indent=f"{number:>7}. ")
        if not any(step.remedies[0] in each.remedies for each in shown):
            _print_how(step)
    _print_command(report.plan)


def _print_how(suggestion: Suggestion) -> None:
    output.print_lines(*(f"{INDENT}  {line}" for line in suggestion.snippet.splitlines()))
    output.print_prose(tr("Risk: {0}", suggestion.risks), indent=INDENT)


def _print_command(suggestion: Suggestion) -> None:
    if len(suggestion.command) <= LONGEST_COMMAND:
        output.print_lines(INDENT + tr("Replay it with: {0}", suggestion.command))
    else:
        output.print_prose(tr("--json has the arguments that replay it."), indent=INDENT)
