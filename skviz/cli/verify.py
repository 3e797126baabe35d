"""`skviz verify`."""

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
from skviz.text import msg, tr

DESCRIPTION = msg(
    "Check the replay against the compiler's own record. The status is 1 if they differ."
)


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
        output.print_prose(*remarks)
        if differs:
            _print_checks(checked)
    return int(differs)


def _remarks(checked: CheckedRun, left_out: Settings) -> list[str]:
    remarks = _faults(checked) if checked.dump.attached.faults else []
    if left_out:
        flags = shlex.join(as_arguments(left_out))
        remarks.append(
            tr("The session's what-if was left out, to check the dump as recorded: {0}", flags)
        )
    if checked.run.is_what_if:
        remarks.append(
            tr(
                "Nothing was checked: these flags change what the compiler was given. "
                "Without them, the verdict is {0}.",
                checked.verdict_as_dumped.value,
            )
        )
    return remarks


def _faults(checked: CheckedRun) -> list[str]:
    # Imported here, because few dumps have one.
    from skviz.superkernel.reports.device import fault_lines

    return list(map(words_for(checked.run.graph).text, fault_lines(checked)))


def _print_checks(checked: CheckedRun) -> None:
    words = words_for(checked.run.graph)
    rows = [
        (
            words.text((f"check.{check.name}", check.compared)),
            words.text(check.difference.phrase) if check.difference else tr("same"),
        )
        for check in checked.verification.checks
    ]
    output.print_lines("")
    output.print_table((tr("Compared"), tr("First difference")), rows)
    output.print_prose("", words.text(difference_hint(checked.verification)))


def _json(checked: CheckedRun, remarks: list[str]) -> dict[str, Any]:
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
        "notes": [*map(words.text, verification.notes), *remarks],
    }
