import networkx as nx

from skviz.samples import sample_path
from skviz.superkernel import load, nodes_frame, replay, scopes_frame, steps_frame, to_networkx

RUN = replay(load(sample_path("small")))


def test_the_tables_have_a_row_for_each_node_scope_and_step():
    nodes, scopes, steps = nodes_frame(RUN), scopes_frame(RUN), steps_frame(RUN)

    assert (len(nodes), len(scopes), len(steps)) == (44, 7, len(RUN.trace.steps))
    assert list(nodes.query("scope == 3").id) == [22, 23]
    assert list(steps.query("rule == 'REFUSED'").phase) == ["deadlock"]


def test_the_graph_has_stream_and_event_edges():
    graph = to_networkx(RUN)

    assert (graph.edges[21, 24]["kind"], graph.edges[23, 24]["kind"]) == ("event", "stream")
    assert 20 in nx.ancestors(graph, 24)
