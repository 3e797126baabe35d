"""`skviz explain`."""

import argparse
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from skviz.cli import output
from skviz.cli.superkernel_report import add_device_arguments, read_with_attachments
from skviz.errors import UsageError
from skviz.superkernel.causes.cause import Cause
from skviz.superkernel.causes.explanation import Explanation
from skviz.superkernel.causes.findings import Finding, Severity
from skviz.superkernel.reports.device import device_json, device_lines
from skviz.superkernel.reports.experiments import experiment_phrases
from skviz.superkernel.reports.layers import layers_headline, layers_json, layers_of, odd_lines
from skviz.superkernel.reports.summary import (
    heading,
    launches_json,
    replay_caveat,
    reported_phrase,
    trust_json,
)
from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.superkernel.runs.experiments import count_overlaps
from skviz.superkernel.sentences import node_name
from skviz.text import msg, tr
from skviz.text.phrases import Text
from skviz.text.width import wrap
from skviz.work.progress import stage

DESCRIPTION = msg("Say why each scope ended, and why kernels were left outside the super kernels.")
LISTED_FINDINGS = 8
LISTED_ODD_LAYERS = 2
SCREEN_LINES = 30
FINDING_INDENT = " " * 8


class Paragraph(NamedTuple):
    text: str
    indent: str = ""
    hang: str = ""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_device_arguments(parser)
    parser.add_argument("--node", type=int, metavar="ID", help=tr("explain one node and its scope"))


def run(args: argparse.Namespace) -> int:
    checked = read_with_attachments(args)
    why = Explanation(checked.run)
    node = checked.run.graph.index_of.get(args.node)
    if args.node is not None and node is None:
        raise UsageError(tr("--node {0}: the model has no node of that id", args.node))
    with stage(tr("Following causes")):
        if args.json:
            report = _json(checked, why, node)
        else:
            paragraphs = _text(checked, why, node)
    if args.json:
        output.print_json(report)
        return 0
    for text, indent, hang in paragraphs:
        output.print_prose(text, indent=indent, hang=hang)
    return 0


def _text(checked: CheckedRun, why: Explanation, node: int | None) -> list[Paragraph]:
    phrases = [
        *device_lines(checked),
        *heading(checked),
        *([] if checked.dump.attached.has_times else [("needs_profiles",)]),
        *experiment_phrases(checked),
        *replay_caveat(checked),
    ]
    head = [*(Paragraph(why.text(phrase)) for phrase in phrases), Paragraph("")]
    if node is not None:
        return [*head, *_node(checked, why, node)]
    layers = list(_layers(checked, why))
    for in_full in range(LISTED_FINDINGS, 0, -1):
        paragraphs = [*head, *layers, *_findings(why, in_full)]
        if _height(paragraphs) <= SCREEN_LINES:
            break
    return paragraphs


def _layers(checked: CheckedRun, why: Explanation) -> Iterator[Paragraph]:
    if layers := layers_of(checked, why):
        yield Paragraph(layers_headline(layers))
        yield from (Paragraph(line, "  ", "    ") for line in odd_lines(layers, LISTED_ODD_LAYERS))
        yield Paragraph("")


def _height(paragraphs: Iterable[Paragraph]) -> int:
    wrapped = (wrap(text, output.PROSE_WIDTH - len(indent)) for text, indent, _ in paragraphs)
    return sum(len(lines) or 1 for lines in wrapped)


def _findings(why: Explanation, in_full: int) -> Iterator[Paragraph]:
    """After the first `in_full`, each has only its title, and a node to ask about."""
    findings = [each for each in why.findings if each.severity is not Severity.HARMLESS]
    for rank, finding in enumerate(findings[:LISTED_FINDINGS]):
        severity = (f"severity.{finding.severity.value}",)
        mark = "" if finding.severity is Severity.COST else f"[{why.text(severity)}] "
        title = finding.title if rank < in_full else _title_with_node(why, finding)
        count = f"{len(finding.places):>5,}×  "
        yield Paragraph(mark + why.text(title), count, FINDING_INDENT)
        if rank < in_full:
            yield Paragraph(why.text(("then", finding.example, finding.mend)), FINDING_INDENT)
    if findings[LISTED_FINDINGS:]:
        yield Paragraph(
            tr(
                "… and {0:more finding/more findings}; --json has them all.",
                len(findings) - LISTED_FINDINGS,
            )
        )
    what_next = tr("`skviz advise` replays the remedies; --node ID explains one node.")
    yield Paragraph(what_next if findings else why.text(("explain.nothing",)))


def _title_with_node(why: Explanation, finding: Finding) -> Text:
    cause, scope = finding.places[0]
    if finding.severity is not Severity.COST:
        return finding.title
    node = cause.site if scope is None else why.run.scopes[scope].nodes[-1]
    return f"{why.text(finding.title)} (--node {why.run.graph.id_of(node)})"


def _node(checked: CheckedRun, why: Explanation, node: int) -> Iterator[Paragraph]:
    fate, recorded = why.fate(node), checked.recorded_reason(node)
    logged: list[Text] = []
    if recorded and checked.is_in_doubt:
        logged.append(tr("Its recorded reason is {0:code}.", recorded.reason))
    if recorded and recorded.detail:
        logged.append(tr("The compiler's log adds {0:code}.", recorded.detail))
    phrases = [fate.phrase, *logged]
    if checked.counts_record:
        in_replay = tr("In the replay, which numbers its scopes its own way:")
        phrases = [_recorded_place(checked, node), *logged, in_replay, fate.phrase]
    yield from (Paragraph(why.text(phrase)) for phrase in phrases)
    place = why.run.scope_of.get(node)
    if place is None:
        yield Paragraph(why.text(fate.mend or (f"mend.{fate.kind.value}",)))
        return
    yield Paragraph(tr("S{0} ended:", place))
    reported = reported_phrase(checked.replayed_scopes[place])
    for cause in why.causes[place]:
        if cause.phrase != fate.phrase:
            phrase = ("then", cause.phrase, reported) if cause.is_reported else cause.phrase
            yield Paragraph(why.text(phrase), "  ", "    ")


def _recorded_place(checked: CheckedRun, node: int) -> str:
    place, name = checked.place_of_node.get(node), node_name(checked.run.graph, node)
    if place is None or not checked.scopes[place].is_fused:
        return tr("The compiler's log has {0} in no super kernel.", name)
    return tr("The compiler's log has {0} in S{1}.", name, place)


def _json(checked: CheckedRun, why: Explanation, node: int | None) -> dict[str, Any]:
    graph = why.run.graph

    def fate(index: int, cause: Cause) -> dict[str, Any]:
        return {"node": graph.nodes[index].id, "kind": cause.kind, "text": why.text(cause.phrase)}

    report = {
        **trust_json(checked),
        **device_json(checked),
        "launches": launches_json(checked.launches),
        "replayed_launches": launches_json(why.run.launches),
        "failure": _cause(why, why.failure) if why.failure else None,
        "scopes": [{"causes": [_cause(why, cause) for cause in causes]} for causes in why.causes],
        "unfused": [fate(kernel, cause) for kernel, cause in why.unfused.items()],
        "layers": layers_json(layers_of(checked, why)),
        "overlaps": count_overlaps(why.run),
        "findings": [_finding(why, finding) for finding in why.findings],
    }
    if node is not None:
        report["node"] = {**fate(node, why.fate(node)), "scope": why.run.scope_of.get(node)}
    return report


def _cause(why: Explanation, cause: Cause) -> dict[str, Any]:
    return {
        "kind": cause.kind,
        "nodes": why.run.graph.ids(cause.nodes),
        "text": why.text(cause.phrase),
        "decisive": cause.is_decisive,
        "reported": cause.is_reported,
    }


def _finding(why: Explanation, finding: Finding) -> dict[str, Any]:
    return {
        "kind": finding.kind,
        "severity": finding.severity,
        "title": why.text(finding.title),
        "text": why.text(finding.example),
        "remedy": why.text(finding.mend),
        "count": len(finding.places),
        "nodes": why.run.graph.ids(finding.roots),
        "scopes": [place.scope for place in finding.places if place.scope is not None],
    }
