import codecs
import gzip
import io
import os
import tarfile
import zipfile

import pytest

from skviz import archives, limits
from skviz.errors import InputError, LimitError
from skviz.sources import inner_archives, open_source

CONTENT = {"top/a.json": b"[1]", "top/inner/b.log": b"line\n"}


def write_zip(path, content=CONTENT):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, data in content.items():
            zipped.writestr(name, data)
    return path


def write_tar(path, compression):
    with tarfile.open(path, f"w:{compression}") as tarred:
        for name, data in CONTENT.items():
            info = tarfile.TarInfo(f"./{name}")
            info.size = len(data)
            tarred.addfile(info, io.BytesIO(data))
    return path


def contents(source):
    return {str(file): file.read() for file in source.files}


def only_file(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    return open_source(tmp_path / "file").chosen


@pytest.mark.parametrize("compression", ["", "gz", "xz", "bz2"])
@pytest.mark.parametrize("kept_bytes", [0, archives.KEPT_BYTES])
def test_a_tar_is_read_whatever_it_is_called(tmp_path, monkeypatch, compression, kept_bytes):
    monkeypatch.setattr(archives, "KEPT_BYTES", kept_bytes)

    assert contents(open_source(write_tar(tmp_path / "renamed", compression))) == CONTENT


def test_a_zip_from_macos_or_windows_has_the_same_files(tmp_path):
    odd = {"top\\a.json": b"[1]", "top/inner/b.log": b"line\n", "__MACOSX/top/._a.json": b"\0\5"}

    assert contents(open_source(write_zip(tmp_path / "模型 [1].ZIP", odd))) == CONTENT


def test_archives_in_a_folder_are_folders_of_their_name(tmp_path):
    write_zip(tmp_path / "rank0.zip")

    assert set(contents(inner_archives(open_source(tmp_path)))) == {
        f"rank0.zip/{name}" for name in CONTENT
    }


def test_a_named_file_brings_its_neighbours_in_any_case_or_gzipped(tmp_path):
    (tmp_path / "Beside.LOG.gz").write_bytes(gzip.compress(b"log"))
    (tmp_path / "graph.json").write_text("{}")

    source = open_source(tmp_path / "graph.json")

    assert source.candidates == (source.chosen,)
    assert source.beside(source.chosen, "beside.log").read() == b"log"


def test_a_link_back_to_a_parent_and_a_pipe_do_not_trap_the_walk(tmp_path):
    (tmp_path / "a.json").write_text("{}")
    (tmp_path / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe.json")

    assert [str(file) for file in open_source(tmp_path).files] == ["a.json"]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_byte_order_mark_is_invisible(tmp_path, pack):
    assert only_file(tmp_path, pack(codecs.BOM_UTF8 + b"[1]")).json(list[int], "a list") == [1]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "the file is empty"),
        (b"[1, 2", "cut short"),
        (b'{"a": 1}', "not a list"),
        ("[1]".encode("utf-16"), "not UTF-8"),
        (gzip.compress(os.urandom(2000))[:1000], "damaged or cut short"),
    ],
    ids=["empty", "truncated", "other JSON", "UTF-16", "truncated gzip"],
)
def test_a_bad_file_is_refused_by_name_and_cause(tmp_path, data, cause):
    with pytest.raises(InputError, match=f"^file: .*{cause}"):
        only_file(tmp_path, data).json(list[int], "a list")


@pytest.mark.parametrize("kind", ["zip", "gz", "xz"])
def test_a_truncated_archive_is_refused(tmp_path, kind):
    path = tmp_path / "dump"
    whole = (write_zip(path) if kind == "zip" else write_tar(path, kind)).read_bytes()
    path.write_bytes(whole[: len(whole) // 2])

    with pytest.raises(InputError, match=r"^dump: damaged or cut short"):
        contents(open_source(path))


def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10_000)

    with pytest.raises(LimitError, match="10,000 bytes"):
        only_file(tmp_path, gzip.compress(b" " * 20_000)).read()


def test_too_many_members_or_levels_are_refused(tmp_path, monkeypatch):
    (tmp_path / "a" / "b" / "c").mkdir(parents=True)
    monkeypatch.setattr(limits, "FOLDER_DEPTH", 2)
    with pytest.raises(LimitError, match="levels of folders"):
        open_source(tmp_path)

    monkeypatch.setattr(limits, "FILES", 1)
    with pytest.raises(LimitError, match="files"):
        open_source(write_zip(tmp_path / "dump.zip"))
