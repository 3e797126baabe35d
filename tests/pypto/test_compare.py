from skviz.pypto import load
from skviz.pypto.engine import ENGINE
from skviz.samples import sample_path
from tests.pypto.builder import add_of_exp, document_of, overfull, read, unknown_opcode


def program(*leaves):
    return read(document_of(*leaves))


def test_a_program_does_not_differ_from_itself():
    matmul = load(sample_path("matmul"))
    assert not ENGINE.compare(matmul, {}, matmul, {}).differs


def test_a_larger_tile_speeds_up_the_product_and_leaves_the_rest_alone():
    result = ENGINE.compare(load(sample_path("matmul")), {}, load(sample_path("matmul-k256")), {})
    assert [leaf["cycles_change"] for leaf in result.data["leaves"]] == [9269 - 14631, 0]
    assert "One call in B is shorter for 1 and longer for 0" in " ".join(result.summary)


def test_the_table_of_leaves_separates_thousands():
    result = ENGINE.compare(load(sample_path("matmul")), {}, load(sample_path("matmul-k256")), {})
    assert [str(cell) for cell in result.listings[-1].rows[0][1:3]] == ["14,631", "9,269"]


def test_each_side_has_its_own_settings():
    same = program(add_of_exp())
    (leaf,) = ENGINE.compare(same, {}, same, {"order": "sort-tile"}).data["leaves"]
    assert (leaf["before"]["cycles"], leaf["after"]["cycles"]) == (3425, 3342)


def test_leaves_match_although_their_ids_shifted():
    before = program(add_of_exp("k_5_leaf0_8"), add_of_exp("k_5_leaf1_9"))
    after = program(add_of_exp("k_6_leaf2_12"), add_of_exp("k_6_leaf1_11"))

    leaves = ENGINE.compare(before, {}, after, {}).data["leaves"]

    assert [
        [leaf[side] and leaf[side]["name"] for side in ("before", "after")] for leaf in leaves
    ] == [
        ["k_5_leaf0_8", None],
        ["k_5_leaf1_9", "k_6_leaf1_11"],
        [None, "k_6_leaf2_12"],
    ]


def test_a_chosen_leaf_is_compared_with_its_counterpart_whatever_that_is_called():
    before = program(add_of_exp("k_leaf0_8"), add_of_exp("k_leaf1_9"))
    after = program(add_of_exp("k_leaf0_10"), add_of_exp("k_leaf1_11"))
    chosen = {"function": "k_leaf1_9"}

    (matched,) = ENGINE.compare(before, chosen, after, chosen).data["leaves"]
    (named,) = ENGINE.compare(before, chosen, after, {"function": "k_leaf0_10"}).data["leaves"]

    assert (matched["after"]["name"], named["after"]["name"]) == ("k_leaf1_11", "k_leaf0_10")


def test_a_leaf_without_an_estimate_says_why():
    result = ENGINE.compare(
        program(unknown_opcode()), {}, program(overfull()), {"back_pressure": True}
    )
    assert result.listings[0].rows[0][1:3] == ["unknown_opcode", "deadlock"]
    assert result.listings[0].rows[0][-1] == "UB 8 → 288 KiB"
