"""What the player is told about two runs on one canvas."""

from itertools import pairwise

import pytest

from skviz.discovery import find_entry
from skviz.samples import sample_path
from skviz.views.base import view_named
from skviz.views.opened import Opened
from skviz.views.scene import NO_NODE, Box
from skviz.views.sides.both import both_sides
from skviz.views.sides.pairing import Order, moved_nodes
from tests.superkernel.graphs import one_stream

NO_BYPASS = {"task_breaker_bypass": False, "heap": "id"}


def sample(name, settings):
    entry = find_entry(sample_path(name))
    return Opened.of(entry, entry.read(), settings)


def sides_of(a, b):
    return both_sides("AB", a.ending(), b.ending(), a.beside(b))


def kernels(*names):
    model, stream = one_stream()
    for name in names:
        stream.kernel(name, vector=8, has_entry=name != "Lone")
    view = view_named("superkernel")
    return view.run(view.prepare(model.dump()), {})


def test_new_nodes_are_one_difference_and_the_rest_stand_above_their_twins():
    a, b = kernels("Add", "Mul", "Cast"), kernels("Add", "Lone", "Relu", "Mul", "Cast")
    sides = sides_of(a, b)

    names = [[box.name.split()[-1] for box in run.scene().boxes] for run in (a, b)]
    assert [names[1][twin] for twin in sides.twins] == names[0]
    assert [sides.columns[1].boxes[twin] for twin in sides.twins] == sides.columns[0].boxes
    grouped, lone = sides.differences
    assert grouped.bands == (["scope:0"], ["scope:0", "scope:1"])
    assert "split in B" in grouped.text
    assert [names[1][node] for node in lone.nodes[1]] == ["Lone", "Relu"]
    assert lone.text.endswith("Lone and 1 more.")


@pytest.mark.parametrize("settings", [NO_BYPASS, {"heap": "id"}, {"per_op": True}])
def test_aligning_lets_no_boxes_and_no_scopes_overlap(settings):
    runs = sample("decoder", settings).run, sample("decoder", {}).run
    for run, columns in zip(runs, sides_of(*runs).columns, strict=True):
        scene = run.ending()
        spans = [
            (x - box.width / 2, x + box.width / 2)
            for box, x in zip(scene.boxes, columns.boxes, strict=True)
        ]
        rows = [
            [span for span, box in zip(spans, scene.boxes, strict=True) if box.y == lane.y]
            for lane in scene.lanes
        ]
        scopes = [
            [spans[node] for node in scene.members[band.low : band.high]]
            for band in scene.bands
            if band.selection
        ]
        rows.append([(min(each)[0], max(right for _, right in each)) for each in scopes])
        for row in rows:
            assert all(one[1] <= other[0] for one, other in pairwise(sorted(row)))


@pytest.mark.parametrize("name", ["decoder", "branchy", "softmax", "attention"])
def test_a_run_beside_itself_has_no_difference_and_nothing_moves(name):
    run = sample(name, {}).run
    sides = sides_of(run, sample(name, {}).run)

    assert (sides.differences, sides.parting) == ([], None)
    assert sides.twins == list(range(len(sides.twins)))
    assert sides.columns[0].boxes == [box.x for box in run.scene().boxes]


@pytest.mark.parametrize(
    ("name", "settings"), [("branchy", {"mode": "bfs"}), ("softmax", {"order": "sort-tile"})]
)
def test_two_orders_part_at_the_first_step_about_another_node(name, settings):
    a, b = sample(name, settings).run, sample(name, {}).run
    sides = sides_of(a, b)

    step, other = sides.parting
    ours, theirs = ([each.node for each in run.scene().steps] for run in (a, b))
    assert ours[:step] == theirs[:other]
    assert ours[step] != theirs[other]
    assert NO_NODE not in sides.twins
    assert {difference.kind for difference in sides.differences} == {"moved"}


def test_the_tasks_of_two_tilings_are_twins_only_under_one_id():
    a, b = sample("attention", {}).run, sample("attention-small-tiles", {}).run
    sides = sides_of(a, b)

    ours, theirs = a.scene().boxes, b.scene().boxes
    pairs = [(ours[node], theirs[twin]) for node, twin in enumerate(sides.twins) if twin != NO_NODE]
    assert 0 < len(pairs) < len(ours)
    assert all(box.label == twin.label for box, twin in pairs)
    assert {"lone", "changed"} <= {difference.kind for difference in sides.differences}


def test_the_views_compare_as_the_engine_does():
    a, b = sample("decoder", NO_BYPASS), sample("decoder", {})
    assert a.run.compared_with(b.run) == a.entry.engine.compare(a.dump, NO_BYPASS, b.dump, {})


def test_only_the_nodes_that_left_the_common_order_have_moved():
    boxes = [Box(name, name, 0, 0, 1, 1) for name in "abcdefg"]
    turns = [
        {"abcdefg".index(n): at for at, n in enumerate(each)} for each in ("abcdefg", "cdefabg")
    ]
    twins = {node: node for node in range(len(boxes))}

    (moved,) = moved_nodes(boxes, twins, Order(*turns, "{0}: {1}, {2}"))
    assert (moved.text, moved.nodes) == ("a and 1 more: 0, 4", ([0, 1], [0, 1]))


@pytest.mark.parametrize(
    ("name", "settings", "recorded"),
    [
        ("decoder", {}, None),
        ("decoder", NO_BYPASS, {}),
        ("branchy", {"mode": "bfs", "graph": "branchy"}, {"graph": "branchy"}),
        ("attention", {"order": "sort-tile"}, {"view": "leaf"}),
    ],
)
def test_the_recorded_run_shows_the_same_part_of_the_dump(name, settings, recorded):
    assert sample(name, settings).recorded_settings == recorded
