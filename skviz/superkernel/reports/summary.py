"""The lines that head every report: the model, its launches, and how far they can be trusted."""

import shlex
from collections.abc import Sequence
from functools import reduce
from typing import Any

from skviz.common.options import Settings, as_arguments
from skviz.superkernel.compiler.run import Launches
from skviz.superkernel.model.compiler_options import other_options_set
from skviz.superkernel.model.revision import Revision
from skviz.superkernel.runs.checked_run import CheckedRun, CountedScope
from skviz.superkernel.sentences import words_for
from skviz.superkernel.verification.verdict import Verdict, Verification
from skviz.text.phrases import Phrase, Text

LONGEST_FLAGS = 28
LONGEST_OPTION = 40


def model_phrase(checked: CheckedRun) -> Phrase:
    run = checked.run
    sizes = (len(run.graph.nodes), len(run.graph.streams))
    return ("model", checked.dump.model_id, *sizes, options_phrase(checked))


def options_phrase(checked: CheckedRun) -> Phrase:
    """The rule set, the heap, the device, and the other options that are set."""
    run = checked.run
    others = {
        "task_breaker_bypass": run.options.task_breaker_bypass,
        "value_breaker_bypass": run.options.value_breaker_bypass,
        "debug_per_op_max_core_num": run.options.per_op,
    }
    are_on: list[Phrase] = [("option", name, int(value)) for name, value in others.items() if value]
    for name, value in other_options_set(checked.dump.recorded_options or {}).items():
        is_long = len(value) > LONGEST_OPTION
        are_on.append(("option", name, f"{value[:LONGEST_OPTION]}…" if is_long else value))
    rules = "rules" if checked.dump.revision.is_known else "rules.stand_in"
    main = (
        "options",
        (rules, run.rules.name),
        run.changes.get("heap", run.options.heap.value),
        *run.device,
    )
    return listed([main, *are_on])


def heading(checked: CheckedRun) -> list[Phrase]:
    return [
        model_phrase(checked),
        verdict_phrase(checked),
        *caveats(checked),
        *([("counts_record",)] if checked.counts_record else []),
        launches_phrase(checked.launches),
    ]


def replay_caveat(checked: CheckedRun) -> list[Phrase]:
    """What goes between a heading that counts the record, and causes or advice."""
    replayed = launches_phrase(checked.run.launches)
    return [("of_replay", replayed)] if checked.counts_record else []


def launches_phrase(launches: Launches) -> Phrase:
    if launches.after is None:
        return ("launches.failed", launches.before)
    return ("launches", *launches, launches.alone)


def verdict_phrase(checked: CheckedRun) -> Phrase:
    run, verification = checked.run, checked.verification
    if run.is_what_if:
        return ("verdict.what_if", shlex.join(as_arguments(run.changes)))
    if verification.verdict is Verdict.UNKNOWN_REVISION:
        return revision_phrase(checked.dump.revision)
    if verification.contradiction:
        return ("verdict.contradiction", verification.contradiction.phrase)
    if verification.first_difference:
        return ("verdict.mismatch", verification.first_difference.phrase)
    if verification.verdict is Verdict.NO_RECORD:
        return ("verdict.no_record",)
    checks = [(f"check.{check.name}", check.compared) for check in verification.checks]
    return ("verdict.match", listed(checks))


def revision_phrase(revision: Revision) -> Phrase:
    """That the revision is unknown, and what gave it away."""
    signs: list[Phrase] = [("revision.option", name) for name in revision.unknown_options]
    if passes := revision.unknown_passes:
        signs.insert(0, ("revision.passes", len(passes), ", ".join(passes)))
    return ("verdict.unknown_revision", signs)


def advice_warning(checked: CheckedRun) -> Phrase | None:
    """Why causes and advice may not hold for the user's compiler."""
    if not checked.dump.revision.is_known:
        return ("advice.other_rules", checked.run.rules.name)
    return ("advice.mismatch",) if checked.is_in_doubt else None


def difference_hint(verification: Verification) -> Phrase:
    """What to make of a difference."""
    if verification.contradiction:
        return ("contradiction_causes",)
    is_known = verification.verdict is not Verdict.UNKNOWN_REVISION
    return ("mismatch_causes",) if is_known else ("unknown_differences",)


def other_assumptions(checked: CheckedRun) -> list[str]:
    """An unknown revision has its own place in every report."""
    is_known = checked.dump.revision.is_known
    return [code for code in checked.run.assumptions if is_known or code != "OTHER_RULES"]


def basis_phrase(checked: CheckedRun) -> Phrase:
    """A few words on what the result rests on."""
    run = checked.run
    parts: list[Phrase] = [(f"basis.{checked.verification.verdict.value}",)]
    is_known = checked.dump.revision.is_known
    if checked.counts_record:
        parts = [("basis.recorded",) if is_known else ("basis.recorded_unknown",)]
    elif run.is_what_if:
        parts = [("basis.what_if", changes_phrase(run.changes))]
        if checked.is_in_doubt:
            parts.append(("basis.in_doubt",) if is_known else ("basis.unknown_revision",))
    parts += [("basis.assumes",)] if other_assumptions(checked) else []
    return reduce(lambda left, right: ("clauses", left, right), parts)


def changes_phrase(changes: Settings) -> Text:
    """The flags of a what-if or, if they are long, their number."""
    flags = shlex.join(as_arguments(changes))
    count = len(changes.keys() - {"edit"}) + len(changes.get("edit", ()))
    return flags if len(flags) <= LONGEST_FLAGS else ("changes", count)


def caveats(checked: CheckedRun) -> list[Phrase]:
    """Whatever the result rests on, and whatever could not be compared."""
    assumed = [(f"assumes.{code}",) for code in checked.run.assumptions]
    return [*_doubt(checked), *assumed, *checked.verification.notes]


def _doubt(checked: CheckedRun) -> list[Phrase]:
    """A what-if has no record, but it is no better than the replay that it changes."""
    revision, contradiction = checked.dump.revision, checked.verification.contradiction
    if not revision.is_known and contradiction:
        return [("verdict.contradiction", contradiction.phrase)]
    is_due = checked.run.is_what_if and checked.is_in_doubt
    baseline = checked.baseline if is_due else None
    if baseline is None:
        return []
    doubt = ("in_doubt",) if revision.is_known else revision_phrase(revision)
    counts = (baseline.counted.after, baseline.launches.after)
    if counts[0] == counts[1]:
        return [doubt]
    both = (("no_count",) if count is None else f"{count:,}" for count in counts)
    return [("then", doubt, ("both_counts", *both))]


def reported_phrase(scope: CountedScope) -> Phrase:
    """Marks the cause that a scope's break names. It is the compiler's only if its log agrees."""
    return ("explain.reported",) if scope.agrees else ("explain.replay_reported",)


def listed(phrases: Sequence[Phrase]) -> Phrase:
    """A few phrases with commas between."""
    return reduce(lambda left, right: ("list", left, right), phrases)


def launches_json(launches: Launches) -> dict[str, int | None]:
    return {"before": launches.before, "after": launches.after}


def trust_json(checked: CheckedRun) -> dict[str, Any]:
    """What every JSON report says about its own standing."""
    run = checked.run
    words, revision = words_for(run.graph), checked.dump.revision
    signs = {"passes": revision.unknown_passes, "options": revision.unknown_options}
    return {
        "verdict": checked.verification.verdict,
        "verdict_as_dumped": checked.verdict_as_dumped,
        "unknown_revision": None if revision.is_known else signs,
        "what_if": as_arguments(run.changes),
        "assumptions": [
            {"code": code, "text": words.text((f"assumes.{code}",))} for code in run.assumptions
        ],
    }
