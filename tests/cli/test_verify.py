from tests.superkernel.folders import copy_of_small, mismatching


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


def test_a_what_if_says_why_nothing_was_checked_and_what_the_dump_gives(skviz, tmp_path):
    arguments = ("verify", mismatching(tmp_path), "--heap", "custom")

    report = skviz(*arguments, "--json").json

    assert (report["verdict"], report["verdict_as_dumped"]) == ("no_record", "mismatch")
    assert report["notes"][-1].endswith("Without them, the verdict is mismatch.")
    assert "Nothing was checked" in skviz(*arguments).out


def test_a_session_is_checked_without_its_what_if_but_with_its_core_counts(skviz, tmp_path):
    folder, session = mismatching(tmp_path / "dump"), tmp_path / "run.skviz"
    (folder / "super_kernel.log").unlink()
    cores = ("--cube-cores", 24, "--vector-cores", 48)
    skviz("export", folder, *cores, "--edit", "fusible:17", "-o", session)

    outcome = skviz("verify", session, "--json")

    assert (outcome.status, outcome.json["verdict"]) == (1, "mismatch")
    assert outcome.json["notes"][-1].endswith("as recorded: --edit fusible:17")
