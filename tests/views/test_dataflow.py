from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from skviz.views.dataflow import elide, layered

EDGES = st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), max_size=30)


def test_a_weight_stands_just_before_its_use():
    weight = 4
    columns, _ = layered(5, [(0, 1), (1, 2), (2, 3), (weight, 3)])
    assert columns == [0, 1, 2, 3, 2]


def test_the_deepest_input_keeps_its_consumers_row():
    _, rows = layered(4, [(0, 3), (1, 2), (2, 3)])
    assert rows == [1, 0, 0, 0]


def test_a_second_sink_starts_from_its_producers_row():
    _, rows = layered(6, [(0, 1), (1, 2), (2, 4), (3, 4), (3, 5)])
    assert (rows[3], rows[5]) == (1, 1)


def test_a_loop_is_cut_where_it_returns_to_its_entry():
    source, entry, body = 2, 1, 0
    columns, _ = layered(3, [(body, entry), (entry, body), (source, entry)])
    assert (columns[source], columns[entry], columns[body]) == (0, 1, 2)


def test_a_chain_may_be_deeper_than_the_recursion_limit():
    assert layered(5000, pairwise(range(5000))) == (list(range(5000)), [0] * 5000)


@given(EDGES)
def test_no_two_nodes_share_a_cell_even_with_cycles(edges):
    columns, rows = layered(12, edges)
    assert len(set(zip(columns, rows, strict=True))) == 12
    assert min(columns) == min(rows) == 0


@given(EDGES)
def test_without_cycles_every_edge_points_right(edges):
    forward = [(a, b) for a, b in edges if a > b]
    columns, _ = layered(12, forward)
    assert all(columns[a] < columns[b] for a, b in forward)


def test_only_a_long_name_is_elided():
    assert elide("conv1", 5) == "conv1"
    assert elide("encoder/layer_11/output", 12) == "encoder…tput"
