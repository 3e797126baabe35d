import pytest

from tests.pypto.builder import Leaf, add_of_exp, overfull, saved, unknown_opcode


def test_json_has_both_orders_of_every_leaf(skviz, tmp_path):
    (leaf,) = skviz("tiles", saved(tmp_path, add_of_exp()), "--json").json["functions"]

    assert leaf["program_order"]["timeline"]["op_cycles"][0] == [4, 1452]
    assert leaf["sort_tile"]["alloc_sequence"]["VECTOR_BMU"] == [4, 5, 2, 6]
    assert leaf["sort_tile"]["copy_out_groups"] == [{"key": 7, "members": [7]}]


def test_the_summary_lists_leaves_and_calls_cycles_an_estimate(skviz):
    out = skviz("tiles", "--sample", "matmul").out
    assert "14631" in out
    assert "L0A 64 of 64 KiB" in out
    assert "not a measurement" in out


def test_a_single_leaf_is_listed_op_by_op_with_source_lines(skviz):
    assert "kernels.py:17" in skviz("tiles", "--sample", "softmax").out


def test_a_leaf_that_cannot_be_scheduled_spares_the_others(skviz, tmp_path):
    path = saved(tmp_path, unknown_opcode(), add_of_exp())

    failed, fine = skviz("tiles", path, "--json").json["functions"]

    assert (failed["error"], failed["unknown_opcodes"]) == ("unknown_opcode", ["ERF"])
    assert fine["error"] is None
    assert "does not know the opcode ERF" in skviz("tiles", path).out


def test_a_deadlock_says_who_holds_the_buffer(skviz, tmp_path):
    outcome = skviz("tiles", saved(tmp_path, overfull()), "--back-pressure")
    assert outcome.status == 0
    assert "tile 5 needs 80 KiB, but 160 of 192 KiB are held by UB tile 2, UB tile 4" in outcome.out


def test_function_and_arch_are_obeyed(skviz, tmp_path):
    path = saved(tmp_path, overfull(), add_of_exp("wanted"))
    outcome = skviz("tiles", path, "--function", "wanted", "--arch", "A5", "--json")
    (leaf,) = outcome.json["functions"]
    start, end = leaf["program_order"]["timeline"]["op_cycles"][2]
    assert (leaf["name"], end - start) == ("wanted", 41)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--function", "other"], "program.json: no function is named 'other'"),
        (["--arch", "A9"], "--arch takes A2A3 or A5"),
    ],
)
def test_a_bad_flag_is_refused(skviz, tmp_path, flags, cause):
    assert cause in skviz("tiles", saved(tmp_path, add_of_exp()), *flags).refusal


def test_a_file_without_leaves_or_cut_short_is_refused(skviz, tmp_path):
    root = Leaf()
    root.json["graphtype"] = 2
    path = saved(tmp_path, root)
    assert "program.json: no leaf function" in skviz("tiles", path).refusal

    path.write_text(path.read_text()[:60])
    assert "cut short" in skviz("tiles", path).refusal
