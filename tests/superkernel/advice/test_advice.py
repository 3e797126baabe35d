import re

import pytest

from skviz.samples import sample_path
from skviz.superkernel import Model, advise, explain, load, replay
from skviz.superkernel.advice.advisor import Advisor
from skviz.superkernel.advice.remedy import Effort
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
    advisor = advise(layers_with_copies())

    assert advisor.plan.changes == {
        "task_breaker_bypass": True,
        "edit": ("rename:layer_*=layer",),
    }
    assert advisor.plan.launches.after == 1 < advisor.advice[0].launches.after


def test_a_remedy_that_makes_things_worse_is_replayed_but_not_advised():
    advisor = advise(load(sample_path("small")))

    worse = [trial for trial in advisor.trials if trial.launches.after > 11]
    assert {"edit": ("fusible:GroupedMatmul",)} in [trial.changes for trial in worse]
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


def test_a_missing_reset_is_added():
    model = event_without_reset()

    plan = advise(model).plan

    assert plan.changes == {"edit": ("reset:1",)}
    assert re.fullmatch(r"# - on stream 0 after .* \(#1\)", plan.snippet.splitlines()[-1])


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
