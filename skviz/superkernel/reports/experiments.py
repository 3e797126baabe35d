"""What a forced pick or another heap led to, in words."""

from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.superkernel.runs.experiments import Outline, change_between
from skviz.text.phrases import Phrase, sentence


def experiment_phrases(checked: CheckedRun) -> list[Phrase]:
    """Nothing for any other run."""
    run = checked.run
    has_forced_picks = run.graph.has_forced_picks
    baseline = checked.baseline if has_forced_picks or "heap" in run.changes else None
    if baseline is None or not run.compiles:
        return []
    before, after = baseline.outline, Outline.of(run)
    phrases = [_what_changed(before, after)] if has_forced_picks or run.heap_key else []
    if "heap" in run.changes or before.overlaps != after.overlaps:
        phrases.append(
            sentence(
                "Cube and vector work of different streams: "
                "{0:pair/pairs} of neighbours, was {1:count}.",
                after.overlaps,
                before.overlaps,
            )
        )
    return phrases


def _what_changed(before: Outline, after: Outline) -> Phrase:
    scopes, reordered, cuts = change_between(before, after)
    if scopes or cuts:
        return sentence("{0:scope/scopes} and {1:cut/cuts} changed.", scopes, cuts)
    if reordered:
        return sentence("No scope or cut changed, only the order in {0:scope/scopes}.", reordered)
    return sentence("No scope or cut changed.")
