import pytest

from skviz import ge
from skviz.errors import InputError, LimitError
from skviz.ge.model.dump import Dump, GraphDump
from skviz.ge.model.nesting import build_model
from skviz.ge.reports.json_data import node_ids
from skviz.inputs import limits
from tests.ge.builder import CYCLE, TWO_BRANCHES, dump, graph, op, order


def ids(subject):
    model = build_model(subject)
    numbered = node_ids(model, {each: ge.sort(each, "dfs") for each in model.graphs})
    return {each.name: numbers for each, numbers in numbered.items()}


@pytest.mark.parametrize(
    ("subject", "cause"),
    [
        (Dump("ge_proto", ()), "no graph"),
        (dump(op("a"), op("a")), "two nodes called 'a'"),
        (dump(op("a", "^ghost")), "no such node"),
        (dump(op("a"), op("b", "a:1")), "no such output"),
        (dump(op("a"), op("b", "a:x")), "no such output"),
        (dump(op("a"), op("b", "", "a", input_slots=1)), "no such input"),
        (Dump("ge_proto", (GraphDump("g", ports=("ghost:0",)),)), "no such node"),
        (dump(op("if", subgraphs=("gone",)), body=[]), "names no graph"),
        (dump(op("if", subgraphs=("body", "body")), body=[]), "called twice"),
        (dump(op("if", subgraphs=("main",)), body=[]), "the root"),
    ],
)
def test_a_dump_that_makes_no_graph_is_refused(subject, cause):
    with pytest.raises(InputError, match=cause):
        build_model(subject)


def test_too_many_nodes_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "NODES", 1)
    with pytest.raises(LimitError):
        build_model(dump(op("a"), op("b")))


def test_a_name_may_hold_colons():
    assert order(graph(op("b", "a:1:0"), op("a:1")), "dfs") == "a:1 b"


def test_of_two_edges_with_the_same_rank_the_later_is_dropped():
    subject = graph(op("x"), op("a", "x", ranks=(0,)), op("b", "x", ranks=(0,)))
    assert (subject.outgoing[0], subject.dropped) == ([(0, 0, 1)], [(0, 0, 2)])


def test_a_file_with_one_graph_ignores_its_calls():
    assert build_model(dump(op("if", subgraphs=("gone",)))).callers == {}


def test_ids_go_through_a_nodes_subgraphs_right_after_it():
    caller = op("if", subgraphs=("yes", "no"))
    bodies = {"no": [op("n")], "yes": [op("y"), op("z")], "unreached": [op("u")]}
    assert ids(dump(caller, op("end", "if"), **bodies)) == {
        "main": [0, 4],
        "yes": [1, 2],
        "no": [3],
    }


def test_no_graph_has_ids_if_any_fails():
    assert ids(dump(op("a"), unreached=CYCLE)) == {}


def test_graphs_of_one_name_are_chosen_by_place():
    model = build_model(Dump("ge_onnx", (GraphDump(""), GraphDump(""))))
    assert model.graph("#1") is model.graphs[1]


def test_results_go_to_pandas_and_networkx():
    subject = graph(*TWO_BRANCHES)
    frame = ge.to_dataframe(ge.sort(subject, "rdfs")).set_index("name")
    assert frame.loc["b", ["position", "pop_position", "live_bytes"]].tolist() == [5, 3, 164 * 1024]
    assert set(ge.to_networkx(subject).predecessors("mul")) == {"b", "cast"}
