import pytest

from skviz.superkernel import BreakReason, Model, Reason, explain, replay
from skviz.superkernel.causes.cause import Kind
from tests.superkernel.graphs import nodes_of, one_stream, reset_events, signal


def test_a_run_of_only_events_is_isolated_and_the_split_starts_again():
    model = Model()
    main, side = model.stream(), model.stream()
    main.kernel(vector=1)
    (wait,) = signal(model, main, side)

    run = replay(reset_events(model))

    assert [result.outcome for result in run.passes if result.name == "event_only"] == [
        "resplit",
        "ok",
    ]
    assert run.standings[wait] == (False, Reason.ISOLATED_EVENT, None)


def test_under_the_bypass_a_run_of_copies_leaves_its_scope():
    model = Model(task_breaker_bypass=True)
    main, side = model.stream(), model.stream()
    before, _, after = main.kernel(vector=1), side.task(), main.kernel(vector=1)

    run = replay(model)

    assert (nodes_of(run), len(run.rounds)) == ([(before, after)], 1)


def test_under_the_bypass_a_copy_beside_kernels_is_still_unfusible():
    model, stream = one_stream(task_breaker_bypass=True)
    before, copy, after = stream.kernel(vector=1), stream.task(), stream.kernel(vector=1)

    run = replay(model)

    assert nodes_of(run) == [(before,), (after,)]
    assert run.standings[copy].reason is Reason.DEFAULT_NODE


@pytest.mark.parametrize(("rules", "round_of_break"), [("2026.07", 2), ("2026.09", 1)])
def test_the_newer_rules_restore_the_break_of_an_abandoned_round(rules, round_of_break):
    model = Model(rules=rules)
    main, side = model.stream(), model.stream()
    main.kernel(vector=1)
    signal(model, main, side)
    main.task()

    info = replay(reset_events(model)).scopes[0].break_info

    assert (info.reason, info.round) == (BreakReason.UNFUSIBLE_NODE, round_of_break)


def cascade(length):
    """Each round isolates one stream's events, which leaves the next stream with only events."""
    model = Model()
    main = model.stream()
    main.kernel(vector=1)
    previous = None
    for _ in range(length):
        side, done = model.stream(), model.event()
        signal(model, main, side)
        side.notify(done)
        if previous:
            side.wait(previous)
            side.kernel(vector=1)
        previous = done
    return reset_events(model)


def test_after_ten_abandoned_rounds_nothing_is_fused():
    run = replay(cascade(12))

    assert (len(run.rounds), run.scopes, run.compiles) == (10, [], True)
    assert explain(run).unfused[0].kind is Kind.ROUND_CAP


def test_per_op_mode_gives_each_kernel_a_scope():
    model, stream = one_stream(per_op=True)
    first, _, second = stream.kernel(cube=99), stream.task(), stream.kernel(vector=1)

    assert nodes_of(replay(model)) == [(first,), (second,)]
