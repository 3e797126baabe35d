import pytest

from skviz.errors import UsageError
from skviz.superkernel import Model, Reason, replay
from tests.superkernel.graphs import nodes_of, one_stream, signal

HASH = "0123456789abcdef" * 2


def layers():
    model, stream = one_stream()
    for layer in range(3):
        with stream.region(f"layer_{layer}"):
            stream.kernel(f"Add_{HASH}_{layer}", vector=8)
            stream.kernel("Cast", vector=8)
    return model


@pytest.mark.parametrize("target", ["Add", "A*", "3,11,19", "0-3,5-11,13-19", f"Add_{HASH}_*"])
def test_a_target_is_ids_a_short_name_or_a_pattern(target):
    run = replay(layers(), edit=f"unfusible:{target}")

    assert [node for node, each in enumerate(run.standings) if not each.fusible] == [3, 11, 19]


def test_edits_apply_in_turn_mark_the_run_and_leave_the_dump_alone():
    dump = layers().dump()

    edited = replay(dump, edit=["unfusible:Add", "fusible:Add"])

    assert nodes_of(edited) == nodes_of(replay(dump))
    assert (edited.is_what_if, replay(dump).is_what_if) == (True, False)
    assert dump == layers().dump()


def test_regions_of_one_name_merge():
    assert replay(layers(), edit="rename:layer_*=decode").launches.after == 1


def test_a_nested_region_can_inherit_the_name_of_each_parent():
    model, stream = one_stream()
    for layer in ("first", "second"):
        with stream.region(layer):
            stream.kernel(vector=1)
            with stream.region("expert"):
                stream.kernel(vector=1)

    run = replay(model, edit="inherit:expert")

    assert [run.names_of(scope) for scope in run.scopes] == [["first"], ["second"]]


def test_removing_a_region_by_one_marker_takes_all_six():
    run = replay(layers(), edit="remove:8")

    assert [node.id for node in run.graph.nodes if 8 <= node.id < 16] == [11, 12]
    assert run.standings[run.graph.index_of[11]].reason is Reason.NOT_IN_SCOPE


def test_an_excluded_range_is_unfusible():
    run = replay(layers(), edit="exclude:9-12")

    assert {run.standings[run.graph.index_of[node]].reason for node in (11, 12)} == {
        Reason.IN_UNFUSIBLE_SCOPE
    }


def test_blocks_and_schedule_mode_decide_a_cut():
    edits = ["schedule-mode:Cast=on", "blocks:Cast=4"]

    assert [len(replay(layers(), edit=edits[:count]).scopes) for count in (1, 2)] == [3, 6]


def test_making_one_end_internal_makes_the_whole_event_so():
    model = Model()
    (wait,) = signal(model, model.stream(), model.stream(), external=True)

    assert not any(node.external for node in replay(model, edit=f"internal:{wait}").graph.nodes)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ("fusible:Nope", "Nope names no kernel"),
        ("fusible:0", "0 names no kernel"),
        ("remove:unnamed", "unnamed names no region"),
        ("blocks:Add", "blocks:TARGET=VALUE"),
        ("blocks:Add=0", "at least one block"),
        ("blocks:Add=many", "not a whole number"),
        ("schedule-mode:Add=1", "neither on nor off"),
        ("paint:Add", "one of fusible, unfusible"),
    ],
)
def test_an_edit_that_makes_no_sense_is_refused(edit, message):
    with pytest.raises(UsageError, match=f"--edit {edit}: .*{message}"):
        replay(layers(), edit=edit)
