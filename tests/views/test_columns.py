import json

import msgspec
import pytest

from skviz.discovery import find_entry
from skviz.samples import sample_path
from skviz.views import columns
from skviz.views.opened import Opened


def rows_of(table, lines):
    values = [
        [value for line in numbers for value in json.loads(lines[line])]
        for numbers in table["columns"].values()
    ]
    return [dict(zip(table["columns"], row, strict=True)) for row in zip(*values, strict=True)]


@pytest.mark.parametrize("sample", ["small", "softmax", "branchy"])
def test_the_lines_hold_the_whole_scene(sample, monkeypatch):
    monkeypatch.setattr(columns, "BLOCK_ROWS", 7)
    entry = find_entry(sample_path(sample))
    scene = Opened.of(entry, entry.read(), {}).run.scene()

    lines = columns.as_lines(columns.in_columns(scene)).split(b"\n")

    def with_rows(part):
        return rows_of(part, lines) if "block_rows" in part else part

    plain = json.loads(msgspec.json.encode(scene, enc_hook=str))
    assert json.loads(lines[0], object_hook=with_rows) == plain
