"""Which dumps a PATH holds, and which engine reads each."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import chain
from pathlib import PurePosixPath
from typing import Any, Generic

from skviz.archives import SESSION_SUFFIX, SUFFIXES, starts_an_archive
from skviz.engines import ENGINE_NAMES, DumpT, Engine, all_engines, engine_named
from skviz.errors import InputError, UsageError
from skviz.files import File
from skviz.options import Settings, parse_settings
from skviz.session import (
    DUMP_MEMBER,
    SESSION_MEMBER,
    VERSUS_MEMBER,
    SavedRun,
    Session,
    read_dump,
    read_session,
)
from skviz.sources import Source, StrPath, archives_in, open_archives, open_source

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
    session: Session | None = None
    versus: "Entry[Any] | None" = None
    """What a session was comparing it with."""
    origin: tuple[str, str] | None = None
    """The PATH and the label under which another process finds it again."""

    @property
    def short_name(self) -> str:
        """Its own name, without the folders above it, which may name a user or a process."""
        if self.session:
            return self.session.run.name
        return PurePosixPath(self.label).name or self.engine.name


def find_entries(path: StrPath, engine: Engine[Any] | None = None) -> list[Entry[Any]]:
    """All the dumps at `path`, or all those of one engine. Having none is refused."""
    is_wanted = cache(partial(_is_wanted, engine))
    source = open_source(path, is_wanted)
    entries = list(_search(source, engine))
    packed = archives_in(source)
    if entries:
        packed = list(filter(_may_hold_other_dumps, packed))
    inner = open_archives(source.name, packed, is_wanted)
    entries += _search(inner, engine)
    if not entries:
        raise InputError(f"{path}: {_why_nothing(source, inner, engine)}")
    return [replace(entry, origin=(str(path), entry.label)) for entry in entries]


def wanted_pattern(engines: Iterable[Engine[Any]]) -> str:
    """A regular expression that is found in the name of every file that may be read."""
    archives = "|".join(map(re.escape, SUFFIXES))
    patterns = [engine.file_pattern for engine in engines] + [rf"({archives})(\.gz)?$"]
    return "|".join(f"(?:{pattern})" for pattern in patterns)


def _may_hold_other_dumps(file: File) -> bool:
    # Saving a session beside a dump must not make the folder ambiguous.
    return not file.name.endswith(SESSION_SUFFIX) and starts_an_archive(file.glimpse())


def _is_wanted(engine: Engine[Any] | None, name: str) -> bool:
    return bool(re.search(wanted_pattern([engine] if engine else all_engines()), name))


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


def _search(source: Source, wanted: Engine[Any] | None) -> Iterator[Entry[Any]]:
    for file in source.candidates:
        if file.name == SESSION_MEMBER:
            entry = _session_entry(source, file)
            if wanted is None or entry.engine.name == wanted.name:
                yield entry
    for engine in [wanted] if wanted else map(engine_named, ENGINE_NAMES):
        found = engine.find(source)
        for label, read in found.items():
            yield Entry(engine, source.name, label, read)
        if found and source.chosen:
            return


def _session_entry(source: Source, file: File) -> Entry[Any]:
    session = read_session(file, source.name)

    def entry(saved: SavedRun, member: str) -> Entry[Any]:
        engine = engine_named(saved.engine)
        label = str(file.path.parent / saved.name)
        settings = parse_settings(engine.options, saved.settings)
        read = cache(partial(read_dump, source, file, member, engine.dump_type))
        return Entry(engine, source.name, label, read, settings)

    versus = entry(session.versus, VERSUS_MEMBER) if session.versus else None
    return replace(entry(session.run, DUMP_MEMBER), session=session, versus=versus)


def _why_nothing(source: Source, inner: Source, wanted: Engine[Any] | None) -> str:
    if source.chosen and not source.chosen.head().strip():
        return "the file is empty"
    verb = "is not" if source.chosen else "does not hold"
    kind = f"a {wanted.title} dump" if wanted else "a dump or a session that skviz reads"
    for other in chain(_search(source, None), _search(inner, None)) if wanted else ():
        return f"{verb} {kind} but a {other.engine.title} one; try `skviz {other.engine.command}`"
    for folder in source.closed_folders:
        return f"{verb} {kind}, unless in {folder}"
    for archive in archives_in(inner):
        return f"{verb} {kind}, unless in {archive}, which is nested too deeply; unpack it"
    return f"{verb} {kind}"
