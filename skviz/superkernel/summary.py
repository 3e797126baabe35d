"""The lines that head every report: the model, its launches, and how far they can be trusted."""

import shlex
from collections.abc import Sequence
from functools import reduce
from typing import Any

from skviz.options import as_arguments
from skviz.superkernel.assessment import Assessment
from skviz.superkernel.run import Launches
from skviz.superkernel.verification import Verdict
from skviz.superkernel.words import words_for
from skviz.words import Phrase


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
