import pytest
from hypothesis import given

from skviz import ge
from skviz.errors import UsageError
from skviz.ge.model.options import every_setting
from skviz.ge.sorting import steps
from skviz.ge.sorting.faults import blocking_cycle, released_early
from skviz.ge.sorting.sorts import sort_graph
from tests.ge.builder import CYCLE, LOOP, TWO_BRANCHES, graph, op, op_lists, order

PRIORITY = {"memory_priority": True}


@pytest.mark.parametrize(
    ("mode", "switches", "expected", "peak"),
    [
        ("bfs", {}, "x a b c w cast mul add out", 292),
        ("bfs", PRIORITY, "x a c w cast b mul add out", 260),
        ("dfs", {}, "x a c b w cast mul add out", 260),
        ("dfs", {"reverse": True}, "x b a c w cast mul add out", 292),
        ("dfs", PRIORITY, "w x b cast mul a c add out", 276),
        ("rdfs", {}, "x a c w cast b mul add out", 260),
        ("stable-rdfs", {}, "x w cast b a c mul add out", 420),
    ],
)
def test_each_setting_orders_two_branches_in_its_own_way(mode, switches, expected, peak):
    subject = graph(*TWO_BRANCHES)
    assert order(subject, mode, **switches) == expected
    assert ge.sort(subject, mode, **switches).memory.peak_bytes == peak * 1024


def test_bfs_drains_the_queue_before_the_next_start_node():
    subject = graph(op("a"), op("b"), op("a1", "a"), op("a2", "a1"))
    assert order(subject, "bfs") == "a a1 a2 b"


def test_bfs_queues_what_one_node_releases_by_the_bytes_of_the_names():
    subject = graph(op("x"), op("n9", "x"), op("n10", "^x"), op("N2", "x"))
    assert order(subject, "bfs") == "x N2 n10 n9"


def test_inputs_start_before_other_start_nodes():
    subject = graph(op("w", kind="Const"), op("r", kind="Recv"), op("x", kind="Data"))
    assert order(subject, "dfs") == "r x w"
    assert order(subject, "dfs", graph_kind="execute") == "x w r"


def test_reversing_flips_each_batch_of_dfs_but_not_their_order():
    consumers = [op("control", "^x"), op("c", "x:1"), op("a", "x"), op("b", "x")]
    subject = graph(op("x", sizes=[1, 1]), *consumers)
    assert order(subject, "dfs") == "x control c b a"
    assert order(subject, "dfs", reverse=True) == "x control c a b"


def test_recorded_ranks_decide_the_order_of_consumers():
    subject = graph(op("x"), op("a", "x", ranks=(1,)), op("b", "x", ranks=(0,)))
    assert order(subject, "dfs") == "x a b"


def test_memory_priority_goes_by_fan_out_then_size_then_name():
    starts = [op("fork", size=1), op("large", size=9), op("b", size=2), op("a", size=2)]
    subject = graph(*starts, op("end", "fork", "fork", "large", "b", "a"))
    assert order(subject, "dfs", **PRIORITY) == "a b large fork end"


def test_only_execute_graphs_count_control_edges_as_fan_out():
    subject = graph(op("a"), op("b"), op("end", "a", "^a", "b"))
    assert order(subject, "dfs", **PRIORITY) == "a b end"
    assert order(subject, "dfs", graph_kind="execute", **PRIORITY) == "b a end"


def test_execute_graphs_have_no_stable_rdfs():
    with pytest.raises(UsageError, match="no stable-rdfs"):
        order(graph(), "stable-rdfs", graph_kind="execute")


def test_rdfs_visits_an_unknown_size_first_and_the_largest_last():
    producers = [op("large", size=9), op("small", size=2), op("unknown", size=-1)]
    subject = graph(*producers, op("end", "large", "small", "unknown"))
    assert order(subject, "rdfs") == "unknown small large end"


def test_stable_rdfs_pulls_a_late_producer_up_to_its_first_consumer():
    subject = graph(op("a"), op("user", "late"), op("b"), op("late"))
    assert order(subject, "stable-rdfs") == "a late user b"


def test_a_forward_sort_fails_on_a_cycle_and_names_it():
    subject = graph(*CYCLE)
    result = ge.sort(subject, "bfs")
    assert (result.order, result.memory) == (None, None)
    assert subject.names(result.unsorted) == ["a", "b", "out"]
    assert {subject.ops[edge.producer].name for edge in blocking_cycle(result)} == {"a", "b"}


@pytest.mark.parametrize("mode", ["rdfs", "stable-rdfs"])
def test_a_backward_sort_accepts_a_cycle_and_gives_an_invalid_order(mode):
    assert len(ge.sort(graph(*CYCLE), mode).violations) == 1


def test_rdfs_fails_on_a_cycle_that_leads_to_no_root():
    assert order(graph(op("a", "b"), op("b", "a")), "rdfs") is None


def test_a_loop_back_edge_does_not_hold_its_consumer_up():
    assert order(graph(*LOOP), "bfs") == "x merge body exit next"
    assert ge.sort(graph(*LOOP), "bfs").violations == []


def test_a_loop_back_node_that_runs_first_releases_its_consumer_too_soon():
    subject = graph(op("next", kind="NextIteration"), op("late"), op("merge", "next", "late"))
    result = ge.sort(subject, "dfs")
    assert order(subject, "dfs") == "next merge late"
    assert released_early(result, *result.violations)


def test_a_graph_may_be_deeper_than_the_recursion_limit():
    chain = [op(f"n{index}", f"n{index - 1}") for index in range(1, 3000)]
    ranking = ge.rank(graph(*reversed(chain), op("n0")))
    assert {outcome.peak_bytes for outcome in ranking.outcomes} == {2 * 512}


@given(op_lists(cycles=False))
def test_without_a_cycle_every_setting_gives_a_valid_order(ops):
    for outcome in ge.rank(graph(*ops)).outcomes:
        (result,) = outcome.sorts
        assert sorted(result.order) == list(range(len(ops)))
        assert result.violations == []


@given(op_lists(cycles=True))
def test_every_failure_is_explained_by_a_closed_path_of_unsorted_nodes(ops):
    for setting in every_setting({}):
        result = sort_graph(graph(*ops), setting)
        cycle = blocking_cycle(result)
        assert bool(cycle) == (result.order is None)
        assert [edge.consumer for edge in cycle] == [e.producer for e in cycle[1:] + cycle[:1]]
        assert {edge.producer for edge in cycle} <= set(result.unsorted)


@given(op_lists(cycles=True))
def test_the_trace_picks_the_head_of_its_frontier_and_changes_no_order(ops):
    subject = graph(*ops)
    for setting in every_setting({}):
        result = sort_graph(subject, setting, record=True)
        assert result.order == sort_graph(subject, setting).order
        for node, (step, state) in zip(result.pop_order, result.trace.walk(), strict=False):
            frontier = state[steps.FRONTIER]
            assert step.node == node
            assert node == min(frontier, key=frontier.get) or step.rule == steps.MET_WHILE_OPEN
