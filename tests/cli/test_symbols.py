from tests.pypto.builder import Leaf, add_of_exp, saved


def test_json_gives_the_names_of_each_operand(skviz, tmp_path):
    report = skviz("symbols", saved(tmp_path, add_of_exp()), "--json").json
    (leaf,) = report["functions"]

    assert (report["rules"], leaf["variant"]) == ("2026.08", "dynamic")
    assert leaf["ops"][0]["operands"][0] == {
        "tensor": 2,
        "role": "out",
        "buffer": "UB_S0_E4096",
        "symbol": "ubTensor_0",
        "loop_symbol": None,
        "undetermined": False,
    }


def test_a_leaf_is_chosen_by_its_hash_and_the_rules_can_be_overridden(skviz, tmp_path):
    other = add_of_exp("other")
    other.json["hash"] = "7"
    path = saved(tmp_path, add_of_exp(), other)

    report = skviz(
        "symbols", path, "--function", 7, "--rules", "0.2.0", "--main-block", "--json"
    ).json

    assert report["rules"] == "0.2.0"
    assert [(leaf["name"], leaf["variant"]) for leaf in report["functions"]] == [
        ("other", "main_block")
    ]


def test_the_summary_of_one_leaf_has_its_declarations_and_its_caveat(skviz):
    out = skviz("symbols", "--sample", "softmax").out
    assert "float *UB_S0_E8192_T = (float *)get_imm(0x0); // size: 0x2000" in out
    assert "Add your kernel's lowest symbol number" in " ".join(out.split())


def test_a_leaf_without_names_says_why(skviz, tmp_path):
    early = Leaf("early")
    early.load(need_alloc=False)
    out = skviz("symbols", saved(tmp_path, early, add_of_exp())).out
    assert "early: No tensor is marked as allocated" in out


def test_an_unknown_leaf_is_refused(skviz):
    refusal = skviz("symbols", "--sample", "matmul", "--function", "x").refusal
    assert "no leaf has the name or hash 'x'" in refusal
