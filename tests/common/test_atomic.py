import pytest

from skviz.common.atomic import write_file
from skviz.errors import UsageError


def test_an_existing_file_is_replaced_only_when_asked(tmp_path):
    target = tmp_path / "out"
    write_file(target, b"first", replace=False)

    with pytest.raises(UsageError, match="--force"):
        write_file(target, b"second", replace=False)
    assert target.read_bytes() == b"first"

    write_file(target, b"third", replace=True)
    assert target.read_bytes() == b"third"


def test_a_write_that_fails_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    target = tmp_path / "out"
    target.write_bytes(b"old")
    monkeypatch.setattr("os.fsync", full_disk)

    with pytest.raises(UsageError, match="No space left"):
        write_file(target, b"new", replace=True)

    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("out", b"old")]
