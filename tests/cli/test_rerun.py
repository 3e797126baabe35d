"""The loop of editing a model and running it again."""

import os

import pytest

from tests.superkernel.folders import write_folder
from tests.superkernel.graphs import one_stream


def write_run(folder, regions, time):
    model, stream = one_stream()
    for name in regions:
        with stream.region(name):
            stream.kernel(vector=1)
    os.utime(write_folder(model, folder), (time, time))
    return folder


@pytest.mark.parametrize(("a", "b", "status"), [("aa", "ab", 1), ("ab", "aa", 0), ("ab", "ac", 0)])
def test_only_a_worse_run_fails_a_pipeline(skviz, tmp_path, a, b, status):
    runs = write_run(tmp_path / "a", a, 1), write_run(tmp_path / "b", b, 2)

    outcome = skviz("compare", *runs, "--fail-if-worse", "--json")

    assert (outcome.status, outcome.json["is_worse"]) == (status, bool(status))
    assert skviz("compare", *runs).status == 1


def test_a_compilation_that_now_fails_is_worse(skviz):
    assert skviz("compare", "--sample", "small", "--cube-cores", 4, "--fail-if-worse").status == 1


def test_latest_is_the_newest_dump_whatever_its_pid(skviz, tmp_path):
    write_run(tmp_path / "900" / "model_1_1", "ab", 1000)
    write_run(tmp_path / "100" / "model_1_1", "aa", 2000)

    assert "2 → 1 launch" in skviz("split", tmp_path, "--choose", "latest").out
