"""A graph's notes and kept edits, wherever they came from."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from skviz.common.engine import Engine
from skviz.common.options import Settings
from skviz.errors import UsageError
from skviz.sessions import merging, store
from skviz.sessions.format import Note, digest
from skviz.sessions.released_notes import Released, released_notes

T = TypeVar("T")


class Pages(NamedTuple):
    notes: tuple[Note, ...]
    draft: dict[str, Any]
    """The settings of the latest run that had edits."""
    revision: int
    trouble: str = ""
    """Why some may be missing."""


class Notebook:
    """The stored notes, with those of the session that is open and those of release 0.1.0."""

    def __init__(self, engine: Engine[T], dump: T, of_session: Sequence[Note] = ()) -> None:
        identity = engine.graph_identity or engine.as_format_1
        self._graph = digest((engine.name, identity(dump)))
        self._trouble = ""
        released = None
        try:
            released = released_notes(lambda: engine.as_format_1(dump), of_session)
        except UsageError as damaged:
            self._trouble = str(damaged)
        self._brought = released or Released(tuple(of_session))

    def read(self) -> Pages:
        try:
            contents, trouble = store.read(self._graph), self._trouble
        except UsageError as damaged:
            contents, trouble = store.Contents({}), str(damaged)
        self._take_in(contents)
        notes = tuple(kept.note for kept in contents.shelf.values() if not kept.is_removed)
        return Pages(notes, contents.draft or {}, contents.revision, trouble)

    def adopt(self) -> None:
        """Store what came with the dump, so that it shows however the graph is opened next."""
        if self._brought.notes or self._brought.draft:
            # It is still shown, and the first change will say why it cannot be stored.
            with suppress(UsageError):
                self._change(lambda _: None)

    def put(self, note: Note) -> bool:
        return self._change(lambda contents: merging.put(contents.shelf, note))

    def remove(self, note: Note) -> bool:
        return self._change(lambda contents: merging.remove(contents.shelf, note))

    def keep_draft(self, settings: Settings) -> None:
        self._change(lambda contents: setattr(contents, "draft", dict(settings)))

    def _change(self, change: Callable[[store.Contents], T]) -> T:
        with store.changing(self._graph) as contents:
            self._take_in(contents)
            return change(contents)

    def _take_in(self, contents: store.Contents) -> None:
        merging.merge(contents.shelf, self._brought.notes)
        if contents.draft is None and self._brought.draft:
            contents.draft = self._brought.draft
