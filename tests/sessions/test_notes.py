import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from skviz.errors import UsageError
from skviz.export.pids import input_without_pids
from skviz.sessions import merging
from skviz.sessions.format import Note
from skviz.sessions.notes import Notebook
from skviz.superkernel import Model, load
from skviz.superkernel.engine import ENGINE
from tests.superkernel.folders import copy_of_small

WRITER = """
import sys
from skviz.sessions.format import Note
from tests.sessions.test_notes import notebook
for number in range(25):
    notebook().put(Note("step:1", f"{sys.argv[1]} {number}"))
"""


@pytest.fixture(autouse=True)
def state(tmp_path, monkeypatch):
    monkeypatch.setenv("SKVIZ_STATE_DIR", str(tmp_path / "state"))
    return tmp_path / "state"


def dump_of(kernel):
    model = Model()
    model.stream().kernel(kernel, vector=1)
    return model.dump()


def notebook(of_session=()):
    return Notebook(ENGINE, dump_of("Add"), of_session)


def texts(book):
    return sorted(note.text for note in book.read().notes)


def written(text):
    notebook().put(Note("step:1", text))
    return notebook().read().notes[-1]


def edited_elsewhere(note, text):
    return replace(note, text=text, history=(*note.history, text))


def test_notes_belong_to_the_graph_whatever_lies_beside_it(tmp_path):
    folder = copy_of_small(tmp_path / "small")
    Notebook(ENGINE, load(folder)).put(Note("node:1", "mine"))

    for file in sorted(folder.iterdir()):
        if file.name != "sk_graph_origin.json":
            file.unlink()
            assert texts(Notebook(ENGINE, load(folder))) == ["mine"]
    assert texts(notebook()) == []


def test_a_session_without_its_pids_is_the_same_graph():
    dump = dump_of(f"static_kernel_Add_{'a' * 64}_12345_d0")
    Notebook(ENGINE, dump).put(Note("node:0", "mine"))

    exported, _ = input_without_pids(ENGINE, dump, {})

    assert exported != dump
    assert texts(Notebook(ENGINE, exported)) == ["mine"]


def test_processes_that_write_at_once_lose_nothing(pytestconfig):
    commands = [[sys.executable, "-c", WRITER, name] for name in "abc"]
    writers = [subprocess.Popen(command, cwd=pytestconfig.rootpath) for command in commands]

    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert len(texts(notebook())) == 75


def test_a_write_replaces_only_text_that_its_writer_has_seen():
    seen = written("first")

    assert notebook().put(replace(seen, text="second"))
    assert not notebook().put(replace(seen, text="late"))
    assert not notebook().remove(seen)
    assert texts(notebook()) == ["late", "second"]


def test_a_removed_note_is_erased_and_can_be_restored_but_no_session_brings_it_back(state):
    sent = written("regretted")

    notebook().remove(sent)

    assert texts(notebook([sent])) == []
    assert b"regretted" not in (state / "notes.sqlite").read_bytes()
    assert notebook().put(sent)
    assert texts(notebook([sent])) == ["regretted"]


def test_a_session_that_comes_back_meets_the_notes_written_meanwhile():
    kept, answered, disputed = map(written, ("kept", "question", "draft"))
    notebook().put(replace(disputed, text="my draft"))
    written("meanwhile")
    returned = [kept, edited_elsewhere(answered, "answer"), edited_elsewhere(disputed, "theirs")]

    for _ in range(2):
        notebook(returned).adopt()

    assert texts(notebook()) == ["answer", "kept", "meanwhile", "my draft", "theirs"]


def live(shelf):
    return [kept.note for kept in shelf.values() if not kept.is_removed]


@given(
    st.lists(st.tuples(st.integers(0, 1), st.sampled_from(["new", "edit", "send"])), max_size=20)
)
def test_two_people_who_swap_sessions_end_with_each_latest_text_once(actions):
    shelves, latest = [{}, {}], set()
    for number, (person, action) in enumerate(actions):
        shelf = shelves[person]
        if action == "send":
            merging.merge(shelves[1 - person], live(shelf))
            continue
        note = live(shelf)[0] if action == "edit" and shelf else Note("step:1")
        merging.put(shelf, replace(note, text=str(number)))
        latest = latest - {note.text} | {str(number)}

    for sender, receiver in (shelves, shelves[::-1]):
        merging.merge(receiver, live(sender))

    assert [sorted(note.text for note in live(each)) for each in shelves] == [sorted(latest)] * 2


def test_only_the_user_can_read_them(state):
    written("secret")

    modes = {stat.S_IMODE(path.stat().st_mode) for path in (state, *state.rglob("*"))}
    assert modes == {0o700, 0o600}


def test_a_damaged_store_is_named_and_never_overwritten(state):
    note = written("a")
    (state / "notes.sqlite").write_text("not a database")

    with pytest.raises(UsageError, match=r"notes\.sqlite"):
        written("b")
    assert (state / "notes.sqlite").read_text() == "not a database"
    assert texts(notebook([note])) == ["a"]


def test_the_store_of_a_newer_release_is_left_alone(state):
    written("a")
    with closing(sqlite3.connect(state / "notes.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")

    with pytest.raises(UsageError, match="newer skviz"):
        written("b")


def test_the_key_of_a_graph_never_changes(state):
    """Or every user's notes would be orphaned."""
    written("a")

    with closing(sqlite3.connect(state / "notes.sqlite")) as database:
        (key,) = database.execute("SELECT graph FROM notes").fetchone()
    assert key.startswith("09336b237c5b2afb")
