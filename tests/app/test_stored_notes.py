"""`tests/stored` has a state folder of each format. Release 0.1.0 wrote the first."""

import shutil
from pathlib import Path

import pytest

from skviz.sessions.format import Note
from skviz.sessions.notes import Notebook
from skviz.superkernel import load
from skviz.superkernel.engine import ENGINE
from tests.superkernel.folders import copy_of_small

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


def test_released_notes_join_those_written_while_a_file_was_missing(tmp_path):
    partial = copy_of_small(tmp_path / "partial")
    (partial / "sk_task_queue.json").unlink()
    Notebook(ENGINE, load(partial)).put(Note("step:9", "meanwhile"))
    assert len(Notebook(ENGINE, load(partial)).read().notes) == 1

    Notebook(ENGINE, load(copy_of_small(tmp_path / "whole"))).adopt()

    kept = Notebook(ENGINE, load(partial)).read()
    assert (len(kept.notes), kept.draft["edit"]) == (4, ["unfusible:5"])


@pytest.fixture
def _state_format_2(tmp_path, monkeypatch):
    shutil.copytree(TESTS / "stored" / "state-format-2", tmp_path / "second")
    monkeypatch.setenv("SKVIZ_STATE_DIR", str(tmp_path / "second"))


@pytest.mark.usefixtures("_state_format_2")
@pytest.mark.parametrize(
    "path", sorted(TESTS.glob("stored/sessions/format-2-*")), ids=lambda path: path.stem
)
def test_format_2_keeps_what_was_added_to_a_session_and_removed_from_it(client, library, path):
    (dump_id,) = library.add(path)

    texts = [note["text"] for note in page_at(client, library.address_of(dump_id))["notes"]]

    assert texts == ["Look here: 看这里", f"Added to {path.name}"]


@pytest.mark.usefixtures("_state_format_2")
def test_format_2_keeps_the_notes_and_edits_of_dumps(client):
    for sample in ("softmax", "cycle"):
        (note,) = page_at(client, f"dump=sample-{sample}")["notes"]
        assert note["text"] == f"On a step of {sample}"
    assert "unfusible:5" in page_at(client, "dump=sample-small")["draft"]
