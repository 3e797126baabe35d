import pytest

from skviz.pypto import Fault, Pipe, to_networkx
from tests.pypto.builder import DDR, L0C, Leaf, add_of_exp, magics, unknown_opcode


def test_synchronisation_and_allocation_ops_are_dropped():
    leaf = Leaf()
    for opcode in ("NOP", "SYNC_SRC", "BAR.V", "PHASE1", "UB_ALLOC"):
        leaf.op(opcode)
    leaf.load()
    assert [op.opcode for op in leaf.schedule().graph.ops] == ["COPY_IN"]


def test_tiles_are_in_order_of_first_mention_inputs_first():
    leaf = Leaf()
    result, source = leaf.tile(), leaf.tile(DDR)
    leaf.op("COPY_IN", [source], [result])
    assert magics(leaf.schedule().graph.tiles) == [source, result]


def test_a_tile_that_nothing_reads_is_an_outcast():
    leaf = Leaf()
    leaf.load()
    assert [tile.outcast for tile in leaf.schedule().graph.tiles] == [False, True]


def test_weights_count_paths_and_wrap_at_32_bits():
    leaf = Leaf()
    tile = leaf.load()
    for _ in range(29):
        tile = leaf.apply("ADD", tile, tile)
    counts = [tile.dom_count for tile in leaf.schedule().graph.tiles]
    assert counts[:4] == [1, 3, 8, 18]
    assert counts[-1] == 5 * 2**29 - 2 - 2**32


def test_a_product_puts_the_leaf_on_a_cube_core():
    leaf = add_of_exp()
    assert leaf.schedule().graph.core == "AIV"
    leaf.apply("A_MUL_B", 2, 4, memory=L0C)
    graph = leaf.schedule().graph
    assert (graph.core, graph.tiles[-1].pipe) == ("AIC", Pipe.CUBE_BMU_L0C)


def test_an_unknown_opcode_is_a_fault_that_names_it():
    assert unknown_opcode().schedule() == Fault("unknown_opcode", ("ERF",))


@pytest.mark.parametrize(
    ("code", "add"),
    [
        ("unknown_datatype", lambda leaf: leaf.apply("EXP", 2, datatype=99)),
        ("repeated_op", lambda leaf: leaf.op("EXP", [2], [4], opmagic=10001)),
        ("no_operands", lambda leaf: leaf.op("EXP")),
        ("empty_shape", lambda leaf: leaf.apply("VEC_DUP", shape=())),
        ("operand_too_large", lambda leaf: leaf.load(shape=(2**16, 2**15))),
    ],
)
def test_what_would_crash_the_cost_model_is_a_fault(code, add):
    leaf = add_of_exp()
    add(leaf)
    assert leaf.schedule().code == code


def test_an_operand_that_is_not_in_the_table_is_a_fault():
    leaf = Leaf()
    leaf.apply("EXP", 77)
    assert leaf.schedule() == Fault("missing_operand", ("77",))


def test_the_graph_converts_to_networkx():
    flow = to_networkx(add_of_exp().schedule().graph)
    assert set(flow.predecessors(("op", 10004))) == {("tile", 2), ("tile", 5)}
