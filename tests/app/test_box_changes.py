from hypothesis import given
from hypothesis import strategies as st

from skviz.app.box_changes import SentBoxes
from skviz.views.columns import in_columns
from skviz.views.superkernel import VIEW
from tests.superkernel.graphs import models


def boxes_in_the_browser(sent, held):
    return {
        field: [block or held.columns[field][number] for number, block in enumerate(blocks)]
        for field, blocks in sent.columns.items()
    }


@given(models, st.sampled_from(["blocks:{}=2", "exclude:{}", "region:{}=r"]))
def test_the_changes_give_the_boxes_of_a_replay_from_nothing(model, edit):
    dump, sent = model.dump(), SentBoxes()
    shared = VIEW.prepare(dump)
    held = sent.shortened(in_columns(VIEW.run(shared, {}).scene()), "")
    kernels = [node.id for node in dump.nodes if node.is_real_kernel]
    settings = {"heap": "custom", "edit": tuple(map(edit.format, kernels[:1]))}

    scene = sent.shortened(in_columns(VIEW.run(shared, settings).scene()), held["token"])

    from_nothing = in_columns(VIEW.run(VIEW.prepare(dump), settings).scene())
    assert boxes_in_the_browser(scene["boxes"], held["boxes"]) == from_nothing["boxes"].columns


def test_only_a_scene_that_is_remembered_is_built_on(library):
    scene = in_columns(library.open(library.parse("dump=sample-small")).run.scene())
    sent = SentBoxes()
    token = sent.shortened(scene, "")["token"]

    assert sent.shortened(scene, token)["boxes"].columns["name"] == [None]
    assert sent.shortened(scene, "of an earlier server")["boxes"] == scene["boxes"]
