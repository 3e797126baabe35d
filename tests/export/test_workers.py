import json

import pytest

from skviz.export import panels
from skviz.work import pool
from tests.export.unpacking import answers


@pytest.mark.parametrize("sample", ["small", "matmul", "attention", "branchy"])
def test_workers_render_the_same_panels(skviz, monkeypatch, tmp_path, sample):
    def exported(name):
        skviz("export", "--sample", sample, "-o", tmp_path / name)
        _, *parts = map(json.loads, answers((tmp_path / name).read_bytes()))
        return len(parts), {key: panel for part in parts for key, panel in part.items()}

    _, alone = exported("alone.html")
    monkeypatch.setattr(panels, "MANY_NODES", 1)
    monkeypatch.setattr(pool.os, "sched_getaffinity", lambda _: range(3), raising=False)

    assert exported("shared.html") == (3, alone)
