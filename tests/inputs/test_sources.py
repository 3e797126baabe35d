import codecs
import gzip
import io
import os
import random
import tarfile

import pytest

from skviz.discovery import find_entries
from skviz.errors import InputError, LimitError
from skviz.inputs import limits, tars
from skviz.inputs.sources import archives_in, open_archive, open_source, source_of
from tests.packing import tar_of, zip_of

CONTENT = {"top/a.json": b"[1]", "top/inner/b.log": b"line\n"}


def written(path, content):
    path.write_bytes(content)
    return path


def write_zip(path, content=CONTENT):
    return written(path, zip_of(content))


def write_tar(path, compression):
    return written(path, tar_of(CONTENT, compression))


def contents(source):
    return {str(file): file.read() for file in source.files}


def only_file(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    return open_source(tmp_path / "file").chosen


@pytest.mark.parametrize("compression", ["", "gz", "xz", "bz2"])
@pytest.mark.parametrize("kept_bytes", [0, tars.KEPT_BYTES])
def test_a_tar_is_read_whatever_it_is_called(tmp_path, monkeypatch, compression, kept_bytes):
    monkeypatch.setattr(tars, "KEPT_BYTES", kept_bytes)

    assert contents(open_source(write_tar(tmp_path / "renamed", compression))) == CONTENT


def test_a_zip_from_macos_or_windows_has_the_same_files(tmp_path):
    odd = {"top\\a.json": b"[1]", "top/inner/b.log": b"line\n", "__MACOSX/top/._a.json": b"\0\5"}

    assert contents(open_source(write_zip(tmp_path / "模型 [1].ZIP", odd))) == CONTENT


def test_archives_in_a_folder_are_folders_of_their_name(tmp_path):
    write_zip(tmp_path / "rank0.zip")

    (archive,) = archives_in(open_source(tmp_path))
    inner = source_of("ranks", open_archive(archive))

    assert set(contents(inner)) == {f"rank0.zip/{name}" for name in CONTENT}


@pytest.mark.parametrize("encoding", [None, "utf-8"])
def test_chinese_names_in_a_zip_are_kept_with_or_without_the_flag(tmp_path, encoding):
    path = written(tmp_path / "a.zip", zip_of({"模型/图.json": b"1"}, encoding))

    assert contents(open_source(path)) == {"模型/图.json": b"1"}


def test_a_compressed_tar_is_unpacked_once_for_all_that_is_wanted(tmp_path):
    path = write_tar(tmp_path / "dump", "gz")
    wanted, unwanted = open_source(path, lambda name: name.endswith(".json")).files
    path.unlink()

    assert wanted.read() == b"[1]"
    with pytest.raises(InputError, match="No such file"):
        unwanted.read()


def test_a_large_member_is_streamed_beyond_its_kept_start(tmp_path, monkeypatch):
    monkeypatch.setattr(tars, "KEPT_MEMBER_BYTES", tars.BLOCK_BYTES)
    log = random.Random(0).randbytes(3 * tars.BLOCK_BYTES + 5)
    path = written(tmp_path / "dump", tar_of({"a.log": log}, "gz"))
    (file,) = open_source(path).files

    assert file.read() == log
    path.unlink()
    assert log.startswith(file.head())
    with pytest.raises(InputError, match="No such file"):
        file.read()


def test_a_hard_link_in_a_tar_has_its_targets_content(tmp_path):
    with tarfile.open(tmp_path / "a.tar", "w") as tarred:
        first, link = tarfile.TarInfo("first"), tarfile.TarInfo("link")
        first.size, link.type, link.linkname = 1, tarfile.LNKTYPE, "first"
        tarred.addfile(first, io.BytesIO(b"1"))
        tarred.addfile(link)

    assert contents(open_source(tmp_path / "a.tar")) == {"first": b"1", "link": b"1"}


@pytest.mark.parametrize(
    ("compression", "spoil"),
    [
        ("", lambda tar: tar[:1024]),
        ("", lambda tar: tar[:1100]),
        ("", lambda tar: tar[:1024] + b"?" + tar[1025:]),
        ("gz", lambda tar: tar[:-8] + bytes(4) + tar[-4:]),
        ("xz", lambda tar: tar[:-4]),
    ],
    ids=["between members", "within a header", "garbled header", "checksum", "no footer"],
)
def test_a_tar_never_loses_members_or_bytes_unnoticed(tmp_path, compression, spoil):
    path = written(tmp_path / "dump", spoil(tar_of(CONTENT, compression)))

    with pytest.raises(InputError, match=r"^dump: damaged or cut short"):
        open_source(path)


def test_a_folder_that_may_not_be_listed_is_named(tmp_path, monkeypatch):
    def scandir(path, allowed=os.scandir):
        if str(path).endswith("sk_meta"):
            raise PermissionError(13, "Permission denied", path)
        return allowed(path)

    (tmp_path / "sk_meta").mkdir()
    monkeypatch.setattr(os, "scandir", scandir)

    with pytest.raises(InputError, match=r"unless in .*sk_meta \(Permission denied\)"):
        find_entries(tmp_path)


def test_archives_that_are_nested_too_deeply_are_named(tmp_path):
    write_zip(tmp_path / "a.zip", {"b.zip": zip_of(CONTENT)})

    with pytest.raises(InputError, match=r"a\.zip/b\.zip \(it is nested too deeply"):
        find_entries(tmp_path)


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
        ("[1]".encode("utf-16"), "UTF-16"),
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
