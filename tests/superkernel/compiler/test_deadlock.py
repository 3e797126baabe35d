import pytest

from skviz.samples import sample_path
from skviz.superkernel import BreakReason, DeadlockDetail, Model, Reason, load, replay
from tests.superkernel.graphs import nodes_of, one_stream, reset_events, signal


def waiting_for_outside_work(own, outside, later=1):
    model = Model()
    main, side = model.stream(), model.stream()
    event = model.event(external=False)
    side.kernel("Outside", cube=outside, has_entry=False)
    side.notify(event)
    nodes = main.kernel(cube=own), main.wait(event), main.kernel(cube=later)
    return reset_events(model), nodes


def test_a_wait_is_admitted_if_the_work_behind_it_fits_beside_the_scope():
    model, nodes = waiting_for_outside_work(own=4, outside=20)

    assert nodes_of(replay(model)) == [nodes]


def test_a_refused_wait_belongs_to_neither_piece_and_stays_fusible():
    model, (before, wait, after) = waiting_for_outside_work(own=5, outside=20)

    run = replay(model)

    assert nodes_of(run) == [(before,), (after,)]
    detail = DeadlockDetail.KERNEL_INSUFFICIENT_CORES
    assert run.standings[wait] == (True, Reason.EXIST_DEADLOCK, detail)


def test_a_refused_kernel_cuts_at_the_latest_wait():
    model, (before, wait, wide) = waiting_for_outside_work(own=4, outside=20, later=5)

    first, second = replay(model).scopes

    assert (first.nodes, second.nodes) == ((before,), (wide,))
    assert (first.break_info.trigger, first.ending.removed) == (wide, wait)


def test_the_witness_follows_the_walk_across_streams():
    run = replay(load(sample_path("deadlock")))

    refusal = run.scopes[0].ending.evidence

    assert [(branch.wait, branch.start) for branch in refusal.path] == [(8, 4), (2, 1)]
    assert (refusal.culprit, refusal.need, refusal.own) == (0, (20, 0), (12, 16))


def test_a_scope_cannot_begin_with_a_wait():
    model, stream = one_stream()
    event = model.event()
    stream.notify(event)
    stream.task()
    wait, kernel = stream.wait(event), stream.kernel(vector=1)

    run = replay(model)

    assert nodes_of(run) == [(kernel,)]
    assert run.standings[wait].detail is DeadlockDetail.FIRST_WAIT


ONLY_UNDER_THE_LATEST = [("2026.07", False), ("2026.08", False), ("2026.09", True)]


@pytest.mark.parametrize(("rules", "is_refused"), ONLY_UNDER_THE_LATEST)
def test_scopes_that_wait_for_one_event_must_fit_together(rules, is_refused):
    model = Model(rules=rules)
    source, left, right = model.stream(), model.stream(), model.stream()
    event = model.event()
    source.notify(event)
    for name, stream in (("left", left), ("right", right)):
        with stream.region(name):
            stream.kernel(cube=16)
            stream.wait(event)
            stream.kernel(cube=16)

    first = replay(reset_events(model)).scopes[0]

    assert (first.break_reason is BreakReason.DEADLOCK_DETECTED) is is_refused
    if is_refused:
        assert [sibling.shape.blocks for sibling in first.ending.evidence.crowd.siblings] == [16]


def waiting_scope(stream, event, name, cube):
    with stream.region(name):
        first = stream.kernel(cube=cube)
        stream.wait(event)
        stream.kernel(cube=cube)
    return first


def first_kernels_of_crowd(run):
    siblings = run.scopes[0].ending.evidence.crowd.siblings
    return [run.graph.real_kernels(sibling.scope.nodes)[0] for sibling in siblings]


def test_a_crowd_is_the_oldest_siblings_that_do_not_fit_one_from_each_stream():
    model = Model(rules="2026.09")
    source, own, left, right = (model.stream() for _ in range(4))
    event = model.event()
    source.notify(event)
    waiting_scope(own, event, "own", cube=8)
    on_left = [waiting_scope(left, event, f"l{n}", cube) for n, cube in enumerate((2, 2, 9, 9))]
    on_right = [waiting_scope(right, event, f"r{n}", cube) for n, cube in enumerate((1, 9, 9))]

    assert first_kernels_of_crowd(replay(reset_events(model))) == [on_left[2], on_right[1]]


@pytest.mark.parametrize("ordered", range(3))
def test_a_sibling_that_must_finish_first_is_no_part_of_a_crowd(ordered):
    model = Model(rules="2026.09")
    source, own, other = (model.stream() for _ in range(3))
    event = model.event()
    source.notify(event)
    for number in range(ordered):
        waiting_scope(other, event, f"earlier{number}", cube=16)
    signal(model, other, own)
    first = waiting_scope(own, event, "own", cube=16)
    beside = waiting_scope(other, event, "beside", cube=16)
    waiting_scope(other, event, "later", cube=16)

    run = replay(reset_events(model))

    (cut,) = (scope.ending for scope in run.scopes if first in scope.nodes)
    (sibling,) = cut.evidence.crowd.siblings
    assert beside in sibling.scope.nodes


@pytest.mark.parametrize(("rules", "is_refused"), ONLY_UNDER_THE_LATEST)
def test_the_walk_reserves_the_launch_shape_of_a_finished_scope(rules, is_refused):
    model = Model(rules=rules)
    side, main = model.stream(), model.stream()
    with side.region("combine"):
        side.kernel(vector=32)
        side.kernel(cube=4)
    event = model.event()
    side.notify(event)
    with main.region("head"):
        main.kernel(cube=10)
        wait = main.wait(event)
        main.kernel(cube=10)

    run = replay(reset_events(model))

    assert (run.standings[wait].reason is Reason.EXIST_DEADLOCK) is is_refused


@pytest.mark.parametrize(("dumped", "is_assumed"), [("2026.07", True), ("2026.08", False)])
def test_scale_up_is_in_doubt_only_for_a_dump_from_before_launch_shapes(dumped, is_assumed):
    model, stream = one_stream(rules=dumped)
    stream.kernel(vector=1)

    assert ("SCALE_UP_AS_DUMPED" in replay(model, rules="2026.09").assumptions) is is_assumed


def test_a_long_walk_needs_no_recursion():
    model = Model()
    main, side = model.stream(), model.stream()
    for _ in range(5000):
        side.kernel(cube=1, has_entry=False)
    main.kernel(cube=1)
    signal(model, side, main)
    main.kernel(cube=1)

    assert len(replay(reset_events(model), record=False).scopes) == 1
