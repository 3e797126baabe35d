import stat

import pytest

from skviz.errors import UsageError
from skviz.sessions.format import Note
from skviz.sessions.notes import Notebook


@pytest.fixture(autouse=True)
def state(tmp_path, monkeypatch):
    monkeypatch.setenv("SKVIZ_STATE_DIR", str(tmp_path / "state"))
    return tmp_path / "state"


def test_notes_belong_to_the_content_of_the_input():
    Notebook({"nodes": [1]}, None).put(Note("node:1", "mine"))

    assert Notebook({"nodes": [1]}, None).read().notes == (Note("node:1", "mine"),)
    assert Notebook({"nodes": [2]}, None).read().notes == ()


def test_two_servers_do_not_undo_one_anothers_notes():
    one, other = Notebook("dump", None), Notebook("dump", None)
    one.put(Note("step:1", "a"))
    other.put(Note("step:2", "b"))
    one.put(Note("step:1", "changed"))
    other.keep_draft({"edit": ("x",)})

    assert {note.text for note in one.read().notes} == {"changed", "b"}
    assert one.remove(Note("step:2")) == (Note("step:1", "changed"),)


def test_only_the_user_can_read_them(state):
    Notebook("dump", None).put(Note("step:1", "secret"))

    modes = {stat.S_IMODE(path.stat().st_mode) for path in (state, *state.rglob("*"))}
    assert modes == {0o700, 0o600}


def test_a_damaged_file_is_named_and_never_overwritten(state):
    notebook = Notebook("dump", None)
    notebook.put(Note("step:1", "a"))
    (file,) = state.rglob("*.json")
    file.write_text('{"notes": [')

    with pytest.raises(UsageError, match=file.name):
        notebook.put(Note("step:2", "b"))
    assert file.read_text() == '{"notes": ['
