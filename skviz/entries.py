"""Which dumps a PATH holds, and which engine reads each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic

from skviz.engines import ENGINE_NAMES, DumpT, Engine, engine_named
from skviz.errors import InputError, UsageError
from skviz.options import Settings
from skviz.sources import Source, StrPath, inner_archives, open_source

LISTED_CHOICES = 8


@dataclass(frozen=True)
class Entry(Generic[DumpT]):
    """One dump that has been found, but not yet read."""

    engine: Engine[DumpT]
    source_name: str
    label: str
    """Its path within the source."""
    read: Callable[[], DumpT]
    settings: Settings = field(default_factory=dict)
    """What a session was saved with."""


def find_entries(path: StrPath, engine: Engine[Any] | None = None) -> list[Entry[Any]]:
    """All the dumps at `path`, or all those of one engine. Having none is refused."""
    source = open_source(path)
    names = [engine.name] if engine else ENGINE_NAMES
    entries = list(_search(source, names)) or list(_search(inner_archives(source), names))
    if not entries:
        raise InputError(f"{path}: {_why_nothing(source, engine)}")
    return entries


def find_entry(
    path: StrPath, engine: Engine[Any] | None = None, choice: str | None = None
) -> Entry[Any]:
    """The one dump at `path`. Among several, `choice` is its label or a part that only it has."""
    entries = find_entries(path, engine)
    fitting = entries
    if choice is not None:
        exact = [entry for entry in entries if entry.label == choice]
        fitting = exact or [entry for entry in entries if choice in entry.label]
    if len(fitting) == 1:
        return fitting[0]
    labels = [entry.label for entry in fitting or entries]
    listed = ", ".join(labels[:LISTED_CHOICES]) + (", …" if len(labels) > LISTED_CHOICES else "")
    problem = f"holds {len(fitting)} dumps" if fitting else f"holds no dump called {choice!r}"
    raise UsageError(f"{path} {problem}; name one with --choose: {listed}")


def _search(source: Source, engine_names: Sequence[str]) -> Iterator[Entry[Any]]:
    for name in engine_names:
        engine = engine_named(name)
        found = engine.find(source)
        for label, read in found.items():
            yield Entry(engine, source.name, label, read)
        if found and source.chosen:
            return


def _why_nothing(source: Source, wanted: Engine[Any] | None) -> str:
    if source.chosen and not source.chosen.head().strip():
        return "the file is empty"
    verb = "is not" if source.chosen else "does not hold"
    if wanted is None:
        return f"{verb} a dump or a session that skviz reads"
    for other in _search(source, ENGINE_NAMES):
        return (
            f"{verb} a {wanted.title} dump but a {other.engine.title} one; "
            f"try `skviz {other.engine.command}`"
        )
    return f"{verb} a {wanted.title} dump"
