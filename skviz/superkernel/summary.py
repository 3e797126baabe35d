"""The lines that head every report: the model, its launches, and how far they can be trusted."""

import shlex
from collections.abc import Sequence
from functools import reduce
from typing import Any

from skviz.options import Settings, as_arguments
from skviz.superkernel.assessment import Assessment
from skviz.superkernel.run import Launches
from skviz.superkernel.verification import Verdict
from skviz.superkernel.words import words_for
from skviz.words import Phrase, Text

LONGEST_FLAGS = 28


def model_phrase(assessment: Assessment) -> Phrase:
    run = assessment.run
    sizes = (len(run.graph.nodes), len(run.graph.streams))
    options = (run.rules.name, run.options.heap.value, *run.device)
    return ("model", assessment.dump.model_id, *sizes, *options)


def launches_phrase(launches: Launches) -> Phrase:
    if launches.after is None:
        return ("launches.failed", launches.before)
    return ("launches", *launches, launches.alone)


def verdict_phrase(assessment: Assessment) -> Phrase:
    run, verification = assessment.run, assessment.verification
    if run.is_what_if:
        return ("verdict.what_if", shlex.join(as_arguments(run.changes)))
    if verification.first_difference:
        return ("verdict.mismatch", verification.first_difference.phrase)
    if verification.verdict is Verdict.NO_RECORD:
        return ("verdict.no_record",)
    checks = [(f"check.{check.name}", check.compared) for check in verification.checks]
    return ("verdict.match", listed(checks))


def basis_phrase(assessment: Assessment) -> Phrase:
    """A few words on what the result rests on."""
    run = assessment.run
    parts: list[Phrase] = [(f"basis.{assessment.verification.verdict.value}",)]
    if assessment.counts_record:
        parts = [("basis.recorded",)]
    elif run.is_what_if:
        parts = [("basis.what_if", changes_phrase(run.changes))]
        parts += [("basis.in_doubt",)] if assessment.is_in_doubt else []
    parts += [("basis.assumes",)] if run.assumptions else []
    return reduce(lambda left, right: ("clauses", left, right), parts)


def changes_phrase(changes: Settings) -> Text:
    """The flags of a what-if or, if they are long, their number."""
    flags = shlex.join(as_arguments(changes))
    count = len(changes.keys() - {"edit"}) + len(changes.get("edit", ()))
    return flags if len(flags) <= LONGEST_FLAGS else ("changes", count)


def caveats(assessment: Assessment) -> list[Phrase]:
    """Whatever the result rests on, and whatever could not be compared."""
    assumed = [(f"assumes.{code}",) for code in assessment.run.assumptions]
    return [*assumed, *assessment.verification.notes]


def listed(phrases: Sequence[Phrase]) -> Phrase:
    """A few phrases with commas between."""
    return reduce(lambda left, right: ("list", left, right), phrases)


def trust_json(assessment: Assessment) -> dict[str, Any]:
    """What every JSON report says about its own standing."""
    run = assessment.run
    words = words_for(run.graph)
    return {
        "verdict": assessment.verification.verdict,
        "what_if": as_arguments(run.changes),
        "assumptions": [
            {"code": code, "text": words.text((f"assumes.{code}",))} for code in run.assumptions
        ],
    }
