import pytest

from skviz import ge
from skviz.ge.memory.blocks import resident_bytes
from skviz.ge.memory.estimate import estimate
from skviz.ge.model.dump import Op, Slot, Storage, Tensor
from skviz.ge.model.nesting import build_model
from skviz.ge.model.sizes import size_of
from tests.ge.builder import TWO_BRANCHES, dump, graph, kb, op

X = op("x", kind="Data", size=kb(1))


def live(*ops):
    """In units of 1,024 bytes."""
    return [amount / 1024 for amount in estimate(graph(*ops), range(len(ops))).live_bytes]


def node(name, *inputs, size=1, **fields):
    return op(name, *inputs, size=kb(size), **fields)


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
    subject = op("a", sizes=[kb(1), -1])
    assert (graph(subject).output_bytes, live(subject)) == ([kb(1) - 1], [1])


@pytest.mark.parametrize(("size", "block"), [(1, 512), (480, 512), (481, 1024), (0, 0)])
def test_a_block_is_rounded_as_ge_rounds_it(size, block):
    assert live(op("a", size=size)) == [block / 1024]


def test_a_layout_that_the_sorts_weigh_as_nothing_still_takes_memory():
    assert live(Op("a", "Op", outputs=(Tensor("INT8", (kb(2),), "NC"),))) == [2]


def test_a_tensor_lives_until_its_last_data_consumer():
    assert live(node("a", size=8), node("b", "a"), node("c", "a"), node("d", "^a")) == [8, 9, 9, 1]


def test_a_tensor_that_feeds_a_loop_lives_to_the_end():
    assert live(node("merge", "next"), node("next", size=8), node("b")) == [1, 8, 9]


def test_weights_inputs_and_outputs_are_counted_apart():
    subject = graph(*TWO_BRANCHES)
    memory = ge.sort(subject, "rdfs").memory
    assert [amount // 1024 for amount in memory.live_bytes] == [
        0,
        256,
        260,
        4,
        132,
        164,
        180,
        20,
        0,
    ]
    assert (memory.peak_position, resident_bytes(subject)) == (2, kb(16) + kb(64) + kb(16))
    assert [each.size // 1024 for each in memory.live_at(6)] == [128, 32, 16, 4]


def test_work_on_constants_becomes_a_weight_in_place_of_them():
    ops = (node("w", kind="Const", size=8), node("cast", "w", size=4), node("t", "cast", size=4))
    ops += (X, node("use", "x", "t"))

    assert live(*ops) == [0, 0, 0, 0, 1]
    assert resident_bytes(graph(*ops)) == kb(4) + kb(1)


@pytest.mark.parametrize(("source", "kind"), [("Variable", "Cast"), ("Const", "RandomUniform")])
def test_work_on_a_variable_and_random_work_are_not_folded(source, kind):
    assert live(node("w", kind=source), node("work", "w", kind=kind, size=4)) == [0, 4]


def test_a_compiled_graph_is_not_folded():
    placed = Storage((Slot(offset=0),))
    model = build_model(dump(node("w", kind="Const"), node("cast", "w", storage=placed)))

    assert ge.sort(model.root, "dfs").memory.peak_bytes == 1024


def test_the_shape_of_a_static_tensor_is_a_constant_that_keeps_nothing_alive():
    assert live(node("a", size=8), node("b"), node("shape", "a", kind="Shape")) == [8, 1, 0]


def test_an_alias_adds_nothing_and_keeps_its_source_alive():
    view = node("view", "a", kind="Reshape", size=8)
    assert live(node("a", size=8), view, node("b"), node("c", "view")) == [8, 8, 9, 9]


def test_a_tensor_whose_alias_is_an_output_is_an_output():
    view = node("view", "a", kind="Squeeze", size=8)
    assert live(node("a", size=8), view, node("out", "view", kind="NetOutput")) == [0, 0, 0]


def test_a_concatenation_without_copying_lives_from_its_first_producer():
    joined = node("joined", "a", "b", size=4, storage=Storage(joins_inputs=True))
    assert live(X, node("a", size=2), node("b", size=2), joined, node("c")) == [0, 4, 4, 4, 1]


def test_work_in_place_needs_to_be_the_last_reader():
    relu = node("relu", "a", size=8, storage=Storage((Slot(may_overwrite=0),)))
    assert live(node("a", size=8), node("other", "a"), relu) == [8, 9, 8]
    assert live(node("a", size=8), relu, node("other", "a")) == [8, 16, 9]


def test_a_workspace_counts_at_its_node_unless_it_is_on_chip_or_only_cleared():
    storage = Storage(workspaces=(Slot(reserved=4096), Slot(reserved=99, is_elsewhere=True)))
    assert live(node("a", storage=storage), node("b", kind="MemSet", storage=storage)) == [5, 1]


def test_a_block_that_may_not_be_reused_is_live_throughout():
    kept = node("kept", size=8, storage=Storage(forbids_reuse=True))
    assert live(node("a"), kept, node("b")) == [9, 8, 9]


def test_branches_for_different_batch_sizes_overlay_one_another():
    one, two = Storage(batch="1"), Storage(batch="2")
    ops = (node("a", size=4, storage=one), node("b", size=8, storage=two), node("c", "a", "b"))
    assert live(*ops) == [4, 8, 9]


def test_the_higher_branch_adds_to_what_is_live_at_its_caller():
    def body(size):
        inner = node("inner", "in", size=size)
        return [node("in", kind="Data", size=8), inner, node("end", "inner")]

    caller = node("if", "a", subgraphs=("small", "large"))
    model = build_model(dump(node("a", size=8), caller, small=body(2), large=body(16)))

    assert ge.sort(model.root, "dfs").memory.live_bytes == [8 * 1024, (8 + 1 + 17) * 1024]
    assert ge.advise(model).resident_bytes == 0


def test_subgraphs_may_nest_deeper_than_python_recurses():
    bodies = {f"g{n}": [node("call", subgraphs=(f"g{n + 1}",))] for n in range(1500)}
    model = build_model(dump(node("call", subgraphs=("g0",)), **bodies, g1500=[]))

    assert ge.sort(model.root, "dfs").memory.peak_bytes == 1501 * 1024


def test_an_empty_graph_has_no_peak():
    memory = ge.sort(graph(), "rdfs").memory
    assert (memory.peak_bytes, memory.peak_position) == (0, None)
