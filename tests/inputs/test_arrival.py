"""Every reader gives the same dump for every form in which users send its files."""

import codecs
import gzip
import io
import json
import os
import random
import re
import zipfile
from contextlib import closing, suppress
from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skviz.app.library import Library
from skviz.app.uploads import Uploads, wanted_pattern
from skviz.cli import main
from skviz.discovery import find_entries, find_entry
from skviz.errors import InputError
from skviz.samples import sample_path
from tests.ge.readers.test_readers import VALID
from tests.packing import saved, tar_of, zip_of
from tests.superkernel.folders import GRAPH, write_folder
from tests.superkernel.graphs import one_stream

COMMANDS = {
    "superkernel": "verify",
    "newer superkernel": "split",
    "pypto": "tiles",
    "ge_proto": "topo",
    "ge_onnx": "topo",
    "onnx text": "topo",
    "onnx": "topo",
    "session": "explain",
}
BINARY = (".onnx", ".skviz")


def files_in(folder):
    """By name, the graph first."""
    files = sorted(folder.iterdir(), key=lambda file: file.name != GRAPH)
    return {file.name: file.read_bytes() for file in files}


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    """The files of one dump for each reader. The first is the one that a user may name."""
    model, stream = one_stream(rules="2026.09")
    stream.kernel("注意力", vector=1, schedule_mode=True)
    session = tmp_path_factory.mktemp("session") / "run.skviz"
    assert main(["export", "--sample", "small", "-o", str(session)]) == 0
    return {
        "superkernel": files_in(sample_path("small")),
        "newer superkernel": files_in(write_folder(model, tmp_path_factory.mktemp("newer"))),
        "pypto": {"program.json": sample_path("softmax").read_bytes()},
        "ge_proto": {"ge_proto_1.txt": VALID["ge_proto_1.txt"]},
        "ge_onnx": {"ge_onnx_1.pbtxt": VALID["ge_onnx_1.pbtxt"]},
        "onnx text": {"model.textproto": VALID["model.textproto"]},
        "onnx": {"model.onnx": VALID["model.onnx"]},
        "session": {"run.skviz": session.read_bytes()},
    }


@pytest.fixture(params=COMMANDS)
def reader(request):
    return request.param


@pytest.fixture
def files(originals, reader, capsys):
    capsys.readouterr()
    return originals[reader]


@pytest.fixture
def clean(files, tmp_path):
    return read(saved(tmp_path / "clean", files))


def read(path):
    return find_entry(path).read()


def each_text(change):
    return lambda files: {
        name: data if name.endswith(BINARY) else change(data) for name, data in files.items()
    }


def each_json(**layout):
    def rewritten(data):
        return json.dumps({"a new key": [{}], **json.loads(data)}, **layout).encode()

    return lambda files: {
        name: rewritten(data) if name.endswith(".json") else data for name, data in files.items()
    }


def each_name(pattern):
    def renamed(path):
        return pattern.format(stem=path.stem, suffix=path.suffix)

    return lambda files: {renamed(PurePosixPath(name)): data for name, data in files.items()}


def first_called(stem):
    def rename(files):
        (name, data), *others = files.items()
        return dict([(stem + PurePosixPath(name).suffix, data), *others])

    return rename


def gzipped(suffix):
    return lambda files: {name + suffix: gzip.compress(data) for name, data in files.items()}


def from_macos(files):
    forks = {f"__MACOSX/模型/._{name}": b"\0\5\26\7" for name in files}
    members = {f"模型/{name}": data for name, data in files.items()}
    return {"归档.zip": zip_of(members | forks | {".DS_Store": b"\0"}, name_encoding="utf-8")}


STRANGERS = {
    "notes.txt": b"graph: see",
    "config.json": b'{"a": 1}',
    "empty.json": b"",
    "a.o": b"\0",
}
FORMS = {
    "bom": each_text(lambda data: codecs.BOM_UTF8 + data),
    "crlf": each_text(lambda data: data.replace(b"\n", b"\r\n")),
    "no last line end": each_text(bytes.rstrip),
    "minified": each_json(separators=(",", ":"), ensure_ascii=False),
    "sorted, renamed": lambda files: first_called("x")(each_json(sort_keys=True, indent=8)(files)),
    "renamed": first_called("我的 [图] (1)"),
    "downloaded again": each_name("{stem} (1){suffix}"),
    "prefixed": each_name("rank0_{stem}{suffix}"),
    "upper case": lambda files: {name.upper(): data for name, data in files.items()},
    "gzip": gzipped(".gz"),
    "gzip, unmarked": gzipped(""),
    "gzip beside plain": lambda files: files | gzipped(".gz")(files),
    "among strangers": lambda files: files | STRANGERS,
    "deep": each_name("a b/[1]/模型/{stem}{suffix}"),
    "zip": lambda files: {"dump.zip": zip_of(files)},
    "zip from macos": from_macos,
    "zip from windows": lambda files: {
        "a.ZIP": zip_of(each_name("模型\\{stem}{suffix}")(files), name_encoding="gbk")
    },
    "tar": lambda files: {"dump.tar": tar_of(files, "")},
    "tar.gz": lambda files: {"dump.tar.gz": tar_of(files, "gz")},
    "tar.xz": lambda files: {"dump.tar.xz": tar_of(files, "xz")},
    "unpacked beside its archive": lambda files: {
        "dump.tgz": tar_of(files, "gz"),
        **each_name("dump/{stem}{suffix}")(files),
    },
}


@pytest.fixture(params=FORMS)
def arrived(request, files, reader):
    # Archives nest one level deep, and a session is one, so its archive cannot also be in a folder.
    if reader == "session" and request.param.startswith(("zip", "tar")):
        return {"outer": next(iter(FORMS[request.param](files).values()))}
    return FORMS[request.param](files)


def test_the_file_and_its_folder_give_the_same_dump(arrived, clean, tmp_path):
    folder = saved(tmp_path / "收到 [1]", arrived)

    assert read(folder / next(iter(arrived))) == clean
    if "outer" not in arrived:
        assert read(folder) == clean


def test_so_does_dropping_the_folder_on_the_app(arrived, clean):
    with closing(Library()) as library, closing(Uploads(library)) as uploads:
        for name, data in arrived.items():
            # As the page does it: of a folder, only what may be read.
            if name == "outer" or re.search(wanted_pattern(), PurePosixPath(name).name.lower()):
                path = name if name == "outer" else f"收到/{name}"
                uploads.receive("drop", path, io.BytesIO(data), len(data))

        assert library.load(library.parse(uploads.finish("drop")).dump_id).dump == clean


def test_files_that_are_dropped_loose_are_one_dump_with_a_plain_name(originals):
    with closing(Library()) as library, closing(Uploads(library)) as uploads:
        for name, data in originals["superkernel"].items():
            uploads.receive("x7q", name, io.BytesIO(data), len(data))

        assert library.entry(library.parse(uploads.finish("x7q")).dump_id).label == "dropped files"


def test_a_file_that_is_named_needs_no_suffix(files, clean, tmp_path):
    (_, data), *others = files.items()

    assert read(saved(tmp_path / "a", dict([("dump", data), *others])) / "dump") == clean


def test_a_loose_dump_and_a_packed_one_are_both_offered(originals, tmp_path):
    files = originals["superkernel"]
    loose = each_name("rank0/{stem}{suffix}")(files)
    saved(tmp_path, {**loose, "rank1.zip": zip_of(files), "junk.zip": b"?", **originals["session"]})

    assert [entry.label for entry in find_entries(tmp_path)] == ["rank0", "rank1.zip"]


def test_folders_whose_names_are_not_utf8_stay_apart(originals, tmp_path):
    for name in ("甲", "乙"):
        saved(tmp_path / os.fsdecode(name.encode("gbk")), originals["pypto"])

    assert len({entry.label.encode() for entry in find_entries(tmp_path)}) == 2


FAULTS = {
    "empty": (lambda data: b"", "empty"),
    "blank": (lambda data: b"\r\n", "empty"),
    "cut short": (lambda data: data[: len(data) // 2], "cut short"),
    "gzip cut short": (lambda data: gzip.compress(data)[:-9], "cut short"),
    "other JSON": (lambda data: b'{"name": "x"}', "not an? |damaged"),
    "nested": (lambda data: b'{"a":' + b"[" * 100_000, "not an? |damaged"),
    "a web page": (lambda data: b"<!doctype html><p>Sign in", "not |damaged"),
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("way", ["file", "folder", "archive"])
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(
    skviz, reader, files, tmp_path, fault, way
):
    spoil, cause = FAULTS[fault]
    name = next(iter(files))
    spoiled = files | {name: spoil(files[name])}
    saved(tmp_path, {"dump.zip": zip_of(spoiled)} if way == "archive" else spoiled)
    path = tmp_path / {"file": name, "folder": "", "archive": "dump.zip"}[way]

    refusal = skviz(COMMANDS[reader], path).refusal

    if reader != "onnx text":  # which only its content identifies
        assert re.search(f"{re.escape(name)}: .*({cause})", refusal)


def test_a_zip_with_a_password_says_so(originals, tmp_path):
    content = bytearray(zip_of(originals["pypto"]))
    content[content.rindex(zipfile.stringCentralDir) + 8] |= 1

    with pytest.raises(InputError, match=r"a\.zip: .*needs a password"):
        read(saved(tmp_path, {"a.zip": content}) / "a.zip")


@pytest.mark.parametrize("packing", ["zip", "gz", "xz"])
@given(seed=st.integers(0, 10**6))
def test_a_damaged_archive_is_refused_or_gives_the_same_dump(tmp_path_factory, packing, seed):
    rng, files = random.Random(seed), files_in(sample_path("deadlock"))
    content = bytearray(zip_of(files) if packing == "zip" else tar_of(files, packing))
    folder = saved(tmp_path_factory.mktemp("damaged"), {"whole": content})
    # A zip's index has no checksum, so a garbled name in it is just another name.
    place = rng.randrange(
        content.index(zipfile.stringCentralDir) if packing == "zip" else len(content)
    )
    content[place:] = rng.choice([b"", bytes([content[place] ^ 0x10]) + content[place + 1 :]])

    with suppress(InputError):
        assert read(saved(folder, {"dump": content}) / "dump") == read(folder / "whole")
