"""A what-if sends only how its boxes differ from those that the browser already has."""

import secrets
from collections.abc import Sequence

from msgspec.structs import replace

from skviz.app.cache import Cache
from skviz.views.scene import Box, BoxChanges, Scene

REMEMBERED_SCENES = 6


class SentBoxes:
    def __init__(self) -> None:
        self._sent: Cache[Sequence[Box]] = Cache(REMEMBERED_SCENES)

    def shortened(self, scene: Scene, held: str) -> Scene:
        """`held` is the `token` of the browser's scene. If it is forgotten, all boxes go."""
        before = self._sent.peek(held)
        changes = box_changes(before, scene.boxes) if before else None
        token = secrets.token_hex(8)
        self._sent.get(token, lambda: scene.boxes)
        return replace(scene, token=token, changes=changes, boxes=() if changes else scene.boxes)


def box_changes(before: Sequence[Box], after: Sequence[Box]) -> BoxChanges | None:
    """None if that would save little. A change early in a model moves nearly every box along x."""
    if len(before) != len(after):
        return None
    pairs = enumerate(zip(before, after, strict=True))
    others = [(index, new) for index, (old, new) in pairs if replace(old, x=new.x) != new]
    return BoxChanges([box.x for box in after], others) if 2 * len(others) < len(after) else None
