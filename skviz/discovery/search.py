"""Searching a PATH, and the archives in it, for dumps and sessions."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain
from pathlib import PurePosixPath
from typing import Any

from skviz.common.attachments import Attachment
from skviz.common.engine import ENGINE_NAMES, Engine, all_engines, engine_named
from skviz.common.options import parse_settings
from skviz.discovery.entry import Entry
from skviz.discovery.skipped import out_of_reach, without_dumps
from skviz.errors import InputError, LimitError
from skviz.inputs import limits
from skviz.inputs.archives import SESSION_SUFFIX, SUFFIXES, starts_an_archive
from skviz.inputs.files import File
from skviz.inputs.sources import Source, StrPath, archives_in, open_archive, open_source, source_of
from skviz.sessions.format import (
    DUMP_MEMBER,
    SESSION_MEMBER,
    VERSUS_MEMBER,
    SavedRun,
    read_dump,
    read_session,
)
from skviz.text import msg, tr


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
    # If there are other dumps, a file that only has an archive's name is no reason to refuse.
    damaged = (file for file in faults if not entries or starts_an_archive(file.glimpse()))
    damage = next(map(faults.get, damaged), None)
    entries += _search(inner, engine)
    if not entries:
        raise damage or InputError(f"{path}: {_why_nothing(source, inner, engine)}")
    beyond = out_of_reach(source, inner)
    skipped = {
        **without_dumps(source, inner, entries),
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
        limits.require_within(limits.FILES, len(files), msg("files"), name)
    return source_of(name, files), faults


def wanted_pattern(engines: Iterable[Engine[Any]]) -> str:
    """A regular expression that is found in the name of every file that may be read."""
    archives = "|".join(map(re.escape, SUFFIXES))
    patterns = [engine.file_pattern for engine in engines] + [rf"({archives})(\.gz)?$"]
    return "|".join(f"(?:{pattern})" for pattern in patterns)


def _is_wanted(engine: Engine[Any] | None, name: str) -> bool:
    return bool(re.search(wanted_pattern([engine] if engine else all_engines()), name))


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
    lean = cache(lambda: engine.find_for_reports(source) if engine.find_for_reports else found)
    for label, read in found.items():
        file = files.get(label)
        around = folders[str(file.path.parent) if file else label] or folders["."]
        attachments = cache(partial(_attachments_near, engine, source, around))
        yield Entry(
            engine,
            source.name,
            label,
            partial(_read_attached, engine, read, attachments, around),
            caption=cache(partial(engine.caption, file)) if file else str,
            compiled_at=cache(partial(engine.compiled_at, around)),
            size=file.size if file else sum(each.size for each in around),
            read_lean=partial(_read_among, lean, label),
            files=around,
            found_attachments=attachments,
        )


def _attachments_near(
    engine: Engine[Any], source: Source, own: Sequence[File]
) -> Sequence[Attachment]:
    """In the dump's folder, the folder above it, and the other folders of its process."""
    if engine.attaching is None or not own:
        return ()
    folder = own[0].path.parent
    has_siblings = re.fullmatch(engine.graph_pattern, folder.name)

    def is_near(other: PurePosixPath) -> bool:
        return other in (folder, folder.parent) or bool(
            has_siblings and other.parent == folder.parent
        )

    return engine.attaching.find([file for file in source.files if is_near(file.path.parent)])


def _read_attached(
    engine: Engine[Any],
    read: Callable[[], Any],
    attachments: Callable[[], Sequence[Attachment]],
    own: Sequence[File],
) -> Any:
    dump = read()
    if engine.attaching and attachments():
        return engine.attaching.attach(dump, attachments(), own, {})
    return dump


def _read_among(found: Callable[[], Mapping[str, Callable[[], Any]]], label: str) -> Any:
    return found()[label]()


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
        return tr("the file is empty")
    kind = tr("a {0} dump", wanted.title) if wanted else tr("a dump or a session that skviz reads")
    lack = tr("is not {0}", kind) if source.chosen else tr("does not hold {0}", kind)
    for other in chain(_search(source, None), _search(inner, None)) if wanted else ():
        return tr(
            "{0} but a {1} one; try `skviz {2}`", lack, other.engine.title, other.engine.command
        )
    for place, cause in out_of_reach(source, inner).items():
        return tr("{0}, unless in {1} ({2})", lack, place, cause)
    return lack
