from skviz import ge
from skviz.ge.compare import compare
from skviz.ge.model.dump import Op, Tensor
from skviz.ge.reports import explain
from tests.ge.builder import CYCLE, TWO_BRANCHES, dump, graph, kb, op


def test_a_setting_that_users_cannot_choose_is_never_the_best():
    ranking = ge.rank(graph(*TWO_BRANCHES))
    reversed_only = ge.Ranking([each for each in ranking.outcomes if each.setting.reverse])
    assert reversed_only.best is None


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
    chains = [(op(f"a{n}", size=kb(50)), op(f"b{n}", f"a{n}", size=kb(60))) for n in range(4)]
    tails = [op(f"c{n}", f"b{n}") for n in range(4)]
    subject = graph(*(each for chain in chains for each in chain), *tails)
    (caveat,) = explain.ranking_caveats(ge.rank(subject))
    assert caveat.phrase == ("priority_backfires", "dfs", 110 * 1024, 260 * 1024)


def test_a_comparison_says_where_two_settings_part_and_what_moved():
    subject = dump(*TWO_BRANCHES)
    comparison = compare(subject, {"mode": "dfs"}, subject, {"mode": "bfs"})
    assert (comparison.differs, comparison.parting) == (True, (2, 2))
    assert comparison.data["graphs"][0]["peak_bytes"] == [260 * 1024, 292 * 1024]
    assert comparison.listings[1].selections == ["node:b", "node:c"]


def test_a_dump_does_not_differ_from_itself():
    assert not compare(dump(*CYCLE), {}, dump(*CYCLE), {}).differs


def test_it_says_what_memory_priority_may_leave_unfolded():
    shared = op("w", kind="Const", size=kb(100))
    ops = [op("x", kind="Data"), shared, op("a", "x", "w"), op("wt", "w", size=kb(100))]

    (caveat,) = explain.ranking_caveats(ge.rank(graph(*ops, op("b", "a", "wt"))))

    assert caveat.phrase == ("priority_unfolds", 1, "dfs + priority", 101 * 1024)


def test_a_comparison_accounts_for_the_change_in_the_peak():
    first = [op("x", kind="Data"), op("a", "x", size=kb(8)), op("b", "a", size=kb(2))]
    second = [*first[:1], op("a", "x", size=kb(16)), op("fused", "a", size=kb(1))]

    comparison = compare(dump(*first), {}, dump(*second), {})

    tensors = {each["node"]: each["bytes"] for each in comparison.data["tensors"]}
    assert tensors == {"a": [8192, 16384], "b": [2048, 0], "fused": [0, 1024]}
    kinds = {each["node"]: each["kind"] for each in comparison.data["changed_nodes"]}
    assert kinds == {"a": "outputs", "b": "only_a", "fused": "only_b"}
    assert (comparison.is_worse, compare(dump(*second), {}, dump(*first), {}).is_worse) == (
        True,
        False,
    )


def test_peaks_without_sizes_are_not_compared():
    comparison = compare(dump(op("a")), {}, dump(op("a", size=-1)), {})

    assert (comparison.differs, comparison.is_worse) == (True, None)
    assert "does not hold for B" in comparison.skipped[0]
