import pytest

from skviz import ge
from skviz.ge.compare import compare
from skviz.ge.model.dump import Op, Recorded, Tensor
from skviz.ge.model.nesting import build_model
from skviz.ge.reports import explain
from tests.ge.builder import CYCLE, TWO_BRANCHES, dump, graph, op


def verdict(ops, recorded=None):
    subject = graph(*ops)
    ranking = ge.rank(build_model(dump(*ops, recorded=recorded)))
    return tuple(map(explain.words_for(subject).text, explain.verdict(ranking, recorded)))


@pytest.mark.parametrize(
    ("recorded", "remark"),
    [
        (None, "and it is the default for inference"),
        (Recorded(3), "38% below stable-rdfs (420 B), the setting that the dump recorded"),
        (
            Recorded(training=True),
            "11% below bfs (292 B), the default for training, which the dump left in force",
        ),
    ],
)
def test_the_best_setting_is_measured_against_the_one_in_force(recorded, remark):
    assert verdict(TWO_BRANCHES, recorded) == ("dfs peaks lowest: 260 B", remark)


def test_a_tie_goes_to_the_setting_in_force():
    assert verdict(TWO_BRANCHES, Recorded(2))[0] == "rdfs peaks lowest: 260 B"


def test_an_invalid_order_is_never_the_best():
    assert verdict(CYCLE) == ("No setting gives a valid order", "")


def test_a_setting_that_users_cannot_choose_is_never_the_best():
    ranking = ge.rank(graph(*TWO_BRANCHES))
    reversed_only = ge.Ranking([each for each in ranking.outcomes if each.setting.reverse])
    assert reversed_only.best is None


def test_a_dump_without_sizes_names_no_winner():
    assert verdict([Op("a", "Op")]) == ("The dump has no sizes to compare", "")


def test_sizes_that_mislead_are_pointed_out_with_their_nodes():
    subject = graph(
        op("dynamic", size=-1),
        Op("flat", "Op", outputs=(Tensor("FLOAT", (2, 2), "NC"),)),
        Op("novel", "Op", outputs=(Tensor("FLOAT3", (2,)),)),
    )
    assert {each.code: subject.names(each.nodes) for each in explain.graph_caveats(subject)} == {
        "unknown_sizes": ["dynamic", "novel"],
        "weightless": ["flat"],
        "new_data_types": [],
    }


def test_memory_priority_is_called_out_when_it_raises_the_peak():
    # It starts every small chain before it finishes any, since their next outputs are larger.
    chains = [(op(f"a{n}", size=50), op(f"b{n}", f"a{n}", size=60)) for n in range(4)]
    tails = [op(f"c{n}", f"b{n}") for n in range(4)]
    subject = graph(*(each for chain in chains for each in chain), *tails)
    (caveat,) = explain.ranking_caveats(ge.rank(subject))
    assert caveat.phrase == ("priority_backfires", "dfs", 110, 260)


def test_a_comparison_says_where_two_settings_part_and_what_moved():
    subject = dump(*TWO_BRANCHES)
    comparison = compare(subject, {"mode": "dfs"}, subject, {"mode": "bfs"})
    assert (comparison.differs, comparison.parting) == (True, (2, 2))
    assert comparison.data["graphs"][0]["peak_bytes"] == [260, 292]
    assert comparison.listings[1].selections == ["node:b", "node:c"]


def test_a_dump_does_not_differ_from_itself():
    assert not compare(dump(*CYCLE), {}, dump(*CYCLE), {}).differs
