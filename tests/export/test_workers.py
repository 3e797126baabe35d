import pytest

from benchmarks.generate_pypto import write_leaf
from skviz.export import panels
from skviz.export.claims import Claims
from skviz.work import pool
from tests.export.unpacking import answers


@pytest.fixture
def exported(skviz, tmp_path):
    def export(*source):
        skviz("export", *source, "-o", tmp_path / "page.html", "--force")
        return (tmp_path / "page.html").read_bytes()

    return export


@pytest.fixture
def use_workers(monkeypatch):
    def use(parts_left_to_them):
        """Only this process is patched, so the workers take whatever is free."""
        take = Claims.take
        monkeypatch.setattr(
            Claims, "take", lambda claims, part: part >= parts_left_to_them and take(claims, part)
        )
        monkeypatch.setattr(panels, "MANY_NODES", 1)
        monkeypatch.setattr(pool.os, "sched_getaffinity", lambda _: range(3), raising=False)

    return use


@pytest.mark.parametrize("sample", ["small", "matmul", "attention", "branchy"])
def test_workers_render_the_same_page(exported, use_workers, sample):
    alone = exported("--sample", sample)
    use_workers(parts_left_to_them=1)

    assert exported("--sample", sample) == alone


def test_parts_from_several_processes_keep_their_order(exported, use_workers, tmp_path):
    leaf = tmp_path / "leaf.json"
    write_leaf(leaf, ops=500)
    alone = exported(leaf)
    use_workers(parts_left_to_them=1)

    _, *parts = answers(alone)
    assert len(parts) > 1
    assert exported(leaf) == alone
