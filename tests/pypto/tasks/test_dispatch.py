import random

import pytest
from msgspec.structs import replace

from skviz import pypto
from skviz.pypto.model.task_record import Core, SimulatorConfig, TaskKind, TaskRecord
from skviz.pypto.reports.kernel_wording import check_sentence
from skviz.pypto.tasks.dispatch import LeafTiming, replay_dispatch
from skviz.samples import sample_path
from tests.pypto.runs import Run, add_program
from tests.pypto.tasks.every_step import EveryStep

KINDS = tuple(TaskKind(core_type=each) for each in ("AIC", "AIV", "AIV", "HUB"))
SMALL = SimulatorConfig(schedulers=2, cubes_each=1, vectors_each=2)


def record_of(batches, kinds, successors):
    zeros = (0,) * len(kinds)
    ids = tuple(range(len(kinds)))
    cores = (Core(0, "AIC"),)
    return TaskRecord("cycles", cores, KINDS, batches, ids, kinds, zeros, zeros, zeros, successors)


def random_case(seed, most_tasks=40):
    draw = random.Random(seed)
    count = draw.randint(1, most_tasks)
    batches = tuple(sorted(draw.choices(range(draw.randint(1, 3)), k=count)))
    successors = []
    for task in range(count):
        later = [other for other in range(task + 1, count) if batches[other] == batches[task]]
        successors.append(tuple(draw.choices(later, k=draw.randint(0, 3))) if later else ())
    lengths = draw.choices([3, 150, 2229, 4000, 14243], k=3)
    timings = [
        LeafTiming(str(leaf), cycles, sorted(draw.choices(range(1, cycles + 1), k=6)))
        for leaf, cycles in enumerate(lengths)
    ]
    record = record_of(batches, tuple(draw.choices(range(4), k=count)), tuple(successors))
    return record, draw.choice([SMALL, SimulatorConfig()]), [*timings, None]


@pytest.mark.parametrize("seed", range(60))
def test_skipping_the_idle_steps_changes_nothing(seed):
    placed, total = EveryStep(*random_case(seed)).run()

    replay = replay_dispatch(*random_case(seed))

    found = zip(replay.core_of, replay.starts, replay.ends, strict=True)
    assert {task: place for task, place in enumerate(found) if place[0] >= 0} == placed
    assert replay.total == total


def test_tasks_that_wait_for_one_another_end_the_replay():
    record = record_of((0, 0, 0), (1, 1, 1), ((), (2,), (1,)))
    assert replay_dispatch(record, SMALL, [LeafTiming("", 9, ())] * 4).total is None


@pytest.mark.parametrize(
    ("sample", "total"), [("attention", 41830), ("attention-small-tiles", 66017)]
)
def test_the_replay_gives_the_simulators_own_times(sample, total):
    run = pypto.kernel_run(pypto.load(sample_path(sample)))
    assert (run.verdict, run.check.dispatch.total) == ("match", total)


def altered(column, change):
    program = pypto.load(sample_path("attention"))
    value = getattr(program.run, column)
    if isinstance(value, tuple):
        value = (value[0] + change, *value[1:])
    else:
        value += change
    return pypto.kernel_run(replace(program, run=replace(program.run, **{column: value})))


@pytest.mark.parametrize("column", ["core_of", "starts", "ends", "total"])
def test_any_other_core_time_or_total_is_a_mismatch_and_steps_through_the_record(column):
    run = altered(column, 1)
    assert (run.verdict, run.trace.phases[0].name) == ("mismatch", "record")


def test_another_duration_points_to_another_cost_model():
    run = altered("ends", -100)
    assert "Releases before 0.2.0" in check_sentence(run, run.check)


def test_a_measured_run_is_never_replayed(tmp_path):
    add_program(Run().task(0, 2, 5, 9).measured(tmp_path))
    run = pypto.kernel_run(pypto.load(tmp_path))
    assert (run.verdict, run.check.dispatch) == ("not_replayed", None)


def test_each_pick_takes_the_head_of_its_queue():
    run = pypto.kernel_run(pypto.load(sample_path("attention-small-tiles")))
    picks = 0
    for step, state in run.trace.walk():
        if step.rule == "DISPATCH":
            core = run.leaf_of(step.node).core_type
            rivals = [
                task
                for task in state["ready"]
                if (use := run.leaf_of(task)) and use.core_type == core
            ]
            assert min(rivals, key=state["ready"].get) == step.node
            picks += 1
    assert picks == 80


def test_a_long_run_is_no_match_until_all_of_it_is_checked(skviz, monkeypatch):
    monkeypatch.setattr("skviz.pypto.tasks.run.LONG_RUN_TASKS", 50)
    monkeypatch.setattr("skviz.pypto.tasks.run.FIRST_TASKS", 5)
    command = ("tasks", "--sample", "attention-small-tiles", "--json")

    quick, whole = skviz(*command).json, skviz(*command, "--check-all").json

    assert (quick["verdict"], whole["verdict"]) == ("partly_checked", "match")
    assert 5 <= quick["checked_tasks"] < whole["checked_tasks"] == 80
