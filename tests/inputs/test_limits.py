"""Input past a limit is refused, and a huge log is read, by a process that has little memory."""

import gzip
import subprocess
import sys
import tarfile

import pytest

from skviz.inputs import limits
from skviz.inputs.limits import MB
from tests.ge.readers.test_readers import VALID
from tests.packing import saved, tar_of, zip_of
from tests.superkernel.folders import GRAPH, copy_of_small, rewrite

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="RLIMIT_AS needs Linux")

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (500 * 10**6,) * 2)
from skviz.inputs import limits
from skviz import cli
limits.FILES, limits.LOG_BYTES = 1000, 900 * limits.MB  # the real ones take seconds to reach
sys.exit(cli.main())
"""
NODE = b'{"nodeId":1,"nodeIdxInStream":0,"nodeType":"X","taskInfo":[{"taskType":"X"}]},'
TOO_MANY = limits.NODES + 1


def capped(*arguments):
    command = [sys.executable, "-c", CAPPED, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def bomb(start, unit, count):
    """Gzip members may follow one another, so one is compressed and then repeated."""
    units = MB // len(unit)
    return gzip.compress(start) + gzip.compress(unit * units) * (count // units + 1)


def tar_header(size):
    info = tarfile.TarInfo(GRAPH)
    info.size = size
    return info.tobuf()


def zip_that_claims(size):
    content = bytearray(zip_of({GRAPH: b"{}"}))
    place = content.rindex(b"PK\1\2") + 24
    content[place : place + 4] = size.to_bytes(4, "little")
    return content


BOMBS = {
    "gzip": ("tiles", "program.json", lambda: bomb(b"{", b" ", limits.FILE_BYTES), "bytes"),
    "zip": ("split", "a.zip", lambda: zip_that_claims(limits.FILE_BYTES + 1), "bytes"),
    "tar": ("split", "a.tgz", lambda: bomb(tar_header(10**11), b"\0", MB), "bytes unpacked"),
    "tar members": ("split", "a.tgz", lambda: bomb(b"", tar_header(0), 10**6), "files"),
    "zip members": (
        "topo",
        "a.zip",
        lambda: zip_of(dict.fromkeys(map(str, range(1001)), b"")),
        "files",
    ),
    "folders": ("topo", "a.zip", lambda: zip_of({"a/" * 41 + "b": b""}), "levels of folders"),
    "superkernel": (
        "split",
        GRAPH,
        lambda: bomb(b'{"streams":[{"nodes":[', NODE, TOO_MANY),
        "nodes",
    ),
    "pypto": (
        "symbols",
        "program.json",
        lambda: bomb(b"{", b'{"opmagic":1,"opcode":""},', TOO_MANY),
        "nodes",
    ),
    "ge_proto": ("topo", "ge_proto_1.txt", lambda: bomb(b"graph {", b" op {}", TOO_MANY), "nodes"),
    "ge_onnx": (
        "topo",
        "ge_onnx_1.pbtxt",
        lambda: bomb(b"graph {", b" node {}", TOO_MANY),
        "nodes",
    ),
}


@pytest.mark.parametrize("kind", BOMBS)
def test_a_small_file_that_unpacks_past_a_limit_is_refused(tmp_path, kind):
    command, name, content, unit = BOMBS[kind]

    done = capped(command, saved(tmp_path, {name: content()}))

    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert name in done.stderr
    assert done.stderr.endswith(f" {unit}, which is the limit\n")


@pytest.mark.parametrize("packed", [False, True])
def test_the_main_log_is_streamed(tmp_path, packed):
    files = {file.name: file.read_bytes() for file in copy_of_small(tmp_path / "model").iterdir()}
    cores = files.pop("super_kernel.log")
    with (tmp_path / "model" / "super_kernel.log").open("wb") as log:
        log.seek(600 * MB)
        log.write(cores)
    if packed:
        info = tarfile.TarInfo("super_kernel.log")
        info.size = 600 * MB + 512
        log = bomb(info.tobuf(), b"\n", 599 * MB + 1) + gzip.compress(cores.ljust(512))
        (tmp_path / "a.tgz").write_bytes(log + tar_of(files, "gz"))

    done = capped("verify", tmp_path / ("a.tgz" if packed else "model"))

    assert (done.returncode, done.stderr) == (0, "")


def test_a_log_past_its_limit_is_refused(tmp_path):
    with (copy_of_small(tmp_path) / "sk_scope_split.log").open("ab") as log:
        log.truncate(limits.LOG_BYTES + 1)

    assert "sk_scope_split.log: more than" in capped("verify", tmp_path).stderr


def test_an_onnx_model_with_too_many_nodes_is_refused(skviz, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "NODES", 1)

    assert (
        "more than 1 nodes"
        in skviz("topo", saved(tmp_path, {"m.onnx": VALID["model.onnx"]})).refusal
    )


def test_huge_numbers_in_small_files_cost_nothing(tmp_path):
    rewrite(
        copy_of_small(tmp_path) / GRAPH,
        '"streamIdxInGraph": 2, "nodes"',
        '"streamIdxInGraph": 1000000000, "nodes"',
    )
    outputs = VALID["ge_onnx_1.pbtxt"].replace(b"i: 2\n", b"i: 1000000000\n")
    shape = VALID["ge_proto_1.txt"].replace(b"dim: 2", b"dim: 9223372036854775807 " * 999)
    saved(tmp_path, {"outputs.pbtxt": outputs, "shape.txt": shape})

    assert capped("split", tmp_path, "--edit", f"exclude:0-{10**12}").returncode == 0
    assert capped("topo", tmp_path / "shape.txt").returncode == 0
    assert "claims 1,000,000,000" in capped("topo", tmp_path / "outputs.pbtxt").stderr
