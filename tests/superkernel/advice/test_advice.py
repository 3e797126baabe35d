import pytest
from msgspec.structs import replace

from skviz.superkernel import Model, advise, explain, load, replay
from skviz.superkernel.advice import replays
from skviz.superkernel.advice.advisor import Advisor
from skviz.superkernel.advice.remedy import Effort
from skviz.superkernel.model.record import KernelReason, Record
from skviz.work.pool import workers_allowed
from tests.superkernel.folders import write_folder
from tests.superkernel.graphs import (
    RULE_SETS,
    event_without_reset,
    one_stream,
    reset_events,
    signal,
)


def layers_with_copies(count=4):
    model = Model()
    main, side = model.stream(), model.stream()
    for layer in range(count):
        with main.region(f"layer_{layer}"):
            main.kernel("MatMul", cube=8)
            signal(model, main, side)
            side.task()
            signal(model, side, main)
            main.kernel("Add", vector=8)
    return reset_events(model)


def test_the_plan_combines_changes_and_beats_each_alone():
    advisor = advise(layers_with_copies(), allow="bypass")

    assert advisor.plan.changes == {
        "task_breaker_bypass": True,
        "edit": ("rename:layer_*=layer",),
    }
    assert advisor.plan.launches.after == 1 < advisor.advice[0].launches.after


def test_the_default_plan_drops_no_safety_check():
    assert advise(layers_with_copies()).plan.changes == {"edit": ("rename:layer_*=layer",)}


def test_a_kernel_is_never_advised_out_of_its_task_group():
    model, stream = one_stream()
    stream.kernel(vector=1), stream.kernel(vector=1, dynamic=True), stream.kernel(vector=1)

    assert advise(model, allow="rebuild").trials == []


def test_kernels_that_a_region_hides_give_two_outcomes_and_the_sure_one_ranks(tmp_path):
    model, stream = one_stream()
    for _ in range(10):
        stream.kernel("Add", vector=8)
        with stream.region(None):
            stream.kernel("Attention", vector=8, dynamic=True)
    stream.kernel("Add", vector=8)
    dump = load(write_folder(model, tmp_path))

    (trial,) = advise(dump).advice

    assert (trial.launches.after, trial.if_fusible.after) == (21, 1)
    assert replay(model, **trial.changes_if_fusible).launches.after == 21
    assert replay(dump, **trial.changes_if_fusible).assumptions == ["UNCOVERED"]
    assert replay(dump, **trial.changes).assumptions == []


def without_an_entry_point(folder, dynamic):
    model, stream = one_stream()
    stream.kernel("Add", vector=8)
    stream.kernel("Attention", vector=8, has_entry=False, dynamic=dynamic)
    stream.kernel("Add", vector=8)
    return load(write_folder(model, folder))


@pytest.mark.parametrize(("reason", "after"), [("OP_UNSUPPORT", 1), ("DYNAMIC_TASK_UNSUPPORT", 3)])
def test_a_rebuilt_kernel_stays_in_the_task_group_that_the_log_shows(tmp_path, reason, after):
    dump = without_an_entry_point(tmp_path, dynamic=after == 3)
    (kernel,) = (node.id for node in dump.nodes if node.name == "Attention")
    dump = replace(dump, record=Record(kernel_reasons=(KernelReason(kernel, reason),)))

    plan = advise(dump, allow="rebuild").plan

    assert (plan.launches.after, plan.if_fusible) == (after, None)


def test_a_worker_knows_the_task_groups_that_the_log_shows(tmp_path, monkeypatch):
    dump = without_an_entry_point(tmp_path, dynamic=True)
    dump = replace(dump, record=Record(kernel_reasons=(KernelReason(1, "DYNAMIC_TASK_UNSUPPORT"),)))
    monkeypatch.setattr(replays, "WORTHWHILE_NODES", 0)

    with workers_allowed():
        assert advise(dump, allow="rebuild").plan.launches.after == 3


def test_without_that_log_a_rebuild_has_two_outcomes(tmp_path):
    dump = replace(without_an_entry_point(tmp_path, dynamic=True), record=Record())

    (trial,) = advise(dump).advice

    assert (trial.launches.after, trial.if_fusible.after) == (3, 1)
    assert replay(dump, **trial.changes).launches.after == 3
    assert replay(dump, **trial.changes_if_fusible).assumptions == ["REBUILT"]


def test_a_remedy_that_makes_things_worse_is_replayed_but_not_advised():
    advisor = advise(layers_with_copies(), task_breaker_bypass=True)

    worse = [trial for trial in advisor.trials if trial.cost > advisor.baseline.cost]
    assert {"task_breaker_bypass": False} in [trial.changes for trial in worse]
    assert not any(trial in advisor.advice for trial in worse)


def test_what_was_excluded_on_purpose_is_kept_apart_and_out_of_the_plan():
    model, stream = one_stream()
    stream.kernel(vector=8)
    with stream.region(None):
        stream.kernel("Sampler", vector=8)

    advisor = advise(model)

    assert [trial.effort for trial in advisor.advice] == [Effort.ON_PURPOSE]
    assert advisor.plan.remedies == ()


@pytest.mark.parametrize("rules", RULE_SETS)
def test_advice_first_makes_a_failing_model_compile(rules):
    model, stream = one_stream(rules=rules)
    stream.kernel("Add", vector=8)
    stream.kernel("Huge", cube=32)

    advisor = advise(model)

    assert [(trial.changes["edit"], trial.launches.after) for trial in advisor.advice] == [
        (("exclude:Huge",), 2),
        (("blocks:Huge=24",), 1),
    ]
    assert advisor.plan == advisor.advice[0]


def test_an_event_without_a_reset_is_excluded_since_pytorch_cannot_reset_it():
    model = event_without_reset()

    plan = advise(model).plan

    assert plan.changes == {"edit": ("exclude:1,3",)}
    assert "# - the record of an event on stream 0 after Kernel (#1)" in plan.snippet


def test_every_kernel_to_exclude_is_named_in_a_comment_that_no_name_can_end():
    model, stream = one_stream()
    names = ["A", "B", "C", "D", "E\n+ evil()"]
    for name in names:
        stream.kernel(name, cube=32)

    repair = advise(model).advice[0]

    assert all(f"# - {name.split()[0]} " in repair.snippet for name in names)
    assert "evil" not in repair.added_code


def test_no_more_cores_are_advised_than_the_device_has():
    model, stream = one_stream(cube_cores=24, vector_cores=40)
    stream.kernel("MatMul", cube=24)
    stream.kernel("Sync", vector=8, schedule_mode=True)

    edited = [replay(model, **trial.changes).graph for trial in advise(model).trials]

    assert max(need.vector for graph in edited for need in graph.needs) == 40
    assert all(graph.nodes[1].schedule_mode for graph in edited)


def test_results_come_as_the_work_goes_on_and_it_can_be_left_unfinished():
    dump = layers_with_copies().dump()
    advisor = Advisor(dump, {}, explain(replay(dump)))

    next(advisor.work())

    assert (advisor.replays, len(advisor.trials), advisor.is_finished) == (1, 1, False)
