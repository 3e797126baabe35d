"""An edit of the regions gives the model that its author would build."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import astuple

from skviz.errors import UsageError
from skviz.samples import sample_path
from skviz.superkernel import Model, load, replay
from skviz.superkernel.builder import EventHandle
from skviz.superkernel.model.nodes import launch_order
from skviz.superkernel.reports.split_json import split_json
from skviz.superkernel.sharing.anonymise import anonymise
from tests.superkernel.graphs import one_stream, random_model

FACTS = ("name", "kernel_type", "blocks", "schedule_mode", "has_entry")


def tasks_of(seed):
    model = random_model(seed)
    return model, [node for node in model.nodes if not node.marker]


def built(source, tasks, name=False, first=None, last=None):
    """The same tasks from scratch, with one region from `first` to `last`."""
    model = Model()
    model.options = source.options
    streams = [model.stream() for _ in source.streams]
    ids = []
    for place, task in enumerate(tasks):
        stream = streams[task.stream]
        if place == first:
            stream.begin(name)
        if task.is_event:
            event = EventHandle(task.event, task.external, task.value_task)
            ids.append(getattr(stream, task.type.value.lower())(event))
        else:
            ids.append(stream._add(task.type, **{fact: getattr(task, fact) for fact in FACTS}))
        if place == last:
            stream.end(name)
    return model, ids


def result(run):
    """With the ids of a rerun, since an edit keeps the old ones."""
    ids = [launch_order(node) for node in run.graph.nodes]
    posts = {scope: scope.post and astuple(scope.post)[:3] for scope in run.scopes}
    return [
        ([ids[node] for node in scope.nodes], scope.break_info[:2], posts[scope])
        for scope in run.scopes
    ]


@given(seed=st.integers(0, 10**6), name=st.sampled_from(["r", None]))
def test_an_added_region_is_one_that_was_always_there(seed, name):
    source, tasks = tasks_of(seed)
    first, last = sorted(random.Random(seed).choices(range(len(tasks) or 1), k=2))
    edit = f"region:{first}-{last}=r" if name else f"exclude:{first}-{last}"

    if tasks:
        edited = replay(built(source, tasks)[0], edit=edit)
        assert result(edited) == result(replay(built(source, tasks, name, first, last)[0]))


@given(seed=st.integers(0, 10**6), is_end=st.booleans())
def test_a_moved_call_is_one_that_was_always_there(seed, is_end):
    source, tasks = tasks_of(seed)
    rng = random.Random(seed)
    first, last = sorted(rng.choices(range(len(tasks) or 1), k=2))
    if not tasks:
        return
    model, ids = built(source, tasks, "r", first, last)
    moved = rng.randint(first, len(tasks) - 1) if is_end else rng.randint(0, last)
    ends = (first, moved) if is_end else (moved, last)

    edited = replay(model, edit=f"move-{'end' if is_end else 'begin'}:r={ids[moved]}")

    assert result(edited) == result(replay(built(source, tasks, "r", *ends)[0]))


def outside_and_inside():
    model, stream = one_stream()
    stream.kernel("Embed", vector=1)
    with stream.region("layer"):
        stream.kernel("Add", vector=1)
        with stream.region(None):
            stream.kernel("Secret", vector=1)
    stream.kernel("Head", vector=1)
    return model


def test_widening_takes_in_the_kernels_on_both_sides_but_not_the_excluded_one():
    run = replay(outside_and_inside(), edit="widen:layer")

    assert [
        run.graph.nodes[index].name for index in run.graph.real_kernels(run.regions.reasons)
    ] == ["Secret"]


@pytest.mark.parametrize(
    ("edit", "message"),
    [("move-end:layer=0", "end before it begins"), ("move-begin:layer=1", "other than a marker")],
)
def test_a_move_that_makes_no_sense_is_refused(edit, message):
    with pytest.raises(UsageError, match=message):
        replay(outside_and_inside(), edit=edit)


def test_the_new_targets_are_anonymised_and_still_apply():
    edits = ("remove:unnamed@Secret", "blocks:Secret@1=2", "region:Head=tail", "move-begin:layer=0")
    dump = outside_and_inside().dump()

    ((hidden, settings),) = anonymise([(dump, {"edit": edits})])

    assert not any(name in str(settings) for name in ("Secret", "Head", "tail", "layer"))
    assert result(replay(hidden, **settings)) == result(replay(dump, edit=edits))


def test_a_model_that_starts_from_a_dump_replays_as_it_does_and_can_grow():
    dump = load(sample_path("small"))
    model = Model.from_dump(dump)
    assert split_json(replay(model)) == split_json(replay(dump))

    with model.streams[0].region("tail"):
        model.streams[0].kernel(vector=1), model.streams[0].kernel(vector=1)

    assert replay(model).launches[:2] == (22, 12)
