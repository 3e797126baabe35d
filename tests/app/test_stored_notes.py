"""`tests/stored/state-format-1` is a state folder as release 0.1.0 wrote it."""

import shutil
from pathlib import Path

import pytest

from skviz.sessions.notes import Notebook
from skviz.superkernel.engine import ENGINE

TESTS = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def _released_state(tmp_path, monkeypatch):
    shutil.copytree(TESTS / "stored" / "state-format-1", tmp_path / "state")
    monkeypatch.setenv("SKVIZ_STATE_DIR", str(tmp_path / "state"))


def page_at(client, address):
    return client.get("/api/page", query_string={"address": address}).json


@pytest.mark.parametrize("sample", ["small", "softmax", "cycle"])
def test_notes_on_a_dump_are_found(client, sample):
    texts = [note["text"] for note in page_at(client, f"dump=sample-{sample}")["notes"]]

    assert sorted(texts) == ["", f"On a node of {sample}: 算子", f"On a step of {sample}"]


def test_kept_edits_are_offered(client):
    assert "unfusible:5" in page_at(client, "dump=sample-small")["draft"]


@pytest.mark.parametrize("engine", ["superkernel", "pypto", "ge"])
def test_notes_that_were_added_to_a_session_are_found(client, library, engine):
    name = f"format-1-{engine}.skviz"
    (dump_id,) = library.add(TESTS / "stored" / "sessions" / name)

    texts = [note["text"] for note in page_at(client, library.address_of(dump_id))["notes"]]

    assert sorted(texts) == ["", f"Added to {name}", "Look here: 看这里"]


def test_what_was_removed_since_does_not_return_from_the_released_files(client, library):
    address = {"address": "dump=sample-small"}
    for note in page_at(client, "dump=sample-small")["notes"]:
        client.delete("/api/notes", query_string=address, json=note)
    client.delete("/api/draft", query_string=address)

    kept = Notebook(ENGINE, library.load("sample-small").dump).read()

    assert (kept.notes, kept.draft) == ((), {})
