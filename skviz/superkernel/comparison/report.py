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
from skviz.superkernel.profiles.times import OnAndOff, Times
from skviz.superkernel.profiles.verdicts import TimeVerdict
from skviz.superkernel.reports.summary import caveats, launches_json, trust_json, verdict_phrase
from skviz.superkernel.reports.times import change
from skviz.superkernel.runs.checked_run import CheckedRun, check_run
from skviz.superkernel.runs.experiments import count_overlaps
from skviz.superkernel.sentences import node_name, words_for
from skviz.superkernel.verification.verdict import Verdict
from skviz.text import tr
from skviz.text.phrases import Phrase, format_time


def compare(dump_a: Dump, settings_a: Settings, dump_b: Dump, settings_b: Settings) -> Comparison:
    """What differs between two dumps, or between a dump and its what-if."""
    a = check_run(dump_a, settings_a, record=True)
    b = check_run(dump_b, settings_b, record=True)
    return compare_runs(a, b)


def compare_runs(a: CheckedRun, b: CheckedRun) -> Comparison:
    """Both must have been replayed with a trace."""
    difference = difference_of(a, b)
    parting = difference.parting
    return Comparison(
        differs=difference.exists,
        data=_json(difference),
        summary=list(_summary(difference)),
        listings=listings(difference),
        parting=parting and (parting[0].number, parting[1].number),
        skipped=[_describe_gap(gap) for gap in difference.gaps],
        is_worse=_is_worse(a, b),
    )


def _measured(a: CheckedRun, b: CheckedRun) -> OnAndOff:
    """B's replay, judged against A's. Sessions bring their profiles along."""
    return OnAndOff(Times(b).span.on, Times(a).span.on)


def _is_worse(a: CheckedRun, b: CheckedRun) -> bool:
    verdict = _measured(a, b).verdict
    if verdict is TimeVerdict.INSUFFICIENT_EVIDENCE:
        return _has_more_launches(a.launches, b.launches)
    return verdict is TimeVerdict.REGRESSED


def _has_more_launches(a: Launches, b: Launches) -> bool:
    """A compilation that fails is worse than any that succeeds."""
    return a.after is not None and (b.after is None or b.after > a.after)


def _summary(difference: Difference) -> Iterator[str]:
    a, b = difference.a, difference.b
    time = _measured(a, b)
    if time.on and time.off:
        spans = format_time(time.off.median), format_time(time.on.median)
        yield tr("Measured: a replay takes {0} in A and {1} in B: {2}.", *spans, change(time))
    if not difference.exists and difference.gaps:
        yield tr("No difference in what could be compared.")
    elif not difference.exists:
        yield tr("No difference: the same options, nodes and decisions.")
    yield _describe_launches(a.launches, b.launches)
    if difference.exists:
        yield f"{_describe_inputs(difference)} {_describe_scopes(difference)}"
        yield _describe_parting(difference)
    overlaps = count_overlaps(a.run), count_overlaps(b.run)
    if a.run.options.heap != b.run.options.heap or len(set(overlaps)) > 1:
        yield tr(
            "Neighbours that are cube and vector work of different streams: {0:count} in A, "
            "{1:count} in B. That is a count, not a time.",
            *overlaps,
        )
    if difference.in_logs:
        yield tr("The compiler's logs differ in how far the replay follows them.")
    yield from map(_describe_gap, difference.gaps)
    if rebuilt := difference.rebuilt_kernels:
        yield tr("Ignored: another build of the same operator, in {0:kernel/kernels}.", rebuilt)
    standing_a, standing_b = _standing(a), _standing(b)
    if standing_a == standing_b:
        yield tr("A and B: {0:sentences}", standing_a)
    else:
        yield tr("A: {0:sentences}", standing_a)
        yield tr("B: {0:sentences}", standing_b)


def _describe_gap(gap: Gap) -> str:
    return say((f"gap.{gap.code}.{gap.sides}",))


def _describe_launches(a: Launches, b: Launches) -> str:
    failed = tr("a failed compilation")
    in_a, in_b = (failed if each.after is None else f"{each.after:,}" for each in (a, b))
    if a.after is None or b.after is None or a.after == b.after:
        return tr("Launches: {0} in A, {1} in B.", in_a, in_b)
    change = f"{b.after - a.after:+,}"
    return tr("Launches: {0} in A, {1} in B ({2}).", in_a, in_b, change)


def _describe_inputs(difference: Difference) -> str:
    options, nodes = len(difference.options), len(difference.nodes)
    if options and nodes:
        return tr("The inputs differ in {0:option/options} and {1:node/nodes}.", options, nodes)
    if options:
        return tr("The inputs differ in {0:option/options}.", options)
    if nodes:
        return tr("The inputs differ in {0:node/nodes}.", nodes)
    return tr("The options and the nodes are the same.")


def _describe_scopes(difference: Difference) -> str:
    if not difference.scopes:
        return tr("The scopes are the same.")
    in_a = sum(len(change.a) for change in difference.scopes), len(difference.a.scopes)
    in_b = sum(len(change.b) for change in difference.scopes), len(difference.b.scopes)
    return tr(
        "Scopes that differ: {0:count} of {1:count} in A, {2:count} of {3:count} in B.",
        *in_a,
        *in_b,
    )


def _describe_parting(difference: Difference) -> str:
    if difference.parting is None:
        return tr("The replays make the same decisions.")
    a, b = difference.parting
    in_a = say(_decision_phrase(difference.a.run, a)), a.number
    in_b = say(_decision_phrase(difference.b.run, b)), b.number
    return tr("The replays part where A {0} (step {1}) and B {2} (step {3}).", *in_a, *in_b)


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
    return [tr("✓ Matches the compiler's log."), *texts] if is_match else texts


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
            {"code": gap.code, "sides": list(gap.sides), "text": _describe_gap(gap)}
            for gap in difference.gaps
        ],
    }


def _side_json(side: CheckedRun) -> dict[str, Any]:
    return {
        "launches": launches_json(side.launches),
        "scopes": len(side.scopes),
        "overlaps": count_overlaps(side.run),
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
        "text": _describe_parting(difference),
    }
