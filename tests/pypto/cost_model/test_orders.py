from hypothesis import given
from hypothesis import strategies as st

from skviz.pypto import Estimate, Fault, Pipe
from skviz.pypto.cost_model.library_sort import _heap_sort, library_sort
from tests.pypto.builder import DDR, Leaf, add_of_exp, magics
from tests.pypto.strategies import leaves


def served(estimate):
    return magics(estimate.order.alloc_sequence[Pipe.VECTOR_BMU])


def test_program_order_serves_tiles_by_first_use():
    assert served(add_of_exp().schedule().program_order) == [2, 4, 5, 6]


def test_sort_tile_walks_the_heaviest_input_first():
    assert served(add_of_exp().schedule().sort_tile) == [4, 5, 2, 6]


def test_among_equal_inputs_the_last_is_walked_first():
    leaf = Leaf()
    first, second = leaf.load(), leaf.load()
    leaf.store(leaf.apply("ADD", first, second))
    assert served(leaf.schedule().sort_tile)[:2] == [second, first]


def test_independent_outputs_are_walked_from_the_highest_magic():
    leaf = Leaf()
    first, second = leaf.load(), leaf.load()
    leaf.store(first)
    leaf.store(second)
    assert served(leaf.schedule().sort_tile) == [second, first]


def test_outputs_of_one_op_form_a_group_but_outputs_that_share_an_input_do_not():
    leaf = Leaf()
    shared, maximum, scratch = leaf.load(), leaf.tile(), leaf.tile()
    leaf.op("ROWMAX_SINGLE", [shared], [maximum, scratch])
    stored = leaf.store(shared)

    keys = {root.node.magic: root.key for root in leaf.schedule().sort_tile.order.roots}

    assert keys[maximum] == keys[scratch] != keys[stored]


def test_a_bare_cycle_has_no_roots():
    leaf = Leaf()
    tile = leaf.tile()
    leaf.op("EXP", [tile], [tile])
    assert leaf.schedule().sort_tile == Fault("no_roots", ())


def test_tiles_that_only_calls_use_leave_sort_tile_in_charge():
    leaf = Leaf()
    leaf.op("CALL", [leaf.tile(DDR)], [leaf.tile(DDR)])
    result = leaf.schedule()
    assert isinstance(result.program_order, Fault)
    assert result.preferring("program") is result.sort_tile
    assert leaf.schedule(record="program").sort_tile.trace


def test_recording_one_order_leaves_the_other_without_a_trace():
    one, both = (add_of_exp().schedule(record=record) for record in ("sort-tile", True))

    assert one.program_order.trace is None
    assert len(one.sort_tile.trace.steps) == len(both.sort_tile.trace.steps)
    assert both.program_order.trace


def test_an_emission_records_the_stack_and_the_fork_that_led_to_it():
    result = add_of_exp().schedule(record=True)
    nodes, trace = result.graph.nodes, result.sort_tile.trace
    fork, taken, rivals = trace.steps[0].facts
    stack = trace.state_at(0)["stack"]

    assert magics(nodes[node] for node in (fork, taken, *rivals)) == [10004, 5, 2]
    bottom_up = [nodes[stack[depth].node].magic for depth in range(len(stack))]
    assert bottom_up == [7, 10005, 6, 10004, 2, 5, 10003, 4, 10002, 3]


@given(leaves())
def test_without_cycles_sort_tile_emits_every_node_after_its_predecessors(leaf):
    result = leaf.schedule()
    if isinstance(result.sort_tile, Fault):
        assert result.sort_tile.code == "endless_merge"
        return
    place = {node: index for index, node in enumerate(result.sort_tile.order.sequence)}
    for node in result.graph.nodes:
        assert all(place[other] < place[node] for other in result.graph.predecessors(node))


@given(leaves(cyclic=True))
def test_recording_changes_no_decision(leaf):
    for order in ("program", "sort-tile"):
        plain, recorded = (leaf.schedule(record=flag).under(order) for flag in (False, True))
        if isinstance(plain, Estimate):
            emitted = [step.node for step in recorded.trace.steps[: len(plain.order.sequence)]]
            assert emitted == [node.id for node in plain.order.sequence]
            assert plain.timeline.total_cycles == recorded.timeline.total_cycles


def test_the_library_sort_is_stable_up_to_sixteen_items_only():
    assert library_sort(range(16), key=lambda item: 0) == list(range(16))
    assert library_sort(range(17), key=lambda item: 0) != list(range(17))


@given(st.lists(st.integers(0, 9), max_size=120))
def test_the_library_sort_and_its_fallback_sort(keys):
    assert library_sort(keys, key=int) == sorted(keys)
    assert [key for key, _ in _heap_sort([(key, None) for key in keys])] == sorted(keys)
