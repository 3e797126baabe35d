import pytest

from skviz import ge
from skviz.ge.memory.estimate import estimate, resident_bytes
from skviz.ge.model.dump import Tensor
from skviz.ge.model.sizes import size_of
from tests.ge.builder import TWO_BRANCHES, graph, op


def live(*ops):
    return estimate(graph(*ops), range(len(ops))).live_bytes


@pytest.mark.parametrize(
    ("tensor", "size"),
    [
        (Tensor("FLOAT", ()), 4),
        (Tensor("INT4", (3,)), 2),
        (Tensor("FLOAT", (-1, 0)), -1),
        (Tensor("FLOAT", (0, -1)), 0),
        (Tensor("UNDEFINED", (0,)), -1),
        (Tensor("UNDEFINED", (2,)), -1),
        (Tensor("FLOAT", (2,), "NC"), 0),
        (Tensor("FLOAT", (2,), 28), 8),
        (Tensor("FLOAT", (2**62, 2)), 0),
        (Tensor("FLOAT", (2**62,)), -1),
        (Tensor("STRING", (2**62,)), 0),
        (Tensor("INT4", (2**61,)), -1),
    ],
)
def test_a_size_is_as_ge_computes_it(tensor, size):
    assert size_of(tensor) == size


def test_unknown_sizes_lower_the_sum_that_sorts_use_but_not_the_estimate():
    node = op("a", sizes=[10, -1])
    assert (graph(node).output_bytes, live(node)) == ([9], [10])


def test_a_tensor_lives_until_its_last_data_consumer():
    assert live(op("a", size=8), op("b", "a"), op("c", "a"), op("d", "^a")) == [8, 9, 9, 1]


def test_an_output_of_the_graph_lives_to_the_end():
    assert live(op("a", size=8), op("out", "a", kind="NetOutput"), op("b")) == [8, 8, 9]


def test_a_tensor_that_feeds_a_loop_lives_to_the_end():
    assert live(op("merge", "next"), op("next", size=8), op("b")) == [1, 8, 9]


def test_weights_and_inputs_are_counted_apart():
    subject = graph(*TWO_BRANCHES)
    memory = ge.sort(subject, "rdfs").memory
    assert memory.live_bytes == [0, 256, 260, 4, 132, 164, 180, 36, 16]
    assert (memory.peak_position, resident_bytes(subject)) == (2, 80)
    assert [each.size for each in memory.live_at(6)] == [128, 32, 16, 4]


def test_an_empty_graph_has_no_peak():
    memory = ge.sort(graph(), "rdfs").memory
    assert (memory.peak_bytes, memory.peak_position) == (0, None)
