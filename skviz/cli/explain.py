"""Say why each scope ended, and why kernels were left outside the super kernels."""

import argparse
from collections.abc import Iterator
from typing import Any

from skviz.cli import output
from skviz.cli.superkernel_report import (
    add_replay_arguments,
    launches_json,
    print_heading,
    read_assessment,
    wrapped,
)
from skviz.errors import UsageError
from skviz.progress import stage
from skviz.superkernel.assessment import Assessment
from skviz.superkernel.summary import launches_phrase, trust_json
from skviz.superkernel.why.cause import Cause
from skviz.superkernel.why.explanation import Explanation
from skviz.superkernel.why.findings import Finding, Severity

LISTED_FINDINGS = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_replay_arguments(parser)
    parser.add_argument("--node", type=int, metavar="ID", help="explain one node and its scope")


def run(args: argparse.Namespace) -> int:
    assessment = read_assessment(args)
    why = Explanation(assessment.run)
    node = assessment.run.graph.index_of.get(args.node)
    if args.node is not None and node is None:
        raise UsageError(f"--node {args.node}: the model has no node of that id")
    with stage("Following causes"):
        if args.json:
            report = _json(assessment, why, node)
        else:
            lines = list(_findings(why) if node is None else _node(assessment, why, node))
    if args.json:
        output.print_json(report)
        return 0
    print_heading(assessment)
    if assessment.counts_record:
        output.print_lines(why.text(("explain.replayed", launches_phrase(why.run.launches))))
    output.print_lines("", *lines)
    return 0


def _findings(why: Explanation) -> Iterator[str]:
    findings = [each for each in why.findings if each.severity is not Severity.HARMLESS]
    for finding in findings[:LISTED_FINDINGS]:
        mark = "" if finding.severity is Severity.COST else f"[{finding.severity.value}] "
        yield f"{len(finding.places):>5,}×  {mark}{why.text(finding.title)}"
        yield from wrapped(why.text(("then", finding.example, finding.mend)), indent=8)
    if findings[LISTED_FINDINGS:]:
        yield why.text(("explain.more", len(findings) - LISTED_FINDINGS))
    yield why.text(("explain.next",) if findings else ("explain.nothing",))


def _node(assessment: Assessment, why: Explanation, node: int) -> Iterator[str]:
    yield from wrapped(why.text(why.fate(node).phrase))
    if detail := assessment.recorded_detail(node):
        yield why.text(("explain.recorded_detail", detail))
    place = why.run.scope_of.get(node)
    if place is None:
        yield from wrapped(why.text((f"mend.{why.fate(node).kind.value}",)))
        return
    yield why.text(("explain.scope_ended", ("scope", place)))
    for cause in why.causes[place]:
        phrase = (
            ("then", cause.phrase, ("explain.reported",)) if cause.is_reported else cause.phrase
        )
        yield from wrapped(why.text(phrase), indent=2)


def _json(assessment: Assessment, why: Explanation, node: int | None) -> dict[str, Any]:
    graph = why.run.graph

    def fate(index: int, cause: Cause) -> dict[str, Any]:
        return {"node": graph.nodes[index].id, "kind": cause.kind, "text": why.text(cause.phrase)}

    report = {
        **trust_json(assessment),
        "launches": launches_json(assessment.launches),
        "replayed_launches": launches_json(why.run.launches),
        "failure": _cause(why, why.failure) if why.failure else None,
        "scopes": [{"causes": [_cause(why, cause) for cause in causes]} for causes in why.causes],
        "unfused": [fate(kernel, cause) for kernel, cause in why.unfused.items()],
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
