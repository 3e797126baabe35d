"""An NPU's kernel names and folders hold a pid, and no export may."""

import re

import pytest

from skviz.discovery import find_entry
from skviz.export import FORMATS, Extras, export
from skviz.sessions.format import Breakpoint, Place
from skviz.superkernel import compare, explain, load, replay
from skviz.views.opened import Opened
from tests.export.unpacking import all_text
from tests.superkernel.folders import copy_of_small

PID = "372483"


def static(operator, pid=PID):
    return f"static_kernel_{operator}_{'5e' * 32}_{pid}_d0"


def from_an_npu(folder, pid=PID):
    operators = re.compile("(?<![A-Za-z])(RmsNorm|MatMulV2|GroupedMatmul|MoeGatingTopK)")
    for file in copy_of_small(folder).iterdir():
        file.write_text(operators.sub(lambda found: static(found[0], pid), file.read_text()))
    return folder


def test_kernels_go_by_operator(tmp_path):
    first, second = load(from_an_npu(tmp_path / "a")), load(from_an_npu(tmp_path / "b", "1207"))

    assert not compare(first, second).differs
    assert "MoeGatingTopK" in {finding.subject for finding in explain(replay(first)).findings}


@pytest.mark.parametrize("name", ["MatMulV2", "static_kernel_MatMulV2", static("MatMulV2")])
def test_an_edit_takes_the_operator_or_a_longer_name(tmp_path, name):
    run = replay(load(from_an_npu(tmp_path)), edit=f"blocks:{name}=3")

    assert {node.blocks for node in run.graph.nodes if node.short_name == "MatMulV2"} == {3}


@pytest.mark.parametrize("form", FORMATS, ids=lambda form: form.suffix)
def test_no_export_holds_the_pid(tmp_path, form):
    entry = find_entry(from_an_npu(tmp_path / PID))
    settings = {"edit": (f"blocks:{static('RmsNorm')}=8",)}
    versus = Opened.of(entry, entry.read(), {})
    opened = Opened.of(entry, versus.dump, settings)
    place = Place(breakpoints=(Breakpoint("name", static("MatMulV2")),))
    file = tmp_path / f"out{form.suffix}"

    for run in (versus, Opened(entry, opened.dump, settings, opened.run, versus)):
        file.write_bytes(export(run, form, Extras(place)))
        assert PID not in all_text(file)


def test_a_session_still_matches_the_log(skviz, tmp_path):
    skviz("export", from_an_npu(tmp_path / "model"), "-o", tmp_path / "out.skviz")

    assert skviz("verify", tmp_path / "out.skviz", "--json").json["verdict"] == "match"


def test_a_reduced_model_holds_no_pid(skviz, tmp_path):
    skviz("reduce", from_an_npu(tmp_path / PID), "--scope", 0, "-o", tmp_path / "out.skviz")

    text = all_text(tmp_path / "out.skviz")
    assert "static_kernel_" in text
    assert PID not in text


@pytest.mark.parametrize(
    ("folder", "title"),
    [
        ("15274", "model"),
        ("7", "model"),
        ("pid_93", "model"),
        ("rank0_15274", "rank0_pid"),
        ("15274 (1)", "pid (1)"),
        ("model_48_1", "model_48_1"),
        ("7b-decode", "7b-decode"),
    ],
)
def test_a_title_holds_no_pid(tmp_path, folder, title):
    assert find_entry(copy_of_small(tmp_path / folder)).short_name == title
