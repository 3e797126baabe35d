"""`compare` misses nothing, and names what it could not look at."""

import json
import os
import re
import shutil

import pytest

from tests.superkernel.folders import GRAPH, copy_of_small, mismatching, write_folder
from tests.superkernel.graphs import one_stream

CORES = ("--cube-cores", 24, "--vector-cores", 48)


def write_graph(folder, operator="AllReduce", blocks=8):
    model, stream = one_stream()
    stream.kernel(operator, vector=blocks, schedule_mode=True)
    stream.kernel("Softmax", vector=8)
    return write_folder(model, folder)


def with_option(folder, name, value):
    graph = json.loads((copy_of_small(folder) / GRAPH).read_text())
    if value != "(absent)":
        graph["options"][name] = {"name": name, "value": value}
    (folder / GRAPH).write_text(json.dumps(graph))
    return folder


def compiled_on(day, folder):
    for log in folder.glob("*.log"):
        log.write_text(re.sub("(?m)^(?=.)", f"{day} 08:47:19.344 [7:1] [INFO] ", log.read_text()))
    return folder


def members(outcome):
    return [group["members"] for group in outcome.json["groups"]]


def left_out(outcome):
    return {each["name"]: each["error"] for each in outcome.json["not_compared"]}


@pytest.fixture
def three_ranks(tmp_path):
    for pid in (101, 102, 103):
        write_graph(tmp_path / "sk_meta" / str(pid) / "model_48_1")
    return tmp_path / "sk_meta"


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("debug_sync_all", 0, 1),
        ("dcci_disable_on_kernel", [], ["Add.*"]),
        ("auto_op_parallel", 0, 2),
        ("of_a_later_compiler", "(absent)", {"level": 3}),
    ],
)
def test_any_recorded_option_is_a_difference(skviz, tmp_path, name, before, after):
    a, b = with_option(tmp_path / "a", name, before), with_option(tmp_path / "b", name, after)

    outcome = skviz("compare", a, b, "--json")

    assert outcome.status == 1
    assert outcome.json["changed_options"] == [{"field": name, "a": before, "b": after}]


def test_an_option_that_decides_is_listed_once(skviz, tmp_path):
    changed = with_option(tmp_path, "auto_op_parallel", 1)

    report = skviz("compare", "--sample", "small", changed, "--json").json

    assert [change["field"] for change in report["changed_options"]] == ["heap"]


def test_an_option_makes_a_rank_odd(skviz, tmp_path):
    for pid, early in ((1, 0), (2, 1), (3, 0)):
        with_option(tmp_path / str(pid), "early_start", early)

    assert members(skviz("compare", tmp_path, "--json")) == [["1", "3"], ["2"]]


def test_what_a_dump_does_not_hold_is_named(skviz, tmp_path):
    (copy_of_small(tmp_path) / "super_kernel.log").unlink()

    outcome = skviz("compare", "--sample", "small", tmp_path, *CORES)

    assert outcome.status == 0
    assert "No difference in what could be compared." in outcome.out
    assert "Not compared: the devices' core counts, since B lacks" in outcome.out


def test_steps_that_no_replay_follows_are_not_called_the_same(skviz, tmp_path):
    report = skviz("compare", mismatching(tmp_path), tmp_path, "--json").json

    assert [gap["code"] for gap in report["skipped"]] == ["SCHEDULE_MODE", "TASK_GROUPS", "PASSES"]


def test_sessions_without_options_hide_no_difference_between_the_others(skviz, tmp_path):
    old = "tests/stored/sessions/format-1-superkernel.skviz"
    ranks = [with_option(tmp_path / str(early), "early_start", early) for early in (0, 1)]

    outcome = skviz("compare", old, old, *ranks, "--heap", "custom", "--json")

    assert outcome.json["differs"]
    assert all(not set(map(str, ranks)) <= set(group) for group in members(outcome))


def zip_of_a_tar(folder, tmp_path):
    shutil.make_archive(tmp_path / "packed" / "rank", "gztar", write_graph(tmp_path / "odd"))
    shutil.make_archive(folder / "104", "zip", tmp_path / "packed")


def truncated(folder, tmp_path):
    archive = shutil.make_archive(folder / "104", "zip", write_graph(tmp_path / "odd"))
    os.truncate(archive, 200)


@pytest.mark.parametrize(
    ("spoil", "name", "cause"),
    [
        (zip_of_a_tar, "104.zip/rank.tar.gz", "nested too deeply"),
        (truncated, "104.zip", "damaged"),
        (lambda folder, _: (folder / "104.tar.gz").touch(), "104.tar.gz", "empty"),
        (lambda folder, _: (folder / "104.7z").touch(), "104.7z", "unpack it"),
        (lambda folder, _: (folder / "104").mkdir(), "104", "holds no dump"),
        (lambda folder, _: (folder / "104").symlink_to("gone"), "104", "No such file"),
    ],
)
def test_a_rank_that_gives_no_dump_is_listed(skviz, three_ranks, tmp_path, spoil, name, cause):
    spoil(three_ranks, tmp_path)

    outcome = skviz("compare", three_ranks, "--choose", "model_48_1", "--json")

    assert outcome.status == 1
    assert list(left_out(outcome)) == [name]
    assert cause in left_out(outcome)[name]


def test_a_closed_folder_is_listed(skviz, three_ranks, monkeypatch):
    scandir = os.scandir

    def closed_to_us(path):
        if str(path).endswith("103"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", closed_to_us)
    outcome = skviz("compare", three_ranks)

    assert outcome.status == 1
    assert outcome.out.startswith("All 2 dumps that could be compared are the same.")
    assert "103: Permission denied" in outcome.out


def test_ranks_are_grouped_graph_by_graph(skviz, three_ranks):
    for pid, blocks in ((101, 8), (102, 4), (103, 8)):
        write_graph(three_ranks / str(pid) / "model_49_1", "AllGather", blocks)

    outcome = skviz("compare", three_ranks, "--json")

    first, usual, odd = outcome.json["groups"]
    assert (first["graph"], len(first["members"])) == ("model_48_1", 3)
    assert (usual["graph"], odd["members"]) == ("model_49_1", ["102/model_49_1"])
    assert [node["text"] for node in odd["comparison"]["changed_nodes"]] == ["8 → 4 blocks"]


def test_ranks_that_agree_in_every_graph_are_the_same_whatever_their_ids(skviz, three_ranks):
    for pid, graph in ((101, 49), (102, 49), (103, 100)):
        write_graph(three_ranks / str(pid) / f"model_{graph}_1", "AllGather")

    assert skviz("compare", three_ranks).status == 0
    assert skviz("compare", *three_ranks.glob("*/*")).status == 0


def test_a_rank_that_lacks_a_graph_is_listed(skviz, three_ranks):
    for pid in (101, 103):
        write_graph(three_ranks / str(pid) / "model_49_1", "AllGather")

    outcome = skviz("compare", three_ranks, "--json")

    assert (outcome.status, list(left_out(outcome))) == (1, ["102/model_49_1"])


def test_the_earlier_run_in_a_folder_is_a(skviz, tmp_path):
    compiled_on("2026-03-01", with_option(tmp_path / "9999", "early_start", 0))
    compiled_on("2026-03-02", with_option(tmp_path / "10001", "early_start", 1))

    assert members(skviz("compare", tmp_path, "--json")) == [["9999"], ["10001"]]
    assert "A is the earlier run (2026-03-01" in skviz("compare", tmp_path).out
    assert "B is the earlier run" in skviz("compare", tmp_path / "10001", tmp_path / "9999").out


def test_core_counts_serve_both_sides_of_an_export(skviz, tmp_path):
    a, b = write_graph(tmp_path / "a"), write_graph(tmp_path / "b", blocks=4)
    for log in tmp_path.rglob("super_kernel.log"):
        log.unlink()

    skviz("export", a, "--versus", b, *CORES, "--heap", "custom", "-o", tmp_path / "ab.skviz")

    report = skviz("compare", tmp_path / "ab.skviz", "--json").json
    assert [report[side]["launches"]["after"] for side in "ab"] == [1, 2]
    assert report["changed_options"] == [{"field": "heap", "a": "custom", "b": "id"}]


@pytest.mark.parametrize(
    "command",
    [
        ("compare", ""),
        ("compare", ".", ".", ""),
        ("serve", "", "--no-browser", "--port", 0),
        ("export", ".", "--versus", "", "-o", "out.md"),
    ],
)
def test_an_empty_path_is_refused(skviz, tmp_path, monkeypatch, command):
    monkeypatch.chdir(write_graph(tmp_path))

    assert "PATH is empty" in skviz(*command).refusal
