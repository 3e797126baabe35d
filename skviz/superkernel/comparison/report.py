"""A difference as sentences, tables and JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from skviz.common.engine import Comparison
from skviz.common.options import Settings
from skviz.common.trace import Action
from skviz.superkernel.comparison.difference import Difference, difference_of
from skviz.superkernel.comparison.gaps import Gap
from skviz.superkernel.comparison.listings import describe, few, listings, subject_of
from skviz.superkernel.comparison.parting import Decision, outcome_of
from skviz.superkernel.comparison.sentences import SENTENCES, say
from skviz.superkernel.compiler.run import Launches, Run
from skviz.superkernel.model.dump import Dump
from skviz.superkernel.reports.summary import caveats, launches_json, trust_json, verdict_phrase
from skviz.superkernel.runs.checked_run import CheckedRun, check_run
from skviz.superkernel.sentences import node_name, words_for
from skviz.superkernel.verification.verdict import Verdict
from skviz.text.phrases import Phrase


def compare(dump_a: Dump, settings_a: Settings, dump_b: Dump, settings_b: Settings) -> Comparison:
    """What differs between two dumps, or between a dump and its what-if."""
    a = check_run(dump_a, settings_a, record=True)
    b = check_run(dump_b, settings_b, record=True)
    difference = difference_of(a, b)
    parting = difference.parting
    return Comparison(
        differs=difference.exists,
        data=_json(difference),
        summary=[say(phrase) for phrase in _summary(difference)],
        listings=listings(difference),
        parting=parting and (parting[0].number, parting[1].number),
        skipped=[say(_gap_phrase(gap)) for gap in difference.gaps],
    )


def _summary(difference: Difference) -> Iterator[Phrase]:
    a, b = difference.a, difference.b
    if not difference.exists:
        yield ("compare.same_in_part",) if difference.gaps else ("compare.same",)
    yield _launches_phrase(a.launches, b.launches)
    if difference.exists:
        yield ("sentences", [_inputs_phrase(difference), _scopes_phrase(difference)])
        yield _parting_phrase(difference)
    if difference.in_logs:
        yield ("compare.logs",)
    yield from map(_gap_phrase, difference.gaps)
    if difference.rebuilt_kernels:
        yield ("compare.rebuilt", difference.rebuilt_kernels)
    standings = _standing(a), _standing(b)
    if standings[0] == standings[1]:
        yield ("compare.side", ("compare.and", "A", "B"), standings[0])
    else:
        yield ("compare.side", "A", standings[0])
        yield ("compare.side", "B", standings[1])


def _gap_phrase(gap: Gap) -> Phrase:
    return (f"gap.{gap.code}", (f"gap.{gap.sides}",))


def _launches_phrase(a: Launches, b: Launches) -> Phrase:
    counts = [("compare.fails",) if each.after is None else f"{each.after:,}" for each in (a, b)]
    if a.after is None or b.after is None or a.after == b.after:
        return ("compare.launches", *counts)
    return ("compare.launches_change", *counts, f"{b.after - a.after:+,}")


def _inputs_phrase(difference: Difference) -> Phrase:
    counts = ("compare.options", len(difference.options)), ("compare.nodes", len(difference.nodes))
    parts = [phrase for phrase in counts if phrase[1]]
    if not parts:
        return ("compare.same_inputs",)
    return ("compare.inputs", ("compare.and", *parts) if parts[1:] else parts[0])


def _scopes_phrase(difference: Difference) -> Phrase:
    if not difference.scopes:
        return ("compare.same_scopes",)
    in_a = sum(len(change.a) for change in difference.scopes)
    in_b = sum(len(change.b) for change in difference.scopes)
    return ("compare.scopes", in_a, len(difference.a.scopes), in_b, len(difference.b.scopes))


def _parting_phrase(difference: Difference) -> Phrase:
    if difference.parting is None:
        return ("compare.no_parting",)
    a, b = difference.parting
    ours, theirs = _decision_phrase(difference.a.run, a), _decision_phrase(difference.b.run, b)
    return ("compare.parting", ours, a.number, theirs, b.number)


def _decision_phrase(run: Run, decision: Decision) -> Phrase:
    outcome = outcome_of(decision.step)
    names = few([node_name(run.graph, node) for node in decision.nodes])
    code = f"does.{outcome}" if names else f"does.{outcome}.bare"
    if code in SENTENCES:
        return (code, names)
    return ("does.cut" if decision.step.action is Action.CUT else "does.other", names, outcome)


def _standing(side: CheckedRun) -> list[str]:
    """How far a side can be trusted."""
    is_match = side.verification.verdict is Verdict.MATCH
    phrases = [] if is_match else [verdict_phrase(side)]
    if side.counts_record:
        phrases.append(("counts_record",))
    texts = [words_for(side.run.graph).text(phrase) for phrase in (*phrases, *caveats(side))]
    return [say(("compare.match",)), *texts] if is_match else texts


def _json(difference: Difference) -> dict[str, Any]:
    a, b = difference.a, difference.b
    nodes = [
        {
            "a": a.run.graph.id_of(change.a),
            "b": b.run.graph.id_of(change.b),
            "name": subject_of(difference, change),
            "changes": [each._asdict() for each in change.changes],
            "text": describe(change),
        }
        for change in difference.nodes
    ]
    scopes = [
        {"a": _scopes_json(a, change.a), "b": _scopes_json(b, change.b), "kind": change.aspect}
        for change in difference.scopes
    ]
    return {
        "differs": difference.exists,
        "a": _side_json(a),
        "b": _side_json(b),
        "changed_options": [change._asdict() for change in difference.options],
        "changed_nodes": nodes,
        "rebuilt_kernels": difference.rebuilt_kernels,
        "changed_scopes": scopes,
        "parting": _parting_json(difference),
        "skipped": [
            {"code": gap.code, "sides": list(gap.sides), "text": say(_gap_phrase(gap))}
            for gap in difference.gaps
        ],
    }


def _side_json(side: CheckedRun) -> dict[str, Any]:
    return {
        "launches": launches_json(side.launches),
        "scopes": len(side.scopes),
        "counts_record": side.counts_record,
        **trust_json(side),
    }


def _scopes_json(side: CheckedRun, places: Sequence[int]) -> list[dict[str, Any]]:
    graph = side.run.graph
    return [
        {
            "scope": place,
            "nodes": graph.ids(scope.nodes),
            "reason": scope.reason,
            "trigger": graph.id_of(scope.trigger),
            "fused": scope.is_fused,
        }
        for place, scope in ((place, side.scopes[place]) for place in places)
    ]


def _parting_json(difference: Difference) -> dict[str, Any] | None:
    if difference.parting is None:
        return None

    def side(run: Run, decision: Decision) -> dict[str, Any]:
        nodes = run.graph.ids(decision.nodes)
        return {"step": decision.number, "rule": decision.step.rule, "nodes": nodes}

    return {
        "a": side(difference.a.run, difference.parting[0]),
        "b": side(difference.b.run, difference.parting[1]),
        "text": say(_parting_phrase(difference)),
    }
