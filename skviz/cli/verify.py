"""Check the replay against the compiler's own record. The status is 1 if they differ."""

import argparse
import shlex
from typing import Any

from skviz.cli import output
from skviz.cli.superkernel_report import add_replay_arguments, print_heading, read_as_recorded
from skviz.common.options import Settings, as_arguments
from skviz.superkernel.reports.summary import difference_hint, trust_json
from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.superkernel.sentences import words_for
from skviz.superkernel.verification.differences import Difference
from skviz.text.phrases import Phrase


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_replay_arguments(parser)


def run(args: argparse.Namespace) -> int:
    checked, left_out = read_as_recorded(args)
    remarks = _remarks(checked, left_out)
    differs = checked.verification.first_difference is not None
    if args.json:
        output.print_json(_json(checked, remarks))
    else:
        print_heading(checked)
        output.print_prose(*map(words_for(checked.run.graph).text, remarks))
        if differs:
            _print_checks(checked)
    return int(differs)


def _remarks(checked: CheckedRun, left_out: Settings) -> list[Phrase]:
    remarks: list[Phrase] = []
    if left_out:
        remarks.append(("verify.session", shlex.join(as_arguments(left_out))))
    if checked.run.is_what_if:
        remarks.append(("verify.what_if", checked.verdict_as_dumped.value))
    return remarks


def _print_checks(checked: CheckedRun) -> None:
    words = words_for(checked.run.graph)
    rows = [
        (
            words.text((f"check.{check.name}", check.compared)),
            words.text(check.difference.phrase) if check.difference else "same",
        )
        for check in checked.verification.checks
    ]
    output.print_lines("")
    output.print_table(("Compared", "First difference"), rows)
    output.print_prose("", words.text(difference_hint(checked.verification)))


def _json(checked: CheckedRun, remarks: list[Phrase]) -> dict[str, Any]:
    graph, verification = checked.run.graph, checked.verification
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
        **trust_json(checked),
        "rules": checked.run.rules.name,
        "checks": checks,
        "first_difference": described(verification.first_difference),
        "notes": [words.text(note) for note in (*verification.notes, *remarks)],
    }
