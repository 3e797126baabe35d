"""A scene as the player receives it. `assets/js/state/columns.js` reads this.

It is lines of JSON. The first is the scene, in which each long list is a table of columns, and each
column names the later lines that hold its blocks. The player parses a block when it first needs a
value from it, so a long run's sentences cost nothing until they are shown.
"""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from skviz.views.page import to_json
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


class Table:
    def __init__(self, count: int, columns: dict[str, list[bytes | None]]) -> None:
        self.count = count
        self.columns = columns
        """By field, its blocks. None stands for that block of the table that the player holds."""


def in_columns(scene: Scene) -> dict[str, Any]:
    data = asdict(scene)
    for name, kind in _LISTS.items():
        data[name] = _table(data[name], kind)
    data["boards"] = [asdict(board) | {"rows": _table(board.rows, Row)} for board in scene.boards]
    return data


def as_lines(data: dict[str, Any]) -> bytes:
    """`data` is from `in_columns`."""
    lines = [b""]

    def line_of(block: bytes | None) -> int | None:
        if block is None:
            return None
        lines.append(block)
        return len(lines) - 1

    def described(value: object) -> object:
        if not isinstance(value, Table):
            return str(value)  # markup
        columns = {name: list(map(line_of, blocks)) for name, blocks in value.columns.items()}
        return {"count": value.count, "columns": columns, "block_rows": BLOCK_ROWS}

    lines[0] = msgspec.json.encode(data, enc_hook=described)
    return b"\n".join(lines)


def _table(rows: Sequence[Struct], kind: type[Struct]) -> Table:
    columns: dict[str, list[bytes | None]] = {name: [] for name in kind.__struct_fields__}
    for start in range(0, len(rows), BLOCK_ROWS):
        block = rows[start : start + BLOCK_ROWS]
        for name, column in columns.items():
            column.append(to_json(list(map(attrgetter(name), block))))
    return Table(len(rows), columns)
