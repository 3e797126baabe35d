import pytest

from skviz.common.trace import Action
from skviz.errors import InputError
from skviz.superkernel import BreakReason, Model, Reason, replay
from skviz.superkernel.model.evidence import StreamState
from tests.superkernel.graphs import nodes_of, one_stream, signal


def test_an_unfusible_kernel_ends_a_scope_and_is_its_trigger():
    model, stream = one_stream()
    before = stream.kernel(vector=8)
    unsupported = stream.kernel(vector=8, has_entry=False)
    after = stream.kernel(vector=8)

    run = replay(model)

    assert nodes_of(run) == [(before,), (after,)]
    assert run.scopes[0].break_info[:2] == (BreakReason.UNFUSIBLE_NODE, unsupported)
    assert run.standings[unsupported].reason is Reason.OP_UNSUPPORT


def test_the_last_unfusible_stop_is_the_trigger():
    model = Model()
    left, right = model.stream(), model.stream()
    left.kernel(vector=1)
    right.kernel(vector=1)
    met_last = right.task()
    left.task()

    assert replay(model).scopes[0].break_info.trigger == met_last


def test_a_stream_is_suspended_until_its_notify_is_picked():
    model = Model()
    main, side = model.stream(), model.stream()
    event = model.event()
    first, wait, second = side.kernel(vector=1), side.wait(event), side.kernel(vector=1)
    work, notify = main.kernel(cube=1), main.notify(event)

    run = replay(model)

    assert nodes_of(run) == [(first, work, notify, wait, second)]
    streams = run.trace.state_at(run.scopes[0].birth_step + 2)["streams"]
    assert (streams[side.index].state, streams[side.index].awaits) == (
        StreamState.SUSPENDED,
        notify,
    )


def test_the_custom_heap_alternates_cube_and_vector_work_of_different_streams():
    model = Model(heap="custom")
    main, side = model.stream(), model.stream()
    cube, next_cube = main.kernel(cube=8), main.kernel(cube=8)
    vector = side.kernel(vector=8)

    run = replay(model)

    assert nodes_of(run) == [(cube, vector, next_cube)]
    picks = [(s.rule, s.facts.candidates) for s in run.trace.steps if s.action is Action.PICK]
    assert picks == [("FIRST_KERNEL_LOWEST_ID", 2), ("VEC_AFTER_CUBE", 2), ("CUBE_AFTER_VEC", 1)]
    assert nodes_of(replay(model, heap="id")) == [(cube, next_cube, vector)]


def test_a_nested_region_cuts_its_parent_and_regions_of_one_name_merge():
    model, stream = one_stream()
    with stream.region("outer"):
        stream.kernel(vector=1)
        with stream.region("inner"):
            stream.kernel(vector=1)
    with stream.region("outer"):
        stream.kernel(vector=1)

    run = replay(model)

    assert [run.names_of(scope) for scope in run.scopes] == [
        ["outer"],
        ["outer", "inner"],
        ["outer"],
    ]


@pytest.mark.parametrize(
    ("rules", "reason"), [("2026.07", BreakReason.UNFUSIBLE_NODE), ("2026.09", BreakReason.NONE)]
)
def test_the_node_after_a_region_is_a_trigger_only_under_the_older_rules(rules, reason):
    model, stream = one_stream(rules=rules)
    with stream.region("decode"):
        stream.kernel(vector=1)
    stream.kernel(vector=1)

    assert [scope.break_reason for scope in replay(model).scopes] == [reason]


@pytest.mark.parametrize(("rules", "is_fused"), [("2026.07", False), ("2026.09", True)])
def test_a_full_name_table_takes_a_known_name_only_under_the_newer_rules(rules, is_fused):
    model, stream = one_stream(rules=rules)
    for number in [*range(1024), 0]:
        with stream.region(f"r{number}"):
            last = stream.kernel(vector=1)

    assert replay(model, record=False).standings[last].fusible is is_fused


@pytest.mark.parametrize(("bypass", "count"), [(0, 2), (1, 1), (2, 2)])
def test_paired_value_tasks_fuse_with_the_first_bit_of_the_bypass(bypass, count):
    model, stream = one_stream(value_breaker_bypass=bypass)
    address = model.address()
    stream.kernel(vector=1)
    stream.notify(address)
    stream.wait(address)
    stream.kernel(vector=1)

    assert len(replay(model).scopes) == count


def test_waiters_are_visited_in_the_reverse_of_stream_order():
    model = Model()
    main, *sides = (model.stream() for _ in range(4))
    waits = signal(model, main, *sides)

    assert model.dump().graph.events[waits[0]].waits == tuple(reversed(waits))


def test_an_event_recorded_twice_is_refused():
    model, stream = one_stream()
    event = model.event()
    stream.notify(event)
    stream.notify(event)

    with pytest.raises(InputError, match="nodes 0 and 1 both notify one event"):
        replay(model)
