"""A long split log is read by a worker, and the task queues with it."""

import pytest

from skviz.errors import InputError
from skviz.superkernel import load
from skviz.superkernel.readers import records
from skviz.work.pool import workers_allowed
from tests.superkernel.folders import copy_of_small


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(records, "LONG_LOG_BYTES", 0)
    return copy_of_small(tmp_path / "model")


def test_a_worker_reads_the_same_record(folder):
    alone = load(folder)

    with workers_allowed():
        assert load(folder) == alone
    assert alone.record.split.final
    assert alone.record.queues


def test_its_refusal_names_the_file(folder):
    (log,) = folder.rglob("sk_scope_split.log")
    log.write_bytes(b"\x1f\x8b damaged")

    with workers_allowed(), pytest.raises(InputError, match=r"sk_scope_split\.log: damaged"):
        load(folder)
