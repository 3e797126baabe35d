"""Which dumps a PATH holds, and which engine reads each."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import chain
from pathlib import PurePosixPath
from typing import Any, Generic

from skviz.common.engine import ENGINE_NAMES, DumpT, Engine, all_engines, engine_named
from skviz.common.options import Settings, parse_settings
from skviz.errors import InputError, LimitError, UsageError
from skviz.inputs import limits
from skviz.inputs.archives import SESSION_SUFFIX, SUFFIXES, starts_an_archive
from skviz.inputs.files import File
from skviz.inputs.sources import Source, StrPath, archives_in, open_archive, open_source, source_of
from skviz.sessions.format import (
    DUMP_MEMBER,
    SESSION_MEMBER,
    VERSUS_MEMBER,
    SavedRun,
    Session,
    read_dump,
    read_session,
)

LISTED_CHOICES = 8
TOO_DEEP = "it is nested too deeply; unpack it"
OTHER_ARCHIVES = (".7z", ".rar", ".zst", ".lz4")

_DIGITS = re.compile("[0-9]+")
# A number on its own, after "pid", or long enough for one. A reduced model names its scope.
_MAYBE_PID = re.compile(
    r"(^[0-9]+(?![^\W_])|pid[-_]?[0-9]+|(?<![0-9])(?<!scope )[1-9][0-9]{3,6}(?![0-9]))", re.I
)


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
    caption: Callable[[], str] = str
    compiled_at: Callable[[], str] = str
    """What the engine's functions of these names say of it. Both may read files."""

    @property
    def title(self) -> str:
        """What it is offered as, among several."""
        return f"{self.caption()} ({self.label})" if self.caption() else self.label

    @property
    def short_name(self) -> str:
        """Its own name, without the folders above it or a number that may be a process's."""
        name = self.session.run.name if self.session else PurePosixPath(self.label).name
        if self.engine.without_pids:
            name = _MAYBE_PID.sub("pid", name)
        return "model" if name in ("", "pid") else name


@dataclass(frozen=True)
class Found:
    """What a PATH holds."""

    entries: Sequence[Entry[Any]]
    skipped: Mapping[str, str]
    """The places that may hold a dump, or should, but give none. Each has the cause."""
    damage: InputError | None = None
    """The first of those that is a damaged archive."""


def discover(path: StrPath, engine: Engine[Any] | None = None) -> Found:
    """All the dumps at `path`, or all those of one engine. Having none is refused."""
    is_wanted = cache(partial(_is_wanted, engine))
    source = open_source(path, is_wanted)
    entries = list(_search(source, engine))
    packed = archives_in(source)
    if entries:
        # Saving a session beside a dump must not make the folder ambiguous.
        packed = [file for file in packed if not file.name.endswith(SESSION_SUFFIX)]
    inner, faults = _unpack(source.name, packed, is_wanted)
    # Beside a dump, a file that is an archive only by name stops nothing.
    damaged = (file for file in faults if not entries or starts_an_archive(file.glimpse()))
    damage = next(map(faults.get, damaged), None)
    entries += _search(inner, engine)
    if not entries:
        raise damage or InputError(f"{path}: {_why_nothing(source, inner, engine)}")
    beyond = _out_of_reach(source, inner)
    skipped = {
        **_without_dumps(source, inner, entries),
        **{place: why for place, why in beyond.items() if not place.endswith(SESSION_SUFFIX)},
        **{str(file): str(fault).removeprefix(f"{file}: ") for file, fault in faults.items()},
    }
    entries = [replace(entry, origin=(str(path), entry.label)) for entry in entries]
    return Found(entries, dict(sorted(skipped.items())), damage)


def find_entries(path: StrPath, engine: Engine[Any] | None = None) -> Sequence[Entry[Any]]:
    """The same dumps, for a caller that does not list what was skipped: damage is refused."""
    found = discover(path, engine)
    if found.damage:
        raise found.damage
    return found.entries


def _unpack(
    name: str, packed: Iterable[File], is_wanted: Callable[[str], object]
) -> tuple[Source, dict[File, InputError]]:
    """What these archives hold, and what is wrong with those that cannot be opened."""
    files: list[File] = []
    faults = {}
    for archive in packed:
        try:
            files += open_archive(archive, is_wanted)
        except LimitError:
            raise
        except InputError as fault:
            faults[archive] = fault
        limits.require_within(limits.FILES, len(files), "files", name)
    return source_of(name, files), faults


def _out_of_reach(source: Source, inner: Source) -> dict[str, str]:
    files = chain(source.candidates, inner.files)
    foreign = (file for file in files if file.name.endswith(OTHER_ARCHIVES))
    return {
        **source.unreadable,
        **{str(file): "only zip and tar archives are read; unpack it" for file in foreign},
        **{str(file): TOO_DEEP for file in archives_in(inner)},
    }


def _without_dumps(source: Source, inner: Source, entries: Iterable[Entry[Any]]) -> dict[str, str]:
    """The folders that are named like one with a dump, but for their numbers, and have none."""

    def with_parents(paths: Iterable[PurePosixPath]) -> set[PurePosixPath]:
        return {each for path in set(paths) for each in (path, *path.parents)}

    holding = with_parents(PurePosixPath(entry.label) for entry in entries)
    patterns = {_DIGITS.sub("0", str(path)) for path in holding}
    explained = holding | with_parents(map(PurePosixPath, _out_of_reach(source, inner)))
    parents = (file.path.parent for file in chain(source.candidates, inner.files))
    return {
        str(folder): "it holds no dump"
        for folder in with_parents(chain(parents, source.empty_folders)) - explained
        if folder.parent in holding and _DIGITS.sub("0", str(folder)) in patterns
    }


def wanted_pattern(engines: Iterable[Engine[Any]]) -> str:
    """A regular expression that is found in the name of every file that may be read."""
    archives = "|".join(map(re.escape, SUFFIXES))
    patterns = [engine.file_pattern for engine in engines] + [rf"({archives})(\.gz)?$"]
    return "|".join(f"(?:{pattern})" for pattern in patterns)


def _is_wanted(engine: Engine[Any] | None, name: str) -> bool:
    return bool(re.search(wanted_pattern([engine] if engine else all_engines()), name))


def find_entry(
    path: StrPath, engine: Engine[Any] | None = None, choice: str | None = None
) -> Entry[Any]:
    """The one dump at `path`. Among several, it is the one that `choice` fits."""
    entries = find_entries(path, engine)
    fitting = entries if choice is None else choose(entries, choice, str(path))
    if fitting[1:]:
        raise UsageError(f"{path} holds {len(fitting)} dumps; {_offer(fitting)}")
    return fitting[0]


def choose(entries: Sequence[Entry[Any]], choice: str, holder: str) -> list[Entry[Any]]:
    """The dumps that `choice` fits best: by label, folder, caption, or a part of those."""
    ways: tuple[Callable[[Entry[Any]], bool], ...] = (
        lambda entry: choice == entry.label,
        lambda entry: f"/{choice}/" in f"/{entry.label}/",
        lambda entry: choice == entry.caption(),
        lambda entry: choice in entry.label,
        lambda entry: choice in entry.title,
    )
    by_label = [entry for entry in entries if choice in entry.label]
    if len(by_label) == 1:
        return by_label
    for fits in ways:
        if fitting := list(filter(fits, entries)):
            return fitting
    raise UsageError(f"{holder} holds no dump called {choice!r}; {_offer(entries)}")


def _offer(entries: Sequence[Entry[Any]]) -> str:
    titles = [entry.title for entry in entries[:LISTED_CHOICES]]
    more = ", …" if entries[LISTED_CHOICES:] else ""
    return f"name one with --choose: {', '.join(titles)}{more}"


def _search(source: Source, wanted: Engine[Any] | None) -> Iterator[Entry[Any]]:
    for file in source.candidates:
        if file.name == SESSION_MEMBER:
            entry = _session_entry(source, file)
            if wanted is None or entry.engine.name == wanted.name:
                yield entry
    for engine in [wanted] if wanted else map(engine_named, ENGINE_NAMES):
        found = engine.find(source)
        yield from _entries(source, engine, found) if found else ()
        if found and source.chosen:
            return


def _entries(
    source: Source, engine: Engine[Any], found: Mapping[str, Callable[[], Any]]
) -> Iterator[Entry[Any]]:
    """A label is the path of a file, that of a folder, or the name of the source itself."""
    files = {str(file): file for file in source.candidates}
    folders: dict[str, list[File]] = defaultdict(list)
    for each in source.files:
        folders[str(each.path.parent)].append(each)
    for label, read in found.items():
        file = files.get(label)
        around = folders[str(file.path.parent) if file else label] or folders["."]
        yield Entry(
            engine,
            source.name,
            label,
            read,
            caption=cache(partial(engine.caption, file)) if file else str,
            compiled_at=cache(partial(engine.compiled_at, around)),
        )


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
    if "." in source.unreadable:
        return source.unreadable["."]
    if source.chosen and not source.chosen.head().strip():
        return "the file is empty"
    verb = "is not" if source.chosen else "does not hold"
    kind = f"a {wanted.title} dump" if wanted else "a dump or a session that skviz reads"
    for other in chain(_search(source, None), _search(inner, None)) if wanted else ():
        return f"{verb} {kind} but a {other.engine.title} one; try `skviz {other.engine.command}`"
    for place, cause in _out_of_reach(source, inner).items():
        return f"{verb} {kind}, unless in {place} ({cause})"
    return f"{verb} {kind}"
