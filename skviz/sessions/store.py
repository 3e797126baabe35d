"""The SQLite file in the user's state folder, which any number of servers may share."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from platformdirs import user_state_path

from skviz.common.atomic import PRIVATE
from skviz.errors import UsageError
from skviz.sessions.format import Note
from skviz.sessions.merging import Kept, Shelf
from skviz.text import tr

FORMAT = 2
"""Format 1 was a JSON file for each dump: see `released_notes.py`."""
WAIT_SECONDS = 30
TABLES = """
CREATE TABLE IF NOT EXISTS notes (
    graph TEXT, id TEXT, note TEXT, is_removed INTEGER, PRIMARY KEY (graph, id));
CREATE TABLE IF NOT EXISTS drafts (graph TEXT PRIMARY KEY, settings TEXT);
CREATE TABLE IF NOT EXISTS revision AS SELECT 0 AS number
"""  # not a message
_READ_NOTES = "SELECT note, is_removed FROM notes WHERE graph = ? ORDER BY rowid"  # not a message
_READ_DRAFT = "SELECT settings FROM drafts WHERE graph = ?"  # not a message
_READ_REVISION = "SELECT number FROM revision"  # not a message
_WRITE_NOTE = """
INSERT INTO notes VALUES (?1, ?2, ?3, ?4)
ON CONFLICT (graph, id) DO UPDATE SET note = ?3, is_removed = ?4
"""  # not a message
_WRITE_DRAFT = "INSERT OR REPLACE INTO drafts VALUES (?, ?)"  # not a message
_COUNT_CHANGE = "UPDATE revision SET number = number + 1"  # not a message
_FORMAT = "PRAGMA user_version"  # not a message
_ERASE = "PRAGMA secure_delete = ON"  # not a message

_creating = threading.Lock()


@dataclass
class Contents:
    """What is stored about one graph."""

    shelf: Shelf
    draft: dict[str, Any] | None = None
    """The settings of the latest run that had edits. None if none was ever kept or discarded."""
    revision: int = 0
    """Rises with each change to any graph's notes."""


def state_folder() -> Path:
    return Path(os.environ.get("SKVIZ_STATE_DIR") or user_state_path("skviz", appauthor=False))


def revision() -> int:
    return read("").revision


def read(graph: str) -> Contents:
    # A folder that is closed to us has none; saving one will say why.
    if not os.path.exists(_path()):  # noqa: PTH110 (Path.exists raises for such a folder)
        return Contents({})
    with _transaction("DEFERRED") as database:
        return _contents(database, graph) if _format(database) else Contents({})


@contextmanager
def changing(graph: str) -> Iterator[Contents]:
    """Whatever is done to the contents is stored, with no other writer in between."""
    _create_file()
    with _transaction("IMMEDIATE") as database:
        if not _format(database):
            for statement in (*TABLES.split(";"), f"{_FORMAT} = {FORMAT}"):
                database.execute(statement)
        contents = _contents(database, graph)
        shelf, draft = dict(contents.shelf), contents.draft
        yield contents
        changed = [kept for name, kept in contents.shelf.items() if shelf.get(name) != kept]
        for note, is_removed in changed:
            database.execute(_WRITE_NOTE, (graph, note.id, _json(note), is_removed))
        if changed:
            database.execute(_COUNT_CHANGE)
            contents.revision += 1
        if contents.draft != draft:
            database.execute(_WRITE_DRAFT, (graph, _json(contents.draft)))


def _path() -> Path:
    return state_folder() / "notes.sqlite"


def _create_file() -> None:
    """SQLite would let others read it. Its journal takes the file's permissions."""
    try:
        state_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        # Closing a file that is in use would release this process's locks on it.
        with _creating, suppress(FileExistsError):
            _path().touch(PRIVATE, exist_ok=False)
    except OSError as fault:
        raise UsageError(
            tr(
                "notes and edits cannot be kept in {0}: {1}; set SKVIZ_STATE_DIR to another folder",
                state_folder(),
                fault.strerror,
            )
        ) from fault


@contextmanager
def _transaction(kind: str) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(_path(), WAIT_SECONDS, isolation_level=None)) as database:
            database.execute(_ERASE)
            database.execute(f"BEGIN {kind}")
            yield database
            database.execute("COMMIT")
    except (sqlite3.Error, msgspec.DecodeError) as fault:
        message = tr("your notes in {0} cannot be read or written ({1})", _path(), fault)
        raise UsageError(message) from fault


def _format(database: sqlite3.Connection) -> int:
    found: int = database.execute(_FORMAT).fetchone()[0]
    if found > FORMAT:
        raise UsageError(tr("your notes in {0} are those of a newer skviz; upgrade it", _path()))
    return found


def _contents(database: sqlite3.Connection, graph: str) -> Contents:
    shelf = {}
    for text, is_removed in database.execute(_READ_NOTES, (graph,)):
        note = msgspec.json.decode(text, type=Note)
        shelf[note.id] = Kept(note, bool(is_removed))
    row = database.execute(_READ_DRAFT, (graph,)).fetchone()
    draft = msgspec.json.decode(row[0], type=dict[str, Any]) if row else None
    return Contents(shelf, draft, database.execute(_READ_REVISION).fetchone()[0])


def _json(data: object) -> str:
    return msgspec.json.encode(data).decode()
