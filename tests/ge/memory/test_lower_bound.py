import networkx as nx
from hypothesis import given, settings
from hypothesis import strategies as st

from skviz import ge
from skviz.ge.memory.blocks import plan_of
from skviz.ge.memory.estimate import estimate
from skviz.ge.memory.lower_bound import bound_at
from skviz.ge.model.dump import Slot, Storage
from skviz.ge.model.nesting import build_model
from tests.ge.builder import TWO_BRANCHES, dump, kb, op

KINDS = ["Op", "Op", "Op", "Reshape", "Const", "NetOutput"]
PLAIN = [None, None, Storage(workspaces=(Slot(reserved=2048),))]
SHARING = [Storage(joins_inputs=True), Storage((Slot(may_overwrite=0),)), Storage(batch="1")]


@st.composite
def small_models(draw, storages):
    ops = []
    for index in range(draw(st.integers(1, 7))):
        entries = [form.format(n) for n in range(index) for form in ("n{}", "n{}", "^n{}")]
        inputs = draw(st.lists(st.sampled_from(entries), max_size=2)) if entries else []
        kind, storage = draw(st.sampled_from(KINDS)), draw(st.sampled_from(storages))
        size = kb(draw(st.integers(1, 4)))
        ops.append(op(f"n{index}", *inputs, kind=kind, size=size, storage=storage))
    return build_model(dump(*ops))


def every_order(graph):
    network = nx.DiGraph((edge.producer, edge.consumer) for edge in graph.edges())
    network.add_nodes_from(range(len(graph)))
    return [(order, estimate(graph, order)) for order in nx.all_topological_sorts(network)]


@settings(max_examples=150)
@given(small_models(PLAIN + SHARING))
def test_no_order_peaks_below_the_bound(model):
    lowest = min(memory.peak_bytes for _, memory in every_order(model.root))

    assert ge.advise(model).lower_bound_bytes <= lowest


@given(small_models(PLAIN))
def test_the_cut_at_a_node_is_the_least_that_any_order_has_live_there(model):
    graph = model.root
    orders = every_order(graph)

    for node in range(len(graph)):
        least = min(memory.live_bytes[order.index(node)] for order, memory in orders)
        assert bound_at(graph, plan_of(graph).blocks, node, goal=2**60) == least


def test_it_proves_a_sort_optimal():
    answer = ge.advise(build_model(dump(*TWO_BRANCHES)))

    assert answer.lower_bound_bytes == answer.ranking.best.peak_bytes == 260 * 1024
