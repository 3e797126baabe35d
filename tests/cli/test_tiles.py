import pytest

from skviz.cli import output
from tests.pypto.builder import Leaf, add_of_exp, overfull, saved, unknown_opcode


def test_json_has_both_orders_of_every_leaf(skviz, tmp_path):
    (leaf,) = skviz("tiles", saved(tmp_path, add_of_exp()), "--json").json["functions"]

    assert leaf["program_order"]["timeline"]["op_cycles"][0] == [4, 1452]
    assert leaf["sort_tile"]["alloc_sequence"]["VECTOR_BMU"] == [4, 5, 2, 6]
    assert leaf["sort_tile"]["copy_out_groups"] == [{"key": 7, "members": [7]}]


def test_the_summary_lists_leaves_and_calls_cycles_an_estimate(skviz):
    out = skviz("tiles", "--sample", "matmul").out
    assert "14631" in out
    assert "L0A 100%" in out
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
    prose = " ".join(outcome.out.split())
    assert outcome.status == 0
    assert "tile 5 needs 96 KiB, but 192 of 192 KiB are held by UB tile 2, UB tile 4" in prose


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
    assert "program.json: it holds no leaf function" in skviz("tiles", path).refusal

    path.write_text(path.read_text()[:60])
    assert "cut short" in skviz("tiles", path).refusal


def test_a_what_if_is_named_first(skviz):
    out = skviz("tiles", "--sample", "matmul", "--arch", "A5", "--back-pressure").out
    assert out.startswith("Basis: cost-model estimate of PyPTO 0.2.0; what-if: A5, back pressure.")
    assert "what-if" not in skviz("tiles", "--sample", "matmul", "--arch", "A2A3").out


def test_a_leaf_that_does_not_fit_is_called_out(skviz, tmp_path):
    out = skviz("tiles", saved(tmp_path, add_of_exp(), overfull("big"))).out
    assert "big: It does not fit on A2A3: UB reaches 288 of 192 KiB." in out


@pytest.mark.parametrize("command", ["tiles", "symbols"])
@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("leaf1_9", 0),
        ("leaf1_90", 1),
        ("tail_leaf2_7", 2),
        ("main_loop_Unroll8_…leaf1_90", 1),
    ],
)
def test_a_function_is_found_by_its_numbers_or_as_shown(skviz, tmp_path, command, given, meant):
    names = [
        "TENSOR_main_loop_Unroll8_PATH0_hiddenfunc0_leaf1_9",
        "TENSOR_main_loop_Unroll8_PATH0_hiddenfunc0_leaf1_90",
        "TENSOR_tail_hiddenfunc0_leaf2_7",
    ]
    path = saved(tmp_path, *map(add_of_exp, names))
    (leaf,) = skviz(command, path, "--function", given, "--json").json["functions"]
    assert leaf["name"] == names[meant]


@pytest.mark.parametrize("given", ["leaf1_9", "loop", "leaf2_7"])
def test_a_name_that_is_only_similar_or_is_shared_is_refused(skviz, tmp_path, given):
    path = saved(tmp_path, *map(add_of_exp, ["loop_leaf1_90", "a_leaf2_7", "b_leaf2_7"]))

    assert "no function is named" in skviz("tiles", path, "--function", given).refusal


@pytest.mark.parametrize(
    "arguments", [("tiles", "matmul"), ("tiles", "softmax"), ("topo", "cycle")]
)
def test_a_terminal_of_80_columns_gets_whole_rows_and_wrapped_prose(skviz, monkeypatch, arguments):
    def table_rows(out):
        return out.partition("──\n")[2].partition("\n\n")[0]

    command, sample = arguments
    piped = skviz(command, "--sample", sample).out
    monkeypatch.setattr(output, "_width", lambda: 80)
    narrow = skviz(command, "--sample", sample).out

    assert max(map(len, narrow.splitlines())) <= 80
    assert table_rows(narrow) == table_rows(piped) != ""


def test_a_comparison_marks_a_what_if(skviz):
    out = skviz("compare", "--sample", "matmul", "--sample", "matmul-k256", "--arch", "A5").out
    assert "B is a what-if: A5." in out
