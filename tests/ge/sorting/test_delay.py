from skviz.ge.sorting.delay import delay
from tests.ge.builder import graph, op

WEIGHT = op("w", kind="Const")
CAST = op("cast", "w")


def delayed(*ops):
    """The order that the pass makes of the file order, and the rules that it records."""
    subject = graph(*ops)
    order, decisions = delay(subject, range(len(ops)))
    return " ".join(subject.names(order)), [step.rule for step in decisions]


def test_work_on_a_weight_moves_to_just_before_its_consumer():
    order, rules = delayed(WEIGHT, CAST, op("other"), op("use", "cast", "other"))
    assert (order, rules) == ("w other cast use", ["MOVED", "NOT_ONE_SLOT"])


def test_a_node_that_also_reads_a_computed_tensor_stays():
    ops = [WEIGHT, op("a"), op("mix", "w", "a"), op("other"), op("use", "mix")]
    assert delayed(*ops) == ("w a mix other use", [])


def test_a_chain_travels_on_through_a_host_with_one_input_slot():
    order, _ = delayed(WEIGHT, CAST, op("a"), op("turn", "cast"), op("b"), op("use", "turn", "b"))
    assert order == "w a b cast turn use"


def test_a_chain_stops_where_the_next_consumer_is_adjacent():
    order, rules = delayed(WEIGHT, CAST, op("a"), op("turn", "cast"), op("use", "turn"))
    assert (order, rules) == ("w a cast turn use", ["MOVED", "NO_GAP"])


def test_a_guest_with_two_outgoing_edges_pins_its_host():
    ops = [WEIGHT, CAST, op("a"), op("turn", "cast"), op("b"), op("use", "turn", "^cast")]
    assert delayed(*ops) == ("w a cast turn b use", ["MOVED", "PINNED"])


def test_a_later_guest_goes_ahead_of_an_earlier_one():
    order, _ = delayed(WEIGHT, CAST, op("second", "w"), op("a"), op("use", "cast", "second"))
    assert order == "w a second cast use"


def test_a_successor_at_position_zero_hides_the_successors_listed_before_it():
    def with_rank(rank):
        first = op("first", "cast", ranks=(rank,))
        return delayed(first, WEIGHT, CAST, op("a"), op("use", "cast", ranks=(1,)))[0]

    assert with_rank(0) == "first w a cast use"
    assert with_rank(2) == "first w cast a use"
