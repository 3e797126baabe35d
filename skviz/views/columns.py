"""A scene as the player receives it. `assets/js/state/columns.js` reads this.

Each long list travels as columns, and each column as blocks of JSON text. The player parses a block
when it first needs a value from it, so a long run's sentences cost nothing until they are shown.
"""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from skviz.views.scene import Band, Box, Edge, Mark, Row, Scene, Step

BLOCK_ROWS = 1024
_LISTS: dict[str, type[Struct]] = {
    "boxes": Box,
    "edges": Edge,
    "steps": Step,
    "marks": Mark,
    "edge_marks": Mark,
    "bands": Band,
}
_encode = msgspec.json.Encoder(enc_hook=str).encode


class Table(Struct, frozen=True):
    count: int
    columns: dict[str, Sequence[str | None]]
    """By field. None stands for the same block of the table that the player holds."""
    block_rows: int = BLOCK_ROWS


def in_columns(scene: Scene) -> dict[str, Any]:
    data = asdict(scene)
    for name, kind in _LISTS.items():
        data[name] = _table(data[name], kind)
    data["boards"] = [asdict(board) | {"rows": _table(board.rows, Row)} for board in scene.boards]
    return data


def _table(rows: Sequence[Struct], kind: type[Struct]) -> Table:
    columns: dict[str, list[str | None]] = {name: [] for name in kind.__struct_fields__}
    for start in range(0, len(rows), BLOCK_ROWS):
        block = rows[start : start + BLOCK_ROWS]
        for name, column in columns.items():
            column.append(_encode(list(map(attrgetter(name), block))).decode())
    return Table(len(rows), dict(columns))
