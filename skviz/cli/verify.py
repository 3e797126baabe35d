"""Check the replay against the compiler's own record. The status is 1 if they differ."""

import argparse
from typing import Any

from skviz.cli import output
from skviz.cli.superkernel_report import add_replay_arguments, print_heading, read_assessment
from skviz.superkernel.assessment import Assessment
from skviz.superkernel.summary import trust_json
from skviz.superkernel.verification import Difference, Verdict
from skviz.superkernel.words import words_for


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_replay_arguments(parser)


def run(args: argparse.Namespace) -> int:
    assessment = read_assessment(args)
    differs = assessment.verification.verdict is Verdict.MISMATCH
    if args.json:
        output.print_json(_json(assessment))
    else:
        print_heading(assessment)
        if differs:
            _print_checks(assessment)
    return int(differs)


def _print_checks(assessment: Assessment) -> None:
    words = words_for(assessment.run.graph)
    rows = [
        (
            words.text((f"check.{check.name}", check.compared)),
            words.text(check.difference.phrase) if check.difference else "same",
        )
        for check in assessment.verification.checks
    ]
    output.print_lines("")
    output.print_table(("Compared", "First difference"), rows)
    output.print_lines("", words.text(("mismatch_causes",)))


def _json(assessment: Assessment) -> dict[str, Any]:
    graph, verification = assessment.run.graph, assessment.verification
    words = words_for(graph)

    def described(difference: Difference | None) -> dict[str, Any] | None:
        if difference is None:
            return None
        return {"text": words.text(difference.phrase), "node": graph.id_of(difference.node)}

    checks = [
        {"name": name, "compared": compared, "ok": not found, "difference": described(found)}
        for name, compared, found in verification.checks
    ]
    return {
        **trust_json(assessment),
        "rules": assessment.run.rules.name,
        "checks": checks,
        "first_difference": described(verification.first_difference),
        "notes": [words.text(note) for note in verification.notes],
    }
