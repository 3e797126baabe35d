"""The lines that head every report: the model, its launches, and how far they can be trusted."""

import shlex
from collections.abc import Sequence
from functools import reduce
from typing import Any

from skviz.options import Settings, as_arguments
from skviz.superkernel.assessment import Assessment, CountedScope
from skviz.superkernel.options import other_options_set
from skviz.superkernel.run import Launches
from skviz.superkernel.verification import Verdict
from skviz.superkernel.words import words_for
from skviz.words import Phrase, Text

LONGEST_FLAGS = 28
LONGEST_OPTION = 40


def model_phrase(assessment: Assessment) -> Phrase:
    run = assessment.run
    sizes = (len(run.graph.nodes), len(run.graph.streams))
    return ("model", assessment.dump.model_id, *sizes, options_phrase(assessment))


def options_phrase(assessment: Assessment) -> Phrase:
    """The rule set, the heap, the device, and the other options that are set."""
    run = assessment.run
    others = {
        "task_breaker_bypass": run.options.task_breaker_bypass,
        "value_breaker_bypass": run.options.value_breaker_bypass,
        "debug_per_op_max_core_num": run.options.per_op,
    }
    are_on: list[Phrase] = [("option", name, int(value)) for name, value in others.items() if value]
    for name, value in other_options_set(assessment.dump.recorded_options or {}).items():
        is_long = len(value) > LONGEST_OPTION
        are_on.append(("option", name, f"{value[:LONGEST_OPTION]}…" if is_long else value))
    return listed([("options", run.rules.name, run.options.heap.value, *run.device), *are_on])


def heading(assessment: Assessment) -> list[Phrase]:
    return [
        model_phrase(assessment),
        verdict_phrase(assessment),
        *caveats(assessment),
        *([("counts_record",)] if assessment.counts_record else []),
        launches_phrase(assessment.launches),
    ]


def replay_caveat(assessment: Assessment) -> list[Phrase]:
    """What goes between a heading that counts the record, and causes or advice."""
    replayed = launches_phrase(assessment.run.launches)
    return [("of_replay", replayed)] if assessment.counts_record else []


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
    return [*_doubt(assessment), *assumed, *assessment.verification.notes]


def _doubt(assessment: Assessment) -> list[Phrase]:
    """A what-if has no record, but it is no better than the replay that it changes."""
    is_due = assessment.run.is_what_if and assessment.is_in_doubt
    baseline = assessment.baseline if is_due else None
    if baseline is None:
        return []
    counts = (baseline.counted.after, baseline.launches.after)
    if counts[0] == counts[1]:
        return [("in_doubt",)]
    both = (("no_count",) if count is None else f"{count:,}" for count in counts)
    return [("then", ("in_doubt",), ("both_counts", *both))]


def reported_phrase(scope: CountedScope) -> Phrase:
    """Marks the cause that a scope's break names. It is the compiler's only if its log agrees."""
    return ("explain.reported",) if scope.agrees else ("explain.replay_reported",)


def listed(phrases: Sequence[Phrase]) -> Phrase:
    """A few phrases with commas between."""
    return reduce(lambda left, right: ("list", left, right), phrases)


def launches_json(launches: Launches) -> dict[str, int | None]:
    return {"before": launches.before, "after": launches.after}


def trust_json(assessment: Assessment) -> dict[str, Any]:
    """What every JSON report says about its own standing."""
    run = assessment.run
    words = words_for(run.graph)
    return {
        "verdict": assessment.verification.verdict,
        "verdict_as_dumped": assessment.verdict_as_dumped,
        "what_if": as_arguments(run.changes),
        "assumptions": [
            {"code": code, "text": words.text((f"assumes.{code}",))} for code in run.assumptions
        ],
    }
