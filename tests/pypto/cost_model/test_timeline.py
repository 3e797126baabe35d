import json
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skviz import SkvizError
from skviz.pypto import Estimate, Pipe, Wait, load, schedule, to_dataframe
from skviz.pypto.cost_model.latency import latency
from skviz.samples import sample_path
from tests.pypto.builder import BT, Leaf, add_of_exp, magics, overfull
from tests.pypto.strategies import leaves

SIMULATED_BY_PYPTO = json.loads(Path(__file__).with_name("simulated_by_pypto.json").read_text())


@pytest.mark.parametrize("sample", SIMULATED_BY_PYPTO)
def test_the_samples_take_the_cycles_that_pyptos_own_simulator_reported(sample):
    replayed = []
    for leaf in load(sample_path(sample)).leaves:
        timeline = schedule(leaf).program_order.timeline
        spans = {str(op.magic): timeline.span(op) for op in timeline.graph.ops}
        origin = min(start for start, _ in spans.values())
        replayed.append({op: [start - origin, end - origin] for op, (start, end) in spans.items()})
    assert replayed == SIMULATED_BY_PYPTO[sample]


def test_sort_tile_gains_by_loading_first_what_has_more_work_ahead():
    result = add_of_exp().schedule()
    assert result.program_order.timeline.total_cycles == 3425
    assert result.sort_tile.timeline.total_cycles == 3342


def test_each_op_knows_what_it_waited_for():
    timeline = add_of_exp().schedule().program_order.timeline
    causes = [timeline.runs[op].cause for op in timeline.graph.ops[:3]]

    assert [(cause.wait, cause.blocker.magic) for cause in causes] == [
        (Wait.ALLOCATION, 2),
        (Wait.PIPE, 10001),
        (Wait.INPUT, 10002),
    ]
    assert magics(timeline.critical_path) == [2, 10001, 10002, 10003, 10004, 10005]
    assert list(to_dataframe(timeline).waited_for[:3]) == ["allocation", "pipe", "input"]


@pytest.mark.parametrize(
    ("opcode", "shape", "arch", "cycles"),
    [
        ("EXP", (16, 64), "A2A3", 81),
        ("EXP", (16, 64), "A5", 41),  # which has no fit for it
        ("EXP", (3, 16, 64), "A2A3", 3 * 81),
        ("BRCB", (1, -1), "A2A3", 17),  # a dynamic dimension counts as 256
        ("BRCB", (4096,), "A2A3", 11),  # one dimension counts as one element
        ("RESHAPE", (16, 64), "A2A3", 1),
    ],
)
def test_latency(opcode, shape, arch, cycles):
    leaf = Leaf()
    leaf.apply(opcode, leaf.tile(shape=shape), shape=shape)
    assert latency(leaf.schedule().graph.ops[0], arch) == cycles


def test_an_unknown_architecture_is_refused():
    with pytest.raises(SkvizError, match="A2A3 or A5"):
        add_of_exp().schedule(arch="A9")


def test_without_back_pressure_a_buffer_overflows_unnoticed():
    timeline = overfull().schedule().program_order.timeline
    assert not timeline.deadlock
    assert timeline.peak_bytes == {Pipe.VECTOR_BMU: 288 * 1024}


def test_back_pressure_holds_a_tile_until_another_is_released():
    leaf, shape = Leaf(), (256, 128)
    for _ in range(2):
        leaf.store(leaf.load(shape=shape), shape)
    timeline = leaf.schedule(back_pressure=True).program_order.timeline

    cause = timeline.runs[timeline.graph.tiles[4]].cause

    assert (cause.wait, cause.blocker.opcode) == (Wait.MEMORY, "COPY_OUT")


def test_a_deadlock_names_the_blocked_tile_and_those_that_hold_the_buffer():
    timeline = overfull().schedule(back_pressure=True).program_order.timeline
    (blockage,) = timeline.blockages

    assert timeline.total_cycles is None
    assert (blockage.head.magic, magics(blockage.holders)) == (5, [2, 4])
    assert [op.opcode for op in timeline.never_ran] == ["ADD", "COPY_OUT"]


def test_nothing_wakes_a_load_into_the_bias_table():
    leaf = Leaf()
    leaf.load(BT)
    timeline = leaf.schedule().program_order.timeline
    assert (timeline.deadlock, timeline.blockages) == (True, ())


def test_a_function_without_ops_takes_no_cycles():
    assert Leaf().schedule().sort_tile.timeline.total_cycles == 0


@given(leaves(cyclic=True), st.sampled_from(["program", "sort-tile"]), st.booleans())
def test_a_pipe_runs_one_item_at_a_time_and_each_starts_when_its_blocker_retires(
    leaf, order, back_pressure
):
    estimate = leaf.schedule(back_pressure=back_pressure).under(order)
    runs = estimate.timeline.runs if isinstance(estimate, Estimate) else {}
    for pipe in Pipe:
        for first, second in pairwise(run for node, run in runs.items() if node.pipe is pipe):
            assert second.start >= first.end + 2
    for run in runs.values():
        blocker = run.cause.blocker
        assert run.start == (runs[blocker].end + 2 if blocker else 1)
