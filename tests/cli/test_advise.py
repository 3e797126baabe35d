from tests.superkernel.folders import copy_of_small


def test_the_arguments_of_each_piece_of_advice_reproduce_its_launches(skviz, tmp_path):
    (copy_of_small(tmp_path) / "super_kernel.log").unlink()
    report = skviz("advise", tmp_path, "--cube-cores", 24, "--vector-cores", 48, "--json").json

    counts = [entry["launches"] for entry in report["advice"]]
    assert counts == sorted(counts)
    assert counts[-1] < 11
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


def test_a_mismatch_is_said_first(skviz, tmp_path):
    (copy_of_small(tmp_path) / "sk_node_detail.log").unlink()

    assert skviz("advise", tmp_path).out.startswith("The replay does not match")
