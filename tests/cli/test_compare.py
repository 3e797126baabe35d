import pytest

from tests.superkernel.folders import GRAPH, copy_of_small, write_folder
from tests.superkernel.graphs import one_stream

CORES = ("--cube-cores", 24, "--vector-cores", 48)


def write_rank(folder, blocks=8):
    model, stream = one_stream()
    stream.kernel("AllReduce", vector=blocks, schedule_mode=True)
    stream.kernel("Softmax", vector=8)
    return write_folder(model, folder)


@pytest.fixture
def ranks(tmp_path):
    for pid, blocks in ((101, 8), (102, 4), (103, 8)):
        write_rank(tmp_path / "sk_meta" / str(pid), blocks)
    return tmp_path / "sk_meta"


def launches(outcome):
    return [outcome.json[side]["launches"]["after"] for side in "ab"]


def test_the_same_dump_twice_is_status_0(skviz, tmp_path):
    outcome = skviz("compare", copy_of_small(tmp_path), "--sample", "small")

    assert outcome.status == 0
    assert "No difference" in outcome.out
    assert "A and B: ✓ Matches the compiler's log." in outcome.out


def test_a_difference_is_status_1_and_names_the_node(skviz, ranks):
    outcome = skviz("compare", ranks / "101", ranks / "102")

    assert outcome.status == 1
    assert "8 → 4 blocks" in outcome.out
    assert "B cuts at #1 Softmax" in outcome.out


def test_paths_and_samples_keep_their_order(skviz, ranks):
    assert launches(skviz("compare", "--sample", "small", ranks / "101", "--json")) == [11, 1]
    assert launches(skviz("compare", "--json", ranks / "101", "--sample=small")) == [1, 11]


def test_flags_make_a_what_if_of_one_dump(skviz):
    report = skviz("compare", "--sample", "small", "--heap", "custom", "--json").json

    assert report["changed_options"] == [{"field": "heap", "a": "id", "b": "custom"}]
    assert (report["a"]["verdict"], report["b"]["what_if"]) == ("match", ["--heap", "custom"])


def test_missing_core_counts_are_given_to_both_sides(skviz, ranks):
    for log in ranks.rglob("super_kernel.log"):
        log.unlink()

    assert "--cube-cores" in skviz("compare", ranks / "101", ranks / "102").refusal
    assert launches(skviz("compare", ranks / "101", ranks / "102", *CORES, "--json")) == [1, 2]
    what_if = skviz("compare", ranks / "101", *CORES, "--edit", "blocks:0=4", "--json")
    assert launches(what_if) == [1, 2]


def test_a_session_is_compared_with_what_it_was_saved_against(skviz, ranks, tmp_path):
    skviz("export", ranks / "102", "--versus", ranks / "101", "-o", tmp_path / "pair.skviz")

    assert launches(skviz("compare", tmp_path / "pair.skviz", "--json")) == [2, 1]


def test_other_engines_compare_too(skviz):
    outcome = skviz("compare", "--sample", "matmul", "--sample", "matmul-k256", "--json")

    assert outcome.status == 1
    assert any(leaf["cycles_change"] for leaf in outcome.json["leaves"])


def test_a_folder_shows_its_odd_rank_and_its_unreadable_one(skviz, ranks):
    (write_rank(ranks / "104") / GRAPH).write_text("")

    outcome = skviz("compare", ranks, "--json")

    assert outcome.status == 1
    usual, odd = outcome.json["groups"]
    assert (usual["members"], odd["members"]) == (["101", "103"], ["102"])
    assert [node["a"] for node in odd["comparison"]["changed_nodes"]] == [0]
    assert [each["name"] for each in outcome.json["not_compared"]] == ["104"]


def test_three_equal_paths_are_one_group(skviz, ranks):
    outcome = skviz("compare", ranks / "101", ranks / "103", ranks / "101")

    assert (outcome.status, outcome.out.splitlines()[0]) == (0, "All 3 dumps are the same.")


def test_two_choices_make_a_pair(skviz, ranks):
    outcome = skviz("compare", ranks, "--choose", 102, "--choose", 103, "--json")

    assert launches(outcome) == [2, 1]


def test_the_side_that_cannot_be_read_is_named(skviz, ranks):
    (ranks / "102" / GRAPH).write_text("")

    assert "102" in skviz("compare", ranks / "101", ranks / "102").refusal


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "give two PATHs"),
        (("--sample", "small"), "give a second PATH"),
        (("--sample", "small", "--sample", "matmul"), "cannot be compared"),
        (("--sample", "small", "--choose", "other"), "no dump called"),
        (("--sample", "small", "--edit", "fusible:Nothing"), "names no kernel"),
    ],
)
def test_refusals(skviz, arguments, cause):
    assert cause in skviz("compare", *arguments).refusal
