import pytest

from skviz.superkernel import Model, PostStatus, Reason, replay
from skviz.superkernel.compiler.postprocess import with_waits_delayed
from skviz.superkernel.model.evidence import Handshake
from tests.superkernel.graphs import event_without_reset, reset_events, signal


def test_markers_and_inner_events_are_not_kept():
    model = Model()
    main, side = model.stream(), model.stream()
    with main.region("layer") as marker:
        first = main.kernel(cube=1)
        signal(model, main, side)
        second = side.kernel(vector=1)

    post = replay(model).scopes[0].post

    assert (post.kept, post.main) == ([first, second], marker)


def two_runs_between_copies(size, **options):
    model = Model(**options)
    for stream in (model.stream(), model.stream()):
        stream.task()
        for _ in range(size):
            stream.kernel(vector=1)
        stream.task()
    return model


def test_the_other_streams_shake_hands_with_the_main_one():
    post = replay(two_runs_between_copies(3)).scopes[0].post

    assert post.main == 2
    assert post.handshakes == [Handshake(True, 1, 0), Handshake(False, 0, 1)]


@pytest.mark.parametrize(
    ("size", "rules", "status"),
    [
        (1, "2026.07", PostStatus.RESOURCE_INSUFFICIENT),
        (2, "2026.07", PostStatus.NO_TARGET_NODE),
        (2, "2026.09", PostStatus.RESOURCE_INSUFFICIENT),
    ],
)
def test_a_scope_whose_runs_lack_slots_runs_unfused(size, rules, status):
    run = replay(two_runs_between_copies(size, rules=rules))

    assert run.final_standings[1] == (False, Reason.SCOPE_FUSE_PART, status)
    assert run.launches.after == run.launches.before


def test_an_event_that_leaves_a_super_kernel_needs_a_reset():
    model = event_without_reset()

    assert replay(model).scopes[0].post.status is PostStatus.UNRECOVERABLE_FAIL
    assert replay(reset_events(model)).compiles


def test_a_wait_moves_up_to_the_next_kernel_of_its_stream():
    model = Model()
    main, side = model.stream(), model.stream()
    wait, other = main.wait(model.event()), side.kernel(vector=1)
    own, last_wait = main.kernel(cube=1), main.wait(model.event())

    tasks = with_waits_delayed(model.dump().graph, [wait, other, own, last_wait])

    assert tasks == [other, wait, own, last_wait]
