"""A what-if sends only the blocks of boxes that differ from those that the browser already has."""

import secrets
from collections.abc import Sequence
from typing import Any

from skviz.app.cache import Cache
from skviz.views.columns import Table

REMEMBERED_SCENES = 6


class SentBoxes:
    def __init__(self) -> None:
        self._sent: Cache[Table] = Cache(REMEMBERED_SCENES)

    def shortened(self, scene: dict[str, Any], held: str) -> dict[str, Any]:
        """`held` is the `token` of the browser's scene. If it is forgotten, all boxes go."""
        boxes: Table = scene["boxes"]
        before = self._sent.peek(held)
        token = secrets.token_hex(8)
        self._sent.get(token, lambda: boxes)
        if before is None:
            return scene | {"token": token}
        columns = {name: _changed(new, before.columns[name]) for name, new in boxes.columns.items()}
        return scene | {"token": token, "boxes": Table(boxes.count, columns)}


def _changed(new: Sequence[bytes | None], old: Sequence[bytes | None]) -> list[bytes | None]:
    shared = [None if one == other else one for one, other in zip(new, old, strict=False)]
    return [*shared, *new[len(shared) :]]
