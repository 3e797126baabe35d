from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from skviz.pypto.tasks.idleness import Reason
from skviz.pypto.tasks.waits import Cause
from tests.pypto.runs import Run


def test_a_hub_stands_for_the_last_of_its_own_predecessors(tmp_path):
    run = Run().task(0, 2, 0, 10, [2]).task(1, 3, 0, 30, [2]).hub(2, [3]).task(3, 4, 35, 40)
    assert run.read(tmp_path).waits.of(3) == (3, Cause.INPUT, 1, 5)


def test_the_blocker_that_ends_last_is_the_cause_and_an_input_wins_a_tie(tmp_path):
    run = Run().task(0, 2, 0, 10, [1]).task(1, 2, 12, 20).task(2, 2, 25, 30)
    waits = run.task(0, 3, 40, 50, batch=1).read(tmp_path).waits

    causes = [wait.cause for wait in waits.critical_path]

    assert causes == [Cause.START, Cause.INPUT, Cause.CORE, Cause.BATCH]
    assert (waits.critical_running, waits.critical_gaps, waits.span) == (33, 17, 50)


def test_a_core_is_idle_before_its_task_is_ready_after_that_and_at_the_end(tmp_path):
    run = Run().task(0, 2, 0, 10, [1]).task(1, 3, 14, 20).task(2, 4, 0, 50)
    assert run.read(tmp_path).waits.cores[1][1:] == (1, 6, 10, 4, 30)


def test_on_a_device_a_task_may_start_before_its_input_ends(tmp_path):
    waits = Run().task(0, 2, 100, 110, [1]).task(1, 3, 108, 120).read(tmp_path).waits
    assert (waits.of(1).gap, waits.cores[1].idle_ready) == (-2, 0)


def four_tasks(start, end):
    run = Run().task(0, 2, 0, 1)
    for task in range(1, 5):
        run.task(task, task + 1, start, end)
    return run


@pytest.mark.parametrize(
    ("run", "reason"),
    [
        (four_tasks(1, 100), Reason.BUSY),
        (four_tasks(80, 100), Reason.SCHEDULING_GAPS),
        (Run().task(0, 2, 0, 100), Reason.TOO_FEW_TASKS),
        (
            Run()
            .task(0, 2, 0, 90, [1, 2, 3])
            .task(1, 3, 90, 99)
            .task(2, 4, 90, 99)
            .task(3, 5, 90, 99),
            Reason.DEPENDENCIES,
        ),
    ],
)
def test_the_main_reason_for_idle_cores(tmp_path, run, reason):
    assert run.read(tmp_path).idleness.reason is reason


@st.composite
def runs(draw):
    """Any times at all, with overlaps, hubs, and dependencies in circles."""
    run, size = Run().task(0, 2, 5, 9, batch=0), draw(st.integers(1, 6))
    for batch in (1, 2):
        for task in range(size):
            then = draw(st.lists(st.integers(0, size - 1), max_size=3))
            start = draw(st.integers(0, 30))
            core = draw(st.none() | st.integers(0, 5))
            run.task(task, core, start, start + draw(st.integers(0, 9)), then, batch)
    return run


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(runs())
def test_the_figures_agree_with_one_another(tmp_path, run):
    kernel = run.read(tmp_path)
    waits = kernel.waits

    assert waits.causes == Counter(waits.of(task).cause for task in waits.tasks)
    assert {sum(use[2:]) for use in waits.cores} == {waits.span}
    assert sum(use.time for use in kernel.leaves) == sum(use.busy for use in waits.cores)
    assert len(kernel.trace.steps) == 2 * len(waits.tasks) + 1
