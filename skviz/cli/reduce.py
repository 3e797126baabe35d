"""`skviz reduce`."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from skviz.cli import inputs, output
from skviz.cli.superkernel_report import add_replay_arguments
from skviz.common.atomic import require_free, write_file
from skviz.discovery import Entry
from skviz.errors import UsageError
from skviz.export import ANONYMOUS_NAME, FORMATS, Extras
from skviz.export.pids import run_without_pids
from skviz.export.session import session
from skviz.sessions.format import Place
from skviz.superkernel.causes.explanation import Explanation
from skviz.superkernel.engine import ENGINE
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.reports.summary import caveats, trust_json, verdict_phrase
from skviz.superkernel.runs.checked_run import CheckedRun, check_run
from skviz.superkernel.runs.what_if import replay_dump
from skviz.superkernel.sentences import node_name, words_for
from skviz.superkernel.sharing.anonymise import anonymise
from skviz.superkernel.sharing.reduce import Reduction, reduce
from skviz.text import msg, tr
from skviz.views.opened import Opened

DESCRIPTION = msg(
    "Shrink a SuperKernel model to a few nodes that still show the break of one scope, with the "
    "same cause at the same trigger. FILE is a session, to attach to a report."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scope",
        type=int,
        required=True,
        metavar="N",
        help=tr("its position, as in `skviz split`"),
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
    parser.add_argument("--force", action="store_true", help=tr("replace FILE if it exists"))
    parser.add_argument(
        "--anonymise",
        "--anonymize",
        action="store_true",
        help=tr("replace kernel and region names"),
    )
    add_replay_arguments(parser)


def run(args: argparse.Namespace) -> int:
    for form in FORMATS:
        if form.write is not session and args.output.name.lower().endswith(form.suffix):
            raise UsageError(
                tr(
                    "reduce writes a session (.skviz); `skviz export` turns that into {0}",
                    form.suffix,
                )
            )
    require_free(args.output, args.force)
    entry = inputs.chosen_entry(args, ENGINE)
    settings = inputs.settings_for(entry, args)
    whole = check_run(entry.read(), settings)
    reduction = reduce(whole, args.scope)
    name = entry.short_name
    if args.anonymise:
        ((hidden, _),) = anonymise([(reduction.dump, {})])
        reduction, name = reduction._replace(dump=hidden), ANONYMOUS_NAME
    title = tr("scope {0} of {1}, reduced", args.scope, name)
    if whole.run.is_what_if:
        title = tr("scope {0} of a what-if of {1}, reduced", args.scope, name)
    content = _session(entry, title, reduction)
    write_file(args.output, content, replace=args.force)

    why = Explanation(replay_dump(reduction.dump, {}))
    if args.json:
        output.print_json(_json(args.output, whole, why, reduction.scope))
    else:
        _print_report(args, whole, why, reduction.scope)
    return 0


def _session(entry: Entry[Dump], name: str, reduction: Reduction) -> bytes:
    renamed = replace(entry, label=name, settings={}, session=None)
    place = Place(selection=f"scope:{reduction.scope}")
    opened = run_without_pids(Opened.of(renamed, reduction.dump, {}))
    return session(opened, Extras(place))


def _json(file: Path, whole: CheckedRun, why: Explanation, place: int) -> dict[str, Any]:
    graph, info = why.run.graph, why.run.scopes[place].break_info
    return {
        "file": str(file),
        "nodes_before": len(whole.run.graph.nodes),
        "nodes": [node.id for node in graph.nodes],
        "scope": place,
        "break": {"reason": info.reason.value, "trigger": graph.id_of(info.trigger)},
        "causes": [
            {"kind": cause.kind, "nodes": graph.ids(cause.nodes), "text": why.text(cause.phrase)}
            for cause in why.causes[place]
        ],
        **trust_json(whole),
    }


def _print_report(
    args: argparse.Namespace, whole: CheckedRun, why: Explanation, place: int
) -> None:
    graph, info = why.run.graph, why.run.scopes[place].break_info
    reason: str = info.reason.value
    if info.trigger is not None:
        reason = tr("{0} at {1}", reason, node_name(graph, info.trigger))
    sizes = (len(graph.nodes), len(whole.run.graph.nodes))
    output.print_prose(
        tr("Wrote {0}: {1:count} of {2:count} nodes.", args.output, *sizes),
        tr("Scope {0} is scope {1} there. Its break is still {2}.", args.scope, place, reason),
    )
    output.print_prose(*(why.text(cause.phrase) for cause in why.causes[place]), indent="  ")
    output.print_prose(
        tr("That was checked by replay: the compiler has not seen the reduced model."),
        "",
        tr("The whole model:"),
    )
    verdict = (verdict_phrase(whole), *caveats(whole))
    output.print_prose(*map(words_for(whole.run.graph).text, verdict), indent="  ")
