import re

from tests.superkernel.folders import mismatching


def test_the_report_fits_one_screen_and_says_where_to_look_for_the_rest(skviz):
    out = skviz("explain", "--sample", "decoder").out

    assert len(out.splitlines()) <= 30
    assert max(map(len, out.splitlines())) <= 100
    node = re.search(r"two super kernels do not fit together \(--node (\d+)\)", out)[1]
    assert "At wait #137" in skviz("explain", "--sample", "decoder", "--node", node).out


def test_on_a_mismatch_a_node_has_its_record_and_then_the_replay(skviz, tmp_path):
    folder = mismatching(tmp_path)

    fused = " ".join(skviz("explain", folder, "--node", 22).out.split())
    alone = skviz("explain", folder, "--node", 20).out

    assert "The compiler's log has #22 MatMulV3 in S3. In the replay" in fused
    assert "The compiler reports this one" not in fused
    assert fused.count("The scope runs unfused") == 1
    assert "Its recorded reason is DYNAMIC_TASK_UNSUPPORT" in alone


def test_json_has_causes_for_each_scope_and_each_kernel_left_alone(skviz):
    report = skviz("explain", "--sample", "small", "--json").json

    assert report["launches"] == {"before": 20, "after": 11}
    assert len(report["scopes"]) == 7
    assert report["scopes"][3]["causes"][0]["nodes"] == [24, 21, 20]
    assert [entry["node"] for entry in report["unfused"]] == [0, 17, 20, 32]


def test_one_node_is_explained_with_what_the_compiler_logged(skviz):
    out = skviz("explain", "--sample", "small", "--node", 17).out

    assert "#17 MoeGatingTopK was built without a SuperKernel entry point." in out
    assert "BINDMAP_INIT_EMPTY" in out


def test_an_unknown_node_is_refused(skviz):
    assert "no node of that id" in skviz("explain", "--sample", "small", "--node", 99).refusal


def test_a_failed_compilation_says_why_and_has_no_launches_after(skviz):
    report = skviz("explain", "--sample", "small", "--cube-cores", 20, "--json").json

    assert report["launches"]["after"] is None
    assert "#5 MatMulV2 needs 24 cube cores" in report["failure"]["text"]
