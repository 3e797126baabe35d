from tests.superkernel.folders import copy_of_small, mismatching, write_folder
from tests.superkernel.graphs import event_without_reset


def test_the_arguments_of_each_piece_of_advice_reproduce_its_launches(skviz, tmp_path):
    (copy_of_small(tmp_path) / "super_kernel.log").unlink()
    report = skviz("advise", tmp_path, "--cube-cores", 24, "--vector-cores", 48, "--json").json

    counts = [entry["launches"] for entry in report["advice"]]
    assert counts == sorted(counts)
    assert counts[0] < 11
    for entry in [*report["advice"], report["plan"]]:
        replayed = skviz("explain", tmp_path, *entry["args"], "--json").json
        assert replayed["launches"]["after"] == entry["launches"]
        assert "not a measured speed-up" in entry["risk"]


def test_the_report_says_what_to_write(skviz):
    out = skviz("advise", "--sample", "decoder", "--no-task-breaker-bypass").out

    assert '"aggressive_opt_strategies": {' in out
    assert '"task_breaker_bypass": 1' in out
    assert "The bypass drops a safety check" in out
    assert "Plan for today" in out


def test_a_mismatch_is_said_first_and_the_figures_have_the_replay_as_their_base(skviz, tmp_path):
    out = skviz("advise", mismatching(tmp_path)).out

    assert out.startswith("The replay does not match")
    assert "from the replay, which has 20 → 10 launches" in out


def test_a_what_if_keeps_the_warning(skviz, tmp_path):
    report = skviz("advise", mismatching(tmp_path), "--edit", "fusible:17", "--json").json

    assert report["warning"].startswith("The replay does not match")


def test_a_repair_is_spelled_out_once_and_the_rest_builds_on_it(skviz):
    out = skviz("advise", "--sample", "decoder", "--cube-cores", 20, "--vector-cores", 40).out

    advice, _, plan = out.partition("Plan for today")
    assert advice.count("+ torch.npu.super_kernel_scope_begin(None)") == 1
    assert plan.count("+ torch.npu.super_kernel_scope_begin(None)") == 1
    assert out.index("What makes it compile") < out.index("on top of the first fix")
    assert "MoeDistributeCombineV2 with 48 blocks" in out
    assert "DequantSwigluQuant: 48 → 40 blocks" in out
    assert max(map(len, out.splitlines())) <= 100


def test_a_plan_that_was_printed_above_is_only_named(skviz, tmp_path):
    out = skviz("advise", write_folder(event_without_reset(), tmp_path)).out

    assert "super_kernel_scope_begin" not in out.partition("Plan for today")[2]


def test_allowing_more_gives_a_bolder_plan_with_its_side_effects(skviz):
    arguments = ("advise", "--sample", "decoder", "--no-task-breaker-bypass", "--json")
    safe, bold = (skviz(*arguments, *more).json["plan"] for more in ([], ["--allow", "bypass"]))

    assert (safe["needs"], bold["needs"]) == ([], ["bypass"])
    assert bold["launches"] < safe["launches"]
    assert bold["side_effects"]["after"]["largest"] > bold["side_effects"]["before"]["largest"]
    assert skviz(*arguments, "--allow", "everything").status == 2


def test_without_a_plan_the_report_says_what_to_allow(skviz):
    out = skviz("advise", "--sample", "sync-all").out

    assert "each change that helps must be allowed: --allow rebuild" in out
