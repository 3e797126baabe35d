"""`skviz split`."""

import argparse

from skviz.cli import output
from skviz.cli.superkernel_report import add_replay_arguments, print_heading, read_checked_run
from skviz.superkernel.model.scopes import runs_of
from skviz.superkernel.reports.record_json import record_json
from skviz.superkernel.reports.split_json import Json, split_json
from skviz.superkernel.reports.summary import trust_json
from skviz.superkernel.runs.checked_run import CheckedRun, CountedScope
from skviz.superkernel.sentences import node_name
from skviz.text import msg, tr

DESCRIPTION = msg("Replay SuperKernel's split, and list the scopes.")
COLUMNS = (
    msg("Scope"),
    msg("Region"),
    msg("Nodes"),
    msg("Kernels"),
    msg("Streams"),
    msg("Break"),
    msg("At"),
    msg("Result"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_replay_arguments(parser)


def run(args: argparse.Namespace) -> int:
    checked = read_checked_run(args)
    if args.json:
        output.print_json(_json(checked))
        return 0
    print_heading(checked)
    if checked.scopes:
        output.print_lines("")
        rows = (_row(checked, place, scope) for place, scope in enumerate(checked.scopes))
        output.print_table(list(map(tr, COLUMNS)), rows)
    return 0


def _json(checked: CheckedRun) -> Json:
    result = split_json(checked.run)
    if checked.counts_record and not checked.dump.revision.is_known:
        result = {**record_json(checked), "replay": result}
    options = checked.dump.recorded_options
    return {**result, **trust_json(checked), "recorded_options": options}


def _row(checked: CheckedRun, place: int, scope: CountedScope) -> tuple[object, ...]:
    graph, regions = checked.run.graph, checked.run.regions
    result = tr("fused") if scope.is_fused else tr("not fused")
    post = scope.replayed.post if scope.replayed and not checked.counts_record else None
    if post and not scope.is_fused:
        result = post.status.value
    elif scope.is_fused and scope.launch:
        result = tr("fused as {0}×{1}", scope.launch.type.value, scope.launch.blocks)
    return (
        place,
        ", ".join(regions.names_in(regions.flags[scope.nodes[0]])),
        f"#{graph.id_of(min(scope.nodes))}–#{graph.id_of(max(scope.nodes))}",
        len(graph.real_kernels(scope.nodes)),
        ",".join(map(str, sorted(runs_of(graph, scope.nodes)))),
        scope.reason,
        None if scope.trigger is None else node_name(graph, scope.trigger),
        result,
    )
