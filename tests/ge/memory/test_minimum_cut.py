from itertools import pairwise

import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from skviz.ge.memory.minimum_cut import UNCUTTABLE, minimum_cut

SOURCE, SINK = 0, 1
NODES = st.integers(0, 7)


@given(st.dictionaries(st.tuples(NODES, NODES), st.integers(0, 9), max_size=40))
def test_it_agrees_with_networkx(capacities):
    network = nx.DiGraph()
    network.add_nodes_from([SOURCE, SINK])
    network.add_edges_from((*edge, {"capacity": each}) for edge, each in capacities.items())

    assert minimum_cut(capacities, SOURCE, SINK) == nx.minimum_cut_value(network, SOURCE, SINK)


def test_flow_is_taken_back_from_a_short_path_that_blocks_two_long_ones():
    paths = [(SOURCE, 2, 3, SINK), (SOURCE, 2, 4, 5, SINK), (SOURCE, 6, 7, 3, SINK)]
    capacities = {edge: 1 for path in paths for edge in pairwise(path)}

    assert minimum_cut(capacities, SOURCE, SINK) == 2


def test_large_weights_stay_exact_beside_uncuttable_edges():
    capacities = {(SOURCE, 2): UNCUTTABLE, (2, SINK): 2**60 + 1}

    assert minimum_cut(capacities, SOURCE, SINK) == 2**60 + 1
