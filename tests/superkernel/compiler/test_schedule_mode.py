import pytest

from skviz.superkernel import BreakReason, Status, replay
from skviz.superkernel.model.cores import KernelType
from skviz.superkernel.model.shapes import Pin, Shape
from tests.superkernel.graphs import nodes_of, one_stream


def test_a_wider_kernel_ends_a_scope_that_holds_a_schedule_mode_kernel():
    model, stream = one_stream()
    narrow = stream.kernel("AllReduce", vector=4, schedule_mode=True)
    wide = stream.kernel("Softmax", vector=8)

    first, second = replay(model).scopes

    assert (first.nodes, second.nodes) == ((narrow,), (wide,))
    assert first.break_reason is BreakReason.SCHEMODE_CORE_RISE


def test_a_schedule_mode_kernel_cannot_follow_a_wider_one():
    model, stream = one_stream()
    stream.kernel(cube=24)
    narrow = stream.kernel(cube=8, schedule_mode=True)

    assert replay(model).scopes[0].break_info[:2] == (BreakReason.SCHEMODE_CORE_DROP, narrow)


def test_thousands_of_cuts_share_one_list_of_nodes():
    model, stream = one_stream()
    for count in range(3000):
        stream.kernel(vector=4 + count % 2, schedule_mode=True)

    scopes = replay(model).scopes

    assert len(scopes) == len(scopes[-1].lineage()) == 3000
    assert all(scope.pool is scopes[0].pool for scope in scopes)


@pytest.mark.parametrize(
    ("kernels", "shape"),
    [
        ([{"cube": 8}, {"vector": 10}], (KernelType.MIX_1_2, 8)),
        ([{"cube": 8}, {"vector": 10}, {"cube": 12}], (KernelType.MIX_1_1, 12)),
        ([{"vector": 5, "schedule_mode": True}, {"cube": 3}], (KernelType.MIX_1_1, 5)),
        ([{"vector": 48}, {"cube": 1}], (KernelType.MIX_1_2, 24)),
    ],
)
def test_a_scope_is_launched_with_the_first_shape_that_meets_its_pins(kernels, shape):
    model, stream = one_stream(rules="2026.09")
    for kernel in kernels:
        stream.kernel(**kernel)

    assert [scope.launch for scope in replay(model).scopes] == [shape]


def test_a_shape_conflict_names_the_pin_that_is_missed():
    model, stream = one_stream(rules="2026.09")
    exact = stream.kernel(vector=4, schedule_mode=True)
    stream.kernel(vector=8)

    conflict = replay(model).scopes[0].ending.evidence

    assert conflict.candidate == Shape(KernelType.AIV_ONLY, 8)
    assert (conflict.missed, conflict.pinned_by) == (Pin("vector", 4), exact)


def test_a_kernel_that_scales_up_pins_nothing():
    model, stream = one_stream(rules="2026.09")
    kernels = stream.kernel(vector=4, schedule_mode=True, scale_up=True), stream.kernel(vector=8)

    assert nodes_of(replay(model)) == [kernels]


@pytest.mark.parametrize(
    ("rules", "status"),
    [("2026.07", Status.UNRESOLVED_DEADLOCK), ("2026.09", Status.ENDLESS_SPLIT)],
)
def test_a_kernel_wider_than_the_device_fails_the_compilation(rules, status):
    model, stream = one_stream(rules=rules)
    wide = stream.kernel(cube=25)

    run = replay(model)

    assert (run.status, run.failure.culprit, run.scopes) == (status, wide, [])
    assert run.launches.after is None
