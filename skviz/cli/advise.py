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
from skviz.superkernel.advice.remedy import parse_allowed
from skviz.superkernel.advice.replays import start_workers
from skviz.superkernel.causes.explanation import Explanation
from skviz.superkernel.reports.advice import AdviceReport, Suggestion
from skviz.superkernel.reports.summary import (
    replay_caveat,
)
from skviz.superkernel.runs.checked_run import check_run
from skviz.text import msg, tr

DESCRIPTION = msg("Find the changes that save launches, by replaying each one.")
LISTED_PER_EFFORT = 6
LONGEST_COMMAND = 200
INDENT = " " * 9


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_replay_arguments(parser)
    parser.add_argument(
        "--allow",
        action="append",
        default=[],
        metavar="bypass,rebuild,excluded",
        help=tr(
            "let the plan drop safety checks, need other kernel builds, or fuse what you excluded"
        ),
    )


def run(args: argparse.Namespace) -> int:
    allowed = parse_allowed(args.allow)
    dump, saved, flags = read_with_flags(args)
    start_workers(dump)
    settings = merge_settings(saved, flags)
    checked = check_run(dump, settings)
    why = Explanation(checked.run)
    advisor = Advisor(checked.dump, settings, why, allowed).finish()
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
    _print_advice(report)
    return 0


def _print_advice(report: AdviceReport) -> None:
    printed: list[str] = []
    for heading, suggestions in report.parts():
        listed, rest = suggestions[:LISTED_PER_EFFORT], suggestions[LISTED_PER_EFFORT:]
        output.print_prose("", heading)
        for suggestion in listed:
            _print_suggestion(suggestion)
            printed.append(suggestion.snippet)
        if rest:
            more = tr("… and {0:count} more; --json has them all.", len(rest))
            output.print_prose(more, indent=INDENT)
    if plan := report.plan:
        output.print_prose("", report.plan_heading)
        _print_suggestion(plan._replace(snippet="") if plan.snippet in printed else plan)
    output.print_prose("", *report.closing())


def _print_suggestion(suggestion: Suggestion) -> None:
    output.print_prose(suggestion.title, indent=f"{suggestion.launches:>7,}  ")
    output.print_lines(*(f"{INDENT}  {line}" for line in suggestion.snippet.splitlines()))
    output.print_prose(*suggestion.remarks, indent=INDENT)
    if len(suggestion.command) <= LONGEST_COMMAND:
        output.print_lines(INDENT + tr("Replay it with: {0}", suggestion.command))
    else:
        output.print_prose(tr("--json has the arguments that replay it."), indent=INDENT)
