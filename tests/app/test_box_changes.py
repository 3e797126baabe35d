from hypothesis import given
from msgspec.structs import replace

from skviz.app.box_changes import SentBoxes
from skviz.views.superkernel import VIEW
from tests.superkernel.graphs import models


@given(models)
def test_the_changes_give_the_boxes_of_a_replay_from_nothing(model):
    dump, sent = model.dump(), SentBoxes()
    shared = VIEW.prepare(dump)
    held = sent.shortened(VIEW.run(shared, {}).scene(), "")
    kernels = [node.id for node in dump.nodes if node.is_real_kernel]
    settings = {"heap": "custom", "edit": tuple(f"blocks:{key}=2" for key in kernels[:1])}

    scene = sent.shortened(VIEW.run(shared, settings).scene(), held.token)

    boxes = scene.boxes
    if scene.changes:
        boxes = [replace(box, x=x) for box, x in zip(held.boxes, scene.changes.xs, strict=True)]
        for index, box in scene.changes.others:
            boxes[index] = box
    assert boxes == VIEW.run(VIEW.prepare(dump), settings).scene().boxes


def test_only_a_scene_that_is_remembered_is_built_on(library):
    scene, sent = library.open(library.parse("dump=sample-small")).run.scene(), SentBoxes()
    token = sent.shortened(scene, "").token

    assert sent.shortened(scene, token).boxes == ()
    assert sent.shortened(scene, "of an earlier server").boxes == scene.boxes
