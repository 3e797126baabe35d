"""Problems that users of SuperKernel have reported, with their explanation and advice."""

import pytest

from skviz.errors import InputError
from skviz.superkernel import Model, advise, explain, replay
from skviz.superkernel.advice.remedy import Effort
from skviz.superkernel.causes.cause import Kind
from tests.superkernel.graphs import RULE_SETS, nodes_of, one_stream, reset_events

each_rule_set = pytest.mark.parametrize("rules", RULE_SETS)


def syncing_kernels(widths, rules):
    model, stream = one_stream(rules=rules)
    for number, width in enumerate(widths):
        stream.kernel(f"Sync{number}", vector=width, schedule_mode=True)
    return model


@each_rule_set
def test_schedule_mode_kernels_of_4_4_8_8_blocks_split_at_the_third(rules):
    model = syncing_kernels([4, 4, 8, 8], rules)
    why = explain(replay(model))

    assert nodes_of(why.run) == [(0, 1), (2, 3)]
    (cause,) = why.causes[0]
    assert (cause.kind, sorted(cause.nodes)) == (Kind.SCHEDULE_MODE, [0, 1, 2])
    best = advise(model).advice[0]
    assert (best.changes, best.launches.after) == ({"edit": ("blocks:0-1=8",)}, 1)
    assert best.effort is Effort.REBUILD


@each_rule_set
def test_schedule_mode_kernels_of_one_width_stay_whole(rules):
    model = syncing_kernels([4, 4, 4, 4], rules)

    assert nodes_of(replay(model)) == [(0, 1, 2, 3)]
    assert (explain(replay(model)).findings, advise(model).advice) == ([], [])


@each_rule_set
def test_a_kernel_without_an_entry_in_each_layer_is_one_finding(rules):
    model, stream = one_stream(rules=rules)
    for layer in range(12):
        stream.kernel("MatMul", cube=24)
        stream.kernel(f"TopK_{layer:032x}_0", vector=8, has_entry=False)
        stream.kernel("Add", vector=8)
    why = explain(replay(model))

    finding = why.findings[0]
    assert (why.text(finding.title), len(finding.places)) == (
        "TopK has no SuperKernel entry point",
        12,
    )
    (advice,) = advise(model).advice
    assert (advice.changes, advice.launches.after) == ({"edit": ("rebuild:TopK",)}, 1)


def skipped_end(rules):
    model, stream = one_stream(rules=rules)
    stream.kernel(vector=8)
    stream.begin("decode")
    stream.kernel(vector=8)
    return model


def test_a_begin_whose_end_was_skipped_is_a_finding_under_the_older_rules():
    why = explain(replay(skipped_end("2026.07")))

    assert (why.findings[0].kind, why.findings[0].roots) == (Kind.REGION_NEVER_CLOSED, [1])
    assert "decode" in why.text(why.findings[0].example)
    assert advise(skipped_end("2026.07")).plan.remedies == ()


def test_a_begin_whose_end_was_skipped_is_refused_under_the_newer_rules():
    with pytest.raises(InputError, match=r"region 'decode' is never closed \(marker node 1\)"):
        replay(skipped_end("2026.09"))


@each_rule_set
def test_an_external_wait_before_every_attention_kernel_is_one_finding(rules):
    model, stream = one_stream(rules=rules)

    for _ in range(6):
        event = model.event(external=True)
        stream.kernel("Rope", vector=8)
        stream.notify(event)
        stream.wait(event)
        stream.kernel("Attention", cube=8, vector=16)
    why = explain(replay(reset_events(model)))

    finding = why.findings[0]
    assert (finding.kind, len(finding.places)) == (Kind.EXTERNAL_DEPEND, 6)
    (advice,) = advise(model).advice
    assert (why.run.launches.after, advice.launches.after) == (7, 1)


@each_rule_set
def test_an_external_wait_that_the_host_signals_is_never_advised_away(rules):
    model, stream = one_stream(rules=rules)
    for _ in range(3):
        stream.kernel("Rope", vector=8)
        stream.wait(model.event(external=True))
        stream.kernel("Attention", cube=8, vector=16)

    assert explain(replay(model)).findings[0].kind is Kind.EXTERNAL_DEPEND
    assert advise(model).advice == []


@each_rule_set
def test_a_wait_whose_notify_is_outside_the_graph_is_cut_out(rules):
    model, stream = one_stream(rules=rules)
    _, wait, _ = stream.kernel(vector=8), stream.wait(model.event()), stream.kernel(vector=8)
    why = explain(replay(model))

    (cause,) = why.causes[0]
    assert (cause.kind, cause.nodes) == (Kind.NOTIFY_NOT_IN_GRAPH, (wait,))
    assert "signalled from outside the model" in why.text(cause.phrase)
    assert advise(model).advice == []


@each_rule_set
def test_a_value_wait_from_outside_can_be_bypassed_at_a_risk(rules):
    model = Model(rules=rules)
    stream = model.stream()
    stream.kernel(vector=8)
    stream.wait(model.address())
    stream.kernel(vector=8)

    plan = advise(model, allow="bypass").plan

    assert (plan.changes, plan.launches.after) == ({"value_breaker_bypass": 2}, 1)
    assert plan.risks == [("risk.value_breaker_bypass",)]
