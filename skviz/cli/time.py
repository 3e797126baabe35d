"""`skviz time`."""

import argparse

from skviz.cli import output
from skviz.cli.superkernel_report import add_device_arguments, print_heading, read_with_attachments
from skviz.errors import UsageError
from skviz.superkernel.profiles.losses import losses
from skviz.superkernel.profiles.times import Times
from skviz.superkernel.reports import times as report
from skviz.superkernel.reports.summary import trust_json
from skviz.superkernel.sentences import node_name, words_for
from skviz.text import msg, tr
from skviz.text.phrases import format_time

DESCRIPTION = msg(
    "Say whether fusion made the model faster, and where not, from profiles with SuperKernel on "
    "and off. Either is useful alone."
)
LISTED_LOSSES = 5
LISTED_SCOPES = 12
LISTED_MEMBERS = 12


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_device_arguments(parser)


def run(args: argparse.Namespace) -> int:
    times = Times(read_with_attachments(args))
    if not times.checked.dump.attached.has_times:
        raise UsageError(tr("give a profile with --profile, --baseline or both"))
    if times.checked.run.is_what_if:
        raise UsageError(report.headline(times))
    if args.json:
        output.print_json({**trust_json(times.checked), **report.times_json(times)})
        return 0
    output.print_prose(report.headline(times))
    if all(times.span):
        output.print_prose(report.verdict_counts(times))
    _print_losses(times)
    _print_scopes(times)
    _print_members(times)
    output.print_prose("", *report.joined(times))
    print_heading(times.checked)
    return 0


def _print_losses(times: Times) -> None:
    text = words_for(times.checked.run.graph).text
    found = losses(times)
    for loss in found[:LISTED_LOSSES]:
        lost = f"{len(loss.places):>5,}×  +{format_time(loss.microseconds)}  "
        output.print_prose("")
        output.print_prose(text(report.loss_title(times, loss)), indent=lost, hang=" " * 8)
        example = text(report.loss_example(times, loss))
        output.print_prose(f"{example} {report.loss_remedy(loss)}", indent=" " * 8)
    if more := len(found[LISTED_LOSSES:]):
        output.print_prose(tr("… and {0:more finding/more findings}; --json has them all.", more))


def _print_scopes(times: Times) -> None:
    """Those that lost most or, with one profile, the longest."""
    timed = [scope for scope in times.scopes.values() if any(scope.time)]
    timed.sort(key=lambda each: (each.time.gain or 0, -max(s.median for s in each.time if s)))
    rows = [
        (
            f"S{scope.fused.place}",
            len(scope.fused.kernels),
            *map(report.with_spread, scope.time),
            tr(report.VERDICTS[scope.verdict]),
        )
        for scope in timed[:LISTED_SCOPES]
    ]
    if rows:
        output.print_lines("")
        columns = (tr("Scope"), tr("Kernels"), tr("Fused"), tr("Unfused span"), tr("Verdict"))
        output.print_table(columns, rows)
    if more := len(timed[LISTED_SCOPES:]):
        output.print_prose(tr("… and {0:count} more; --json has them all.", more))


def _print_members(times: Times) -> None:
    """The longest kernels inside super kernels, which only `sk_prof` times."""
    checked = times.checked
    timed = [(node, sample) for node in times.members if (sample := times.inside(node))]
    timed.sort(key=lambda each: -each[1].median)
    rows = [
        (
            node_name(checked.run.graph, node),
            f"S{checked.place_of_node[node]}",
            report.with_spread(sample),
        )
        for node, sample in timed[:LISTED_MEMBERS]
    ]
    if rows:
        output.print_lines("")
        output.print_table((tr("Kernel"), tr("Scope"), tr("median in sk_prof")), rows)
    if more := len(timed[LISTED_MEMBERS:]):
        output.print_prose(tr("… and {0:count} more; --json has them all.", more))
