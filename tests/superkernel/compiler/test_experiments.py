import doctest
from pathlib import Path

import pytest

from skviz import SkvizError
from skviz import superkernel as sk
from skviz.samples import sample_path
from skviz.superkernel.runs.experiments import count_overlaps

MANUAL = Path(__file__).parents[3] / "docs" / "superkernel-layers.md"


def two_streams(**options):
    model = sk.Model(**options)
    cube, vector = model.stream(), model.stream()
    for stream, cores in ((cube, {"cube": 4}), (vector, {"vector": 4})):
        stream.kernel("First", **cores)
        stream.kernel("Second", **cores)
    return model


def order(run):
    return [node for scope in run.scopes for node in run.graph.ids(scope.nodes)]


def test_a_forced_node_wins_whenever_it_is_a_candidate_and_no_sooner():
    assert order(sk.replay(two_streams(), edit="pick:2")) == [2, 0, 1, 3]
    assert order(sk.replay(two_streams(), edit="pick:3")) == [0, 1, 2, 3]


def test_of_two_forced_nodes_that_of_the_latest_edit_wins():
    assert order(sk.replay(two_streams(), edit=["pick:2", "pick:0"]))[0] == 0
    assert order(sk.replay(two_streams(), edit=["pick:0", "pick:2"]))[0] == 2


def test_the_custom_heap_goes_on_from_a_forced_kernel():
    run = sk.replay(two_streams(heap="custom"), edit="pick:2")

    rules = [step.rule for step in run.trace.steps if step.action.value == "pick"]

    assert (order(run), rules[:2]) == ([2, 0, 3, 1], ["FORCED", "CUBE_AFTER_VEC"])


def test_forcing_a_node_that_is_not_there_is_refused():
    with pytest.raises(SkvizError, match="99 names no node"):
        sk.replay(two_streams(), edit="pick:99")


def test_the_custom_heap_makes_neighbours_of_cube_and_vector_work():
    assert [count_overlaps(sk.replay(two_streams(), heap=heap)) for heap in ("id", "custom")] == [
        1,
        3,
    ]


def test_the_commands_say_what_followed(skviz):
    forced = skviz("explain", "--sample", "small", "--edit", "pick:13").out
    compared = skviz("compare", "--sample", "decoder", "--heap", "id", "--json").json

    assert "No scope or cut changed" in forced
    assert (compared["a"]["overlaps"], compared["b"]["overlaps"]) == (8, 0)


def test_a_function_of_the_users_is_a_what_if_that_records_its_keys():
    def latest_first(node, last):
        return -node.id

    run = sk.replay(two_streams(), heap=latest_first)
    first = next(step for step in run.trace.steps if step.action.value == "pick")

    assert (order(run), run.changes) == ([2, 3, 0, 1], {"heap": "latest_first"})
    assert first.facts.keys == [(2, "-2"), (0, "0")]


def documented_heap():
    names = {}
    for example in doctest.DocTestParser().get_examples(MANUAL.read_text(encoding="utf-8")):
        exec(example.source, names)
    return names["custom"]


def test_the_documented_function_gives_the_compilers_own_scopes():
    dump = sk.load(sample_path("decoder"))
    assert (dump.options.heap, sk.verify(dump).verdict) == ("custom", "match")

    run = sk.replay(dump, heap=documented_heap())

    assert [run.graph.ids(scope.nodes) for scope in run.scopes] == [
        list(scope.nodes) for scope in dump.record.split.final
    ]
