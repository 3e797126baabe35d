"""Two runs side by side."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from skviz.samples import sample_path
from skviz.superkernel import Model, load, replay
from skviz.superkernel.comparison import alignment
from skviz.superkernel.comparison.difference import fingerprint
from skviz.superkernel.comparison.report import compare
from tests.superkernel.graphs import models, one_stream, reset_events, signal

SMALL = load(sample_path("small"))


def chain(*names, **options):
    model, stream = one_stream(**options)
    for name in names:
        stream.kernel(name, vector=8)
    return model.dump()


def layers(numbers):
    model = Model()
    main, side = model.stream(), model.stream()
    for number in numbers:
        with main.region(f"layer_{number}"):
            main.kernel("MatMul", cube=8)
            signal(model, main, side)
            side.kernel("Cast", vector=8)
            signal(model, side, main)
            main.kernel("Add", vector=8)
    return model.dump()


def between(a, b):
    return compare(a, {}, b, {})


def changes(a, b):
    nodes = between(a, b).data["changed_nodes"]
    return [(node["a"], node["b"], *(each["field"] for each in node["changes"])) for node in nodes]


def with_nodes(dump, change):
    return replace(dump, nodes=tuple(map(change, dump.nodes)))


def test_a_run_does_not_differ_from_itself():
    comparison = between(SMALL, SMALL)

    assert (comparison.differs, comparison.parting) == (False, None)
    assert not any(listing.rows for listing in comparison.listings)


def test_ids_event_numbers_and_build_hashes_are_no_difference():
    def elsewhere(node):
        name = node.name and f"{node.name}_0123456789abcdef_2"
        event = None if node.event is None else 99 - node.event
        return replace(node, id=2 * node.id + 100, name=name, event=event)

    dump = layers(range(3))
    other = replace(with_nodes(dump, elsewhere), model_id="7_1", stream_ids=(5, 9))

    assert not between(dump, other).differs
    assert between(dump, other).data["rebuilt_kernels"] == 9
    assert fingerprint(dump, {}) == fingerprint(other, {})


def test_an_unfusible_kernel_is_blamed_alone_and_splits_its_scope():
    dump = chain("Add", "Add", "Add")

    comparison = compare(dump, {}, dump, {"edit": ("unfusible:1",)})

    (node,) = comparison.data["changed_nodes"]
    assert (node["a"], node["b"]) == (1, 1)
    assert node["changes"] == [{"field": "has_entry", "a": True, "b": False}]
    (scopes,) = comparison.data["changed_scopes"]
    assert (scopes["kind"], [each["nodes"] for each in scopes["b"]]) == ("split", [[0], [2]])
    assert comparison.summary[0] == "Launches: 1 in A, 3 in B (+2)."


def test_the_parting_is_a_step_of_each_trace():
    dump = chain("Add", "Mul", "Sub")

    step_a, step_b = compare(dump, {}, dump, {"edit": ("unfusible:Mul",)}).parting

    in_a = replay(dump).trace.steps[step_a]
    in_b = replay(dump, edit="unfusible:Mul").trace.steps[step_b]
    assert (in_a.rule, in_a.node) == ("LOWEST_ID", 1)
    assert (in_b.rule, in_b.node) == ("SCOPE_END", 1)


def test_where_both_skip_the_parting_names_what_only_one_skips():
    dump = chain("Add", "Mul", "Sub")

    comparison = compare(dump, {"edit": ("unfusible:0-1",)}, dump, {"edit": ("unfusible:0",)})

    assert "A skips #1 Mul (step 1) and B skips no further" in comparison.data["parting"]["text"]


def test_options_that_change_no_decision_differ_but_do_not_part():
    dump = chain("Add", "Mul")

    comparison = compare(dump, {}, dump, {"heap": "custom", "task_breaker_bypass": True})

    fields = [change["field"] for change in comparison.data["changed_options"]]
    assert fields == ["heap", "task_breaker_bypass"]
    assert (comparison.differs, comparison.parting) == (True, None)
    assert comparison.data["changed_nodes"] == comparison.data["changed_scopes"] == []


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ("XABC", [(None, 0, "present")]),
        ("AC", [(1, None, "present")]),
        ("AXC", [(1, 1, "name")]),
        ("BCX", [(0, None, "present"), (None, 2, "present")]),
    ],
)
def test_a_node_that_comes_or_goes_shifts_no_other(after, expected):
    assert changes(chain(*"ABC"), chain(*after)) == expected


def test_a_change_is_found_beside_a_new_node_among_namesakes():
    after = with_nodes(chain(*"XKKK"), lambda node: replace(node, has_entry=node.id != 2))

    assert changes(chain(*"KKK"), after) == [(None, 0, "present"), (1, 2, "has_entry")]


def test_a_layer_in_the_middle_is_new_on_all_its_streams():
    found = changes(layers([0, 1, 3, 4]), layers(range(5)))

    assert found == [(None, node, "present") for node in range(26, 39)]


def test_long_gaps_are_aligned_too(monkeypatch):
    monkeypatch.setattr(alignment, "SMALL_GAP", 0)
    wider = with_nodes(chain(*"AXBC"), lambda node: replace(node, blocks=16))

    assert [pair[:2] for pair in changes(chain(*"ABC"), wider)] == [
        (0, 0),
        (None, 1),
        (1, 2),
        (2, 3),
    ]


def test_a_new_stream_shifts_no_other():
    def build(*names):
        model = Model()
        for name in names:
            model.stream().kernel(name, vector=8)
        return model.dump()

    assert changes(build("A", "B"), build("X", "A", "B")) == [(None, 0, "present")]
    (option,) = between(build("A", "B"), build("B", "A")).data["changed_options"]
    assert option["field"] == "stream_order"


def test_a_kernel_that_is_launched_earlier_is_blamed_alone():
    def build(order):
        model = Model()
        main, side = model.stream(), model.stream()
        for name in order:
            (side if name == "S" else main).kernel(name, vector=8)
        return model.dump()

    assert changes(build("ABCS"), build("SABC")) == [(3, 0, "launch_order")]


def test_a_wait_for_another_notify_is_a_change():
    def build(awaited):
        model = Model()
        main, side = model.stream(), model.stream()
        events = [model.event(), model.event()]
        for event in events:
            main.kernel("Add", vector=8)
            main.notify(event)
        side.wait(events[awaited])
        side.kernel("Mul", vector=8)
        return reset_events(model).dump()

    (node,) = between(build(0), build(1)).data["changed_nodes"]

    assert node["text"] == "its notify is #1 in A, but #3 in B"


def test_a_change_in_every_layer_is_one_row():
    dump = layers(range(6))

    _, nodes, _ = compare(dump, {}, dump, {"edit": ("blocks:Cast=4",)}).listings

    assert [row[:3] for row in nodes.rows] == [("Cast", "8 → 4 blocks", "#6, #19, #32, #45 +2")]
    assert nodes.selections == ["node:6"]


def test_the_markers_of_a_removed_region_are_one_row_that_names_it():
    dump = layers(range(2))

    _, nodes, _ = compare(dump, {}, dump, {"edit": ("remove:layer_1",)}).listings

    assert [row[:2] for row in nodes.rows] == [("marker of the region layer_1", "only in A")]


def test_on_a_mismatch_the_record_is_counted():
    tampered = with_nodes(SMALL, lambda node: replace(node, has_entry=True))

    comparison = between(SMALL, tampered)

    assert comparison.data["a"]["launches"] == comparison.data["b"]["launches"]
    assert comparison.data["b"]["verdict"] == "mismatch"
    assert "B: ≠ Differs from the compiler's log" in comparison.summary[-1]


def test_the_assumptions_of_a_side_are_stated():
    dump = chain("Add")

    summary = between(dump, replace(dump, assumptions=("NO_SCHEDULE_MODE",))).summary

    assert summary[-1].startswith("B: ")
    assert "without sk_node_detail.log" in summary[-1]


@given(models, models)
def test_any_two_models_compare_and_differ_as_their_fingerprints_do(a, b):
    a, b = a.dump(), b.dump()

    assert between(a, b).differs == (fingerprint(a, {}) != fingerprint(b, {}))


@given(models, st.integers(0, 99))
def test_one_edited_kernel_is_all_that_is_blamed(model, seed):
    dump = model.dump()
    kernels = [node.id for node in dump.nodes if node.is_real_kernel]
    chosen = random.Random(seed).sample(kernels, min(len(kernels), 1))

    edits = tuple(f"blocks:{node}=3" for node in chosen)
    nodes = compare(dump, {}, dump, {"edit": edits}).data["changed_nodes"]

    assert [(node["a"], node["b"]) for node in nodes] == [(node, node) for node in chosen]
