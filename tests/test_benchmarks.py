"""The benchmarks' inputs are what they claim to be. Nothing here is timed."""

from collections import Counter

import pytest

from benchmarks import generate_ge, generate_pypto, generate_superkernel, inputs, models
from benchmarks.measuring import side_by_side
from benchmarks.superkernel_logs import lengthen_main_log
from benchmarks.table import Amount, Row
from skviz.superkernel import BreakReason, replay


@pytest.mark.parametrize(
    "dump", [models.decoder(500), models.one_scope(40), models.many_streams(20, 200)]
)
def test_a_generated_folder_has_a_whole_record_that_matches(skviz, tmp_path, dump):
    generate_superkernel.write(tmp_path / "model", dump)
    lengthen_main_log(tmp_path / "model", 10**6)

    report = skviz("verify", tmp_path, "--json").json

    passed = [check["name"] for check in report["checks"] if check["ok"]]
    assert passed == ["passes", "rounds", "scopes", "fused_nodes", "kernel_reasons"]
    assert report["notes"] == []


def test_the_one_scope_is_cut_by_both_passes():
    run = replay(models.one_scope(40))

    cuts = Counter(cut.reason is BreakReason.DEADLOCK_DETECTED for cut in run.rounds[-1].cuts)

    assert [len(each.scopes) for each in run.passes if each.name == "initial"][-1] == 1
    assert min(cuts[True], cuts[False]) >= 19


def test_the_generated_ranks_differ(skviz, tmp_path):
    inputs.write_ranks(tmp_path, 3, 200)

    assert skviz("compare", tmp_path).status == 1


@pytest.mark.parametrize(
    ("write", "size", "command"),
    [
        (generate_pypto.write, 10**5, "tiles"),
        (generate_pypto.write_leaf, 20, "tiles"),
        (generate_ge.write, 50, "topo"),
    ],
)
def test_the_other_engines_read_their_generated_files(skviz, tmp_path, write, size, command):
    write(tmp_path / "generated", size)

    assert skviz(command, tmp_path / "generated").status == 0


def test_probes_take_turns_and_give_their_medians():
    clock = iter([1, 10, 9, 30, 2, 20])

    def probe():
        return {"time": next(clock)}

    assert side_by_side(3, probe, probe) == [{"time": 2}, {"time": 20}]


def test_a_row_says_when_its_target_is_missed():
    row = Row("verify", Amount(3, "3 s"), "json.load", Amount(1, "1 s"), most=2)

    assert str(row) == "| verify | 3 s | json.load: 1 s | 3.00× | ≤ 2× | **no** |"
