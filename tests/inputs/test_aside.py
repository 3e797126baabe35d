import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import pytest

from skviz import superkernel
from skviz.errors import InputError
from skviz.inputs import aside
from skviz.inputs.aside import forking_allowed, read_aside
from skviz.inputs.sources import open_source
from skviz.samples import sample_path
from tests.packing import saved, zip_of

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the helper"),
    pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning"),
]


@pytest.fixture(autouse=True)
def two_cores_and_no_file_too_small(monkeypatch):
    monkeypatch.setattr(aside, "WORTHWHILE_BYTES", 0)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})


@pytest.fixture
def file(tmp_path):
    return open_source(saved(tmp_path, {"a.log": b"text"}) / "a.log").chosen


def is_read_elsewhere(file):
    with read_aside([file], os.getpid, int) as reader:
        return reader() != os.getpid()


def test_a_dump_is_the_same_with_a_helper():
    with forking_allowed():
        helped = superkernel.load(sample_path("small"))

    assert helped.record.split.final
    assert helped.record.queues
    assert helped == superkernel.load(sample_path("small"))


def test_only_the_main_thread_of_a_command_forks(file):
    with forking_allowed(), ThreadPoolExecutor() as threads:
        assert is_read_elsewhere(file)
        assert not threads.submit(copy_context().run, is_read_elsewhere, file).result()
    assert not is_read_elsewhere(file)


def test_a_process_that_ignores_its_children_does_not_fork(file):
    before = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        with forking_allowed():
            assert not is_read_elsewhere(file)
    finally:
        signal.signal(signal.SIGCHLD, before)


def test_a_member_of_an_archive_is_read_here(tmp_path):
    saved(tmp_path, {"a.zip": zip_of({"a.log": b"text"})})
    (member,) = open_source(tmp_path / "a.zip").files

    with forking_allowed():
        assert not is_read_elsewhere(member)


def test_a_refusal_is_raised_here(file):
    def refuse():
        raise InputError(f"{file}: bad")

    with (
        forking_allowed(),
        read_aside([file], refuse, int) as result,
        pytest.raises(InputError, match=r"a\.log: bad"),
    ):
        result()


def test_the_file_is_read_here_if_the_helper_dies(file):
    ours = os.getpid()

    def read():
        return file.text() if os.getpid() == ours else os._exit(1)

    with forking_allowed(), read_aside([file], read, str) as result:
        assert result() == "text"


def test_a_helper_whose_result_is_not_needed_is_ended(file):
    receiving, sending = os.pipe()

    def linger():
        os.write(sending, str(os.getpid()).encode())
        time.sleep(600)

    with forking_allowed(), read_aside([file], linger, int):
        helper = int(os.read(receiving, 20))
    os.close(receiving)
    os.close(sending)

    with pytest.raises(ProcessLookupError):
        os.kill(helper, 0)
