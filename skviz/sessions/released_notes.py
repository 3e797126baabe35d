"""Notes and edits as release 0.1.0 kept them: a JSON file for each dump or session, named by a
digest of all that was read. So they are found only when that dump is opened. They stay in place."""

import os
from collections.abc import Callable, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from skviz.errors import UsageError
from skviz.sessions.format import Note, digest
from skviz.sessions.store import state_folder
from skviz.text import tr


class _Note(Struct):
    target: str
    text: str
    variant: str


class Released(Struct, frozen=True):
    notes: tuple[Note, ...] = ()
    """For a session, these began as its own, and so stand in their place."""
    draft: dict[str, Any] = {}


def released_notes(dump: Callable[[], object], of_session: Sequence[Note]) -> Released | None:
    """`dump` gives the dump as that release read it."""
    folder = state_folder() / "notes"
    if not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises for a closed folder)
        return None
    first_notes = [_Note(note.target, note.text, note.variant) for note in of_session]
    path = folder / f"{digest((dump(), first_notes))}.json"
    try:
        return msgspec.json.decode(path.read_bytes(), type=Released)
    except (FileNotFoundError, PermissionError):
        return None
    except (OSError, msgspec.DecodeError) as fault:
        message = tr(
            "your notes in {0} cannot be read ({1}); mend or remove that file", path, fault
        )
        raise UsageError(message) from fault
