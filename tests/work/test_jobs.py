import threading
import time

import pytest

from skviz.text import tr
from skviz.text.language import Language, speaking
from skviz.work import jobs
from skviz.work.jobs import Job, foreground


def counting(done, total=4):
    for step in range(1, total + 1):
        done.append(step)
        yield step / total


def watch(job):
    while job.look():
        time.sleep(0.001)


def test_a_job_that_is_watched_runs_to_its_end():
    done = []
    job = Job("Counting", counting(done))

    watch(job)

    assert (done, job.share_done, job.is_finished) == ([1, 2, 3, 4], 1, True)


def test_a_cancelled_job_stops_and_resumes_where_it_was():
    done = []

    def steps():
        for share in counting(done):
            job.is_cancelled = share == 0.5
            yield share

    job = Job("Counting", steps())
    watch(job)
    assert (done, job.is_finished) == ([1, 2], False)

    job.is_cancelled = False
    watch(job)
    assert done == [1, 2, 3, 4]


def test_a_job_that_nobody_watches_does_nothing(monkeypatch):
    monkeypatch.setattr(jobs, "IDLE_SECONDS", 0)
    done = []

    assert Job("Counting", counting(done)).look()
    time.sleep(0.02)

    assert done == []


def test_no_step_starts_during_foreground_work():
    stepped = threading.Event()
    job = Job("Counting", (stepped.set() or 1.0 for _ in range(1)))

    with foreground():
        job.look()
        assert not stepped.wait(0.05)
    watch(job)

    assert stepped.is_set()


def test_a_failure_ends_the_job_and_is_raised_by_every_finish():
    job = Job("Dividing", (1 / number for number in (2, 0, 1)))

    watch(job)

    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            job.finish()
    assert (job.is_finished, job.is_pending) == (False, False)


def test_a_job_speaks_the_language_that_it_was_made_in():
    said = []
    with speaking(Language("zh", {"Scopes": "作用域"})):
        job = Job("Talking", (said.append(tr("Scopes")) or 1.0 for _ in range(1)))

    watch(job)

    assert said == ["作用域"]
