import shutil

import pytest

from skviz.samples import sample_path
from tests.pypto.runs import Run

LARGE, SMALL = sample_path("attention"), sample_path("attention-small-tiles")


def simulated(folder, total):
    return Run().task(0, 2, 0, 9).simulated(folder, total)


def test_the_kernel_with_the_faster_leaves_can_be_the_slower(skviz):
    report = skviz("compare", SMALL, LARGE, "--json").json

    assert report["kernel"] == {"a": 66017, "b": 41830, "faster": "b", "unit": "cycles"}
    assert all(pair["cycles_change"] > 0 for pair in report["leaves"])
    assert "A loses most in scheduling gaps" in skviz("compare", SMALL, LARGE).out


def test_leaves_pair_by_their_source_lines_whatever_their_numbers(skviz):
    pairs = skviz("compare", LARGE, SMALL, "--json").json["leaves"]

    assert {(each["before"]["calls"], each["after"]["calls"]) for each in pairs} == {
        (8, 32),
        (16, 32),
        (4, 16),
    }
    assert any(each["before"]["name"] != each["after"]["name"] for each in pairs)


@pytest.mark.parametrize(("total", "faster"), [(1000, None), (910, None), (900, "b"), (1200, "a")])
def test_totals_within_nine_percent_are_a_tie(skviz, tmp_path, total, faster):
    a, b = simulated(tmp_path / "a", 1000), simulated(tmp_path / "b", total)
    assert skviz("compare", a, b, "--json").json["kernel"]["faster"] == faster


def test_programs_alone_give_calls_and_work_but_no_faster_kernel(skviz, tmp_path):
    a = shutil.copy(LARGE / "program.json", tmp_path / "a.json")
    b = shutil.copy(SMALL / "program.json", tmp_path / "b.json")

    report, printed = skviz("compare", a, b, "--json").json, skviz("compare", a, b).out

    assert report["kernel"]["faster"] is None
    assert sum(pair["before"]["work"] for pair in report["leaves"]) == 127080
    assert "is not known" in printed
    assert "dyn_topo.txt" in printed


def test_a_simulation_is_not_set_against_a_measurement(skviz, tmp_path):
    a, b = simulated(tmp_path / "a", 1000), Run().task(0, 2, 0, 9).measured(tmp_path / "b")
    assert skviz("compare", a, b, "--json").json["kernel"]["faster"] is None


def test_a_measurement_that_lost_tasks_wins_nothing(skviz, tmp_path):
    a = Run().task(0, 2, 0, 9).task(1).measured(tmp_path / "a")
    b = Run().task(0, 2, 0, 9).task(1, 2, 9, 99).measured(tmp_path / "b")
    assert skviz("compare", a, b, "--json").json["kernel"]["faster"] is None


def test_a_what_if_says_nothing_of_the_kernels_time(skviz):
    assert "Both kernels" not in skviz("compare", LARGE, "--arch", "A5").out


def test_several_tilings_are_ranked_and_ties_share_a_rank(skviz, tmp_path):
    for name, total in {"slow": 2000, "close": 1050, "quick": 1000}.items():
        simulated(tmp_path / name, total)

    ranking = skviz("compare", tmp_path, "--json").json["ranking"]

    assert [(each["rank"], each["time"]) for each in ranking] == [(1, 1000), (1, 1050), (3, 2000)]
    assert skviz("compare", tmp_path).out.startswith("A tie for the fastest: quick")


@pytest.mark.parametrize(("total", "status"), [(1200, 1), (1050, 0), (500, 0)])
def test_only_a_slower_kernel_is_worse(skviz, tmp_path, total, status):
    a, b = simulated(tmp_path / "a", 1000), simulated(tmp_path / "b", total)
    assert skviz("compare", a, b, "--fail-if-worse").status == status


def test_leaves_alone_cannot_say_what_is_worse(skviz):
    assert (
        skviz("compare", "--sample", "matmul", "--sample", "matmul-k256", "--json").json["is_worse"]
        is None
    )
