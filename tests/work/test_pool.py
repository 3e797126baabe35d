import multiprocessing
import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial

import pytest

from skviz.compare_many import reading
from skviz.compare_many.grouping import group_dumps
from skviz.discovery import find_entries
from skviz.errors import LimitError
from skviz.samples import sample_path, samples_of
from skviz.superkernel import advise, load
from skviz.superkernel.advice import replays
from skviz.text import tr
from skviz.text.language import Language, speaking
from skviz.work import processes
from skviz.work.pool import Workers, while_waiting, workers_allowed
from skviz.work.shared import Shared
from tests.superkernel.folders import GRAPH, copy_of_small


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)


@pytest.fixture
def workers(two_cores):
    with workers_allowed():
        yield Workers(is_worthwhile=True)


def test_a_chore_fills_the_wait_for_a_worker_and_no_other(workers):
    done = []
    with while_waiting(partial(done.append, "chore")):
        Workers(is_worthwhile=False).start(pow, 2, 3).result()
        assert done == []
        assert workers.start(pow, 2, 3).result() == 8
    workers.start(pow, 2, 3).result()

    assert done == ["chore"]


def test_only_large_work_of_the_command_leaves_the_process(two_cores):
    def runs_here(is_worthwhile):
        return Workers(is_worthwhile=is_worthwhile).start(os.getpid).result() == os.getpid()

    assert runs_here(is_worthwhile=True)
    with workers_allowed():
        assert runs_here(is_worthwhile=False)
        assert not runs_here(is_worthwhile=True)


def test_a_task_speaks_the_language_of_its_caller(workers):
    with speaking(Language("zh", {"Scopes": "作用域"})):
        assert workers.start(tr, "Scopes").result() == "作用域"
    assert workers.start(tr, "Scopes").result() == "Scopes"


def test_a_worker_that_dies_fails_its_task_and_is_replaced(workers):
    with pytest.raises(LimitError, match="a worker process died"):
        workers.start(os._exit, 1).result()

    assert workers.start(pow, 2, 3).result() == 8


def test_busy_workers_end_with_the_command(two_cores):
    with workers_allowed():
        Workers(is_worthwhile=True).start(time.sleep, 3600)

    assert multiprocessing.active_children() == []


def test_idle_workers_end(workers, monkeypatch):
    monkeypatch.setattr(processes, "IDLE_SECONDS", 0.01)
    first = workers.start(os.getpid).result()

    for child in multiprocessing.active_children():
        child.join(timeout=60)

    assert workers.start(os.getpid).result() != first


def test_a_shared_value_is_written_once_and_removed(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    shared = Shared(list(range(10_000)))

    sent = [pickle.dumps(shared) for _ in range(2)]

    assert len(sent[0]) < 1000
    assert pickle.loads(sent[0]).value is pickle.loads(sent[1]).value
    assert pickle.loads(sent[0]).value == shared.value
    del shared
    assert list(tmp_path.iterdir()) == []


def test_workers_give_the_same_advice(workers, monkeypatch):
    def results():
        advisors = (advise(load(sample_path(each.name))) for each in samples_of("superkernel"))
        return [(each.trials, each.repairs, each.plan, each.replays) for each in advisors]

    alone = results()
    monkeypatch.setattr(replays, "WORTHWHILE_NODES", 0)

    assert results() == alone
    assert multiprocessing.active_children()


def test_workers_read_a_dump_again_once_it_has_changed(workers, tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "WORTHWHILE_BYTES", 0)
    entries = [entry for rank in "12" for entry in find_entries(copy_of_small(tmp_path / rank))]
    assert group_dumps(entries).left_out == {}

    (tmp_path / "2" / GRAPH).write_text("")

    assert "is empty" in group_dumps(entries).left_out[1]


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from skviz.samples import sample_path\n"
        "from skviz.superkernel import advise, load\n"
        "from skviz.superkernel.advice import replays\n"
        "replays.WORTHWHILE_NODES = 0\n"
        "print(advise(load(sample_path('sync-all'))).advice[0].launches.after)\n"
    )

    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)

    assert (done.stdout, done.stderr) == ("1\n", "")


def stall_within_the_result(marker):
    def send_a_part(connection, content):
        os.write(connection.fileno(), bytes(content)[:6])
        marker.touch()
        time.sleep(60)

    multiprocessing.connection.Connection._send = send_a_part
    return "the result"


@pytest.mark.skipif(os.name != "posix", reason="pipes carry whole messages on Windows")
def test_closing_does_not_wait_for_the_rest_of_a_result(tmp_path):
    pool, marker = processes.Processes(1, is_background=False), tmp_path / "stalled"
    result, _ = pool.submit(partial(stall_within_the_result, marker))
    while not marker.exists():
        time.sleep(0.01)

    closing = threading.Thread(target=pool.close, daemon=True)
    closing.start()
    closing.join(20)
    assert not closing.is_alive()
    with pytest.raises(LimitError):
        result()
