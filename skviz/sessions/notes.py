"""Unsaved notes and edits, kept in the user's state folder under the input's hash."""

import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from platformdirs import user_state_path

from skviz.common.atomic import PRIVATE, write_file
from skviz.common.options import Settings
from skviz.errors import UsageError
from skviz.sessions.format import Note, Session, digest
from skviz.text import tr

_changing = threading.Lock()


class Pages(Struct, frozen=True):
    notes: tuple[Note, ...] = ()
    draft: dict[str, Any] = {}
    """The settings of the latest run that had edits."""


class Notebook:
    """Each change rereads the file, so that tabs and servers do not undo one another's notes."""

    def __init__(self, dump: object, session: Session | None) -> None:
        self._first_notes = session.notes if session else ()
        folder = os.environ.get("SKVIZ_STATE_DIR") or user_state_path("skviz", appauthor=False)
        self._path = Path(folder, "notes", f"{digest((dump, self._first_notes))}.json")

    def read(self) -> Pages:
        try:
            return msgspec.json.decode(self._path.read_bytes(), type=Pages)
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            # In a folder that is closed to us there are none; saving one will say why.
            return Pages(self._first_notes)
        except (OSError, msgspec.DecodeError) as fault:
            raise UsageError(
                tr(
                    "your notes in {0} cannot be read ({1}); mend or remove that file",
                    self._path,
                    fault,
                )
            ) from fault

    def put(self, note: Note) -> tuple[Note, ...]:
        return self._change(lambda pages: replace(pages, notes=(*_others(pages, note), note)))

    def remove(self, note: Note) -> tuple[Note, ...]:
        return self._change(lambda pages: replace(pages, notes=_others(pages, note)))

    def keep_draft(self, settings: Settings) -> None:
        self._change(lambda pages: replace(pages, draft=dict(settings)))

    def _change(self, change: Callable[[Pages], Pages]) -> tuple[Note, ...]:
        with _changing:
            pages = change(self.read())
            try:
                self._path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._path.parent.mkdir(mode=0o700, exist_ok=True)
            except OSError as fault:
                raise UsageError(
                    tr(
                        "notes and edits cannot be kept in {0}: {1}; "
                        "set SKVIZ_STATE_DIR to another folder",
                        self._path.parent,
                        fault.strerror,
                    )
                ) from fault
            write_file(self._path, msgspec.json.encode(pages), replace=True, mode=PRIVATE)
        return pages.notes


def _others(pages: Pages, note: Note) -> tuple[Note, ...]:
    place = (note.target, note.variant)
    return tuple(other for other in pages.notes if (other.target, other.variant) != place)
