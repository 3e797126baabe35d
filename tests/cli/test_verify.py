from tests.superkernel.folders import copy_of_small


def test_a_match_says_what_was_compared(skviz):
    outcome = skviz("verify", "--sample", "small", "--json")

    assert (outcome.status, outcome.json["verdict"]) == (0, "match")
    assert {"name": "scopes", "compared": 7, "ok": True, "difference": None} in outcome.json[
        "checks"
    ]
    assert outcome.json["first_difference"] is None


def test_a_mismatch_has_status_1_and_names_the_difference_and_the_assumption(skviz, tmp_path):
    (copy_of_small(tmp_path) / "sk_node_detail.log").unlink()

    outcome = skviz("verify", tmp_path)

    assert outcome.status == 1
    assert "≠ Differs from the compiler's log. After the initial pass of round 1" in outcome.out
    assert "Rests on an assumption: without sk_node_detail.log" in outcome.out
    assert "20 → 11 launches" in outcome.out


def test_nothing_to_compare_is_no_match(skviz):
    outcome = skviz("verify", "--sample", "deadlock", "--json")

    assert (outcome.status, outcome.json["verdict"], outcome.json["checks"]) == (0, "no_record", [])
