"""Check the replay against the compiler's own record. The status is 1 if they differ."""

import argparse
import shlex
from typing import Any

from skviz.cli import output
from skviz.cli.superkernel_report import add_replay_arguments, print_heading, read_as_recorded
from skviz.options import Settings, as_arguments
from skviz.superkernel.assessment import Assessment
from skviz.superkernel.differences import Difference
from skviz.superkernel.summary import difference_hint, trust_json
from skviz.superkernel.words import words_for
from skviz.words import Phrase


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_replay_arguments(parser)


def run(args: argparse.Namespace) -> int:
    assessment, left_out = read_as_recorded(args)
    remarks = _remarks(assessment, left_out)
    differs = assessment.verification.first_difference is not None
    if args.json:
        output.print_json(_json(assessment, remarks))
    else:
        print_heading(assessment)
        output.print_prose(*map(words_for(assessment.run.graph).text, remarks))
        if differs:
            _print_checks(assessment)
    return int(differs)


def _remarks(assessment: Assessment, left_out: Settings) -> list[Phrase]:
    remarks: list[Phrase] = []
    if left_out:
        remarks.append(("verify.session", shlex.join(as_arguments(left_out))))
    if assessment.run.is_what_if:
        remarks.append(("verify.what_if", assessment.verdict_as_dumped.value))
    return remarks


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
    output.print_prose("", words.text(difference_hint(assessment.verification)))


def _json(assessment: Assessment, remarks: list[Phrase]) -> dict[str, Any]:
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
        "notes": [words.text(note) for note in (*verification.notes, *remarks)],
    }
