import shutil
from pathlib import Path

import pytest

RELEASED_STATE = Path(__file__).parents[1] / "stored" / "state-format-1"


@pytest.mark.parametrize("sample", ["small", "softmax", "cycle"])
def test_an_export_has_the_notes_that_release_0_1_kept(skviz, tmp_path, monkeypatch, sample):
    monkeypatch.setenv("SKVIZ_STATE_DIR", str(shutil.copytree(RELEASED_STATE, tmp_path / "state")))

    outcome = skviz("export", "--sample", sample, "-o", tmp_path / "report.md")

    assert "with your notes" in outcome.out
    assert f"On a node of {sample}: 算子" in (tmp_path / "report.md").read_text(encoding="utf-8")
