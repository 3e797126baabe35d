"""How two versions of a note meet. No text is replaced by a writer who has not seen it.

A note's `history` names each of its versions, the present one last. So of two copies, the one
whose history holds the other's present version is the later. If neither does, both are kept.
"""

import secrets
from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from skviz.sessions.format import Note, digest

NAME_LENGTH = 16


class Kept(NamedTuple):
    """A removed note stays, without its text, so that no older copy brings it back."""

    note: Note
    is_removed: bool = False


Shelf = dict[str, Kept]
"""One graph's notes by id, the oldest first."""


def merge(shelf: Shelf, notes: Iterable[Note]) -> None:
    """Take in the notes of a session. Doing so again changes nothing."""
    known = {version for kept in shelf.values() for version in kept.note.history}
    present = {kept.note.history[-1]: name for name, kept in shelf.items() if not kept.is_removed}
    for note in map(_identified, notes):
        if note.history[-1] in known:
            continue
        known.update(note.history)
        earlier = next((version for version in note.history if version in present), None)
        # A copy that replaces none is filed under its version, which no other note has.
        name = present.pop(earlier) if earlier else note.history[-1]
        shelf[name] = Kept(replace(note, id=name))


def put(shelf: Shelf, note: Note) -> bool:
    """Save what a user wrote, given the history that they saw. False if it had to be a copy."""
    kept = shelf.get(note.id)
    beside = (each.note for each in shelf.values() if not each.is_removed)
    if any(_says_the_same(note, other) for other in beside):
        return True
    is_unseen = kept is not None and kept.note.history != note.history
    if is_unseen or not note.id:
        note = replace(note, id=_new_name(), history=())
    shelf[note.id] = Kept(replace(note, history=(*note.history, _new_name())))
    return not is_unseen


def remove(shelf: Shelf, note: Note) -> bool:
    """False, and nothing is removed, if it has changed since the user saw it."""
    kept = shelf.get(note.id)
    if kept is None or kept.is_removed:
        return True
    if kept.note.history != note.history:
        return False
    shelf[note.id] = Kept(replace(kept.note, text=""), is_removed=True)
    return True


def _says_the_same(note: Note, other: Note) -> bool:
    """Whether saving `note` would only repeat `other`, which is itself or what it would double."""
    is_equal = (note.target, note.variant, note.text) == (other.target, other.variant, other.text)
    return is_equal and note.id in ("", other.id)


def _identified(note: Note) -> Note:
    """Release 0.1.0 gave notes no history. Equal ones get the same, wherever they are found."""
    name = digest((note.target, note.variant, note.text))[:NAME_LENGTH]
    return replace(note, history=note.history or (name,))


def _new_name() -> str:
    return secrets.token_hex(NAME_LENGTH // 2)
