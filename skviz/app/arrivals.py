"""Dumps that appear in a served folder while the app runs, as they do after each rerun."""

import threading
import time
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from skviz.app.address import join_address
from skviz.app.library import Library
from skviz.discovery import Entry, find_entries
from skviz.discovery.choosing import modified_at
from skviz.errors import SkvizError
from skviz.views.panels import render

SHORTEST_PAUSE_SECONDS = 1.0
PAUSE_PER_SEARCH = 20
"""A large folder is searched less often, so that watching it takes little of the time."""

Place = tuple[str, str]
"""A PATH, and a dump's label within it."""


class _Version(NamedTuple):
    """A reused pid writes into the same folder, which must not be taken for the old dump."""

    size: int
    begun_at: float
    """When its oldest file was written, since a rerun can give files of the same size."""


class _Arrival(NamedTuple):
    dump_id: str
    before: str | None
    """The id of the dump to compare it with."""


class Arrivals:
    """The folders are searched only when a browser asks."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._arrived: list[_Arrival] = []
        self._found: dict[Place, _Version] = {}
        """By the last search. A dump is offered once it has stopped changing."""
        self._offered: dict[Place, tuple[str, _Version]] = {}
        """The id of each place's newest dump, and its version."""
        self._next_search = 0.0
        self._searching = threading.Lock()

    def offer(self, seen: int, open_id: str) -> dict[str, Any]:
        """The notice for a browser that has been told of `seen` arrivals, if there are more."""
        self._search()
        arrived = list(self._arrived)
        news = [each for each in arrived[seen:] if each.dump_id != open_id] if seen >= 0 else []
        return {"count": len(arrived), "html": self._notice(news, open_id) if news else ""}

    def _notice(self, news: list[_Arrival], open_id: str) -> str:
        library = self._library
        # Of the many graphs of one rerun, the successor of the one on show is the most wanted.
        dump_id, before = next((each for each in news if each.before == open_id), news[-1])
        address = library.address_of(dump_id)
        return render(
            "templates/arrival.html",
            title=library.entry(dump_id).title,
            others=len(news) - 1,
            address=address,
            comparison=before and join_address(before, library.settings_of(before), address),
        )

    def _search(self) -> None:
        with self._searching:
            started = time.monotonic()
            if started < self._next_search:
                return
            for folder in self._library.watched:
                self._search_folder(folder)
            taken = time.monotonic() - started
            self._next_search = started + max(SHORTEST_PAUSE_SECONDS, PAUSE_PER_SEARCH * taken)

    def _search_folder(self, folder: str) -> None:
        try:
            found = find_entries(folder)
        except SkvizError:
            return  # It may be empty between two runs.
        known = {key: each for key, each in self._library.entries.items() if each.origin}
        for dump_id, each in known.items():
            if each.origin and each.origin not in self._offered:
                self._offered[each.origin] = dump_id, _version(each)
        for entry in found:
            if (place := entry.origin) is None:
                continue
            version = _version(entry)
            old_id, old_version = self._offered.get(place, ("", None))
            if version != old_version and version == self._found.get(place):
                before = self._written_over(old_id, entry) or _predecessor(entry, known)
                self._offered[place] = self._add(entry, version, before), version
            self._found[place] = version

    def _written_over(self, old_id: str, entry: Entry[Any]) -> str | None:
        """The last dump in its place that is still in memory. The others may be half-written."""
        if self._library.keep(old_id, max(_write_times(entry), default=0)):
            return old_id
        return next((each.before for each in self._arrived if each.dump_id == old_id), None)

    def _add(self, entry: Entry[Any], version: _Version, before: str | None) -> str:
        library = self._library
        dump_id = library.add_entry(entry, version=repr(tuple(version)))
        if before:
            library.flags[dump_id] = library.flags.get(before, {})
        self._arrived.append(_Arrival(dump_id, before))
        return dump_id


def _version(entry: Entry[Any]) -> _Version:
    return _Version(entry.size, min(_write_times(entry), default=0))


def _write_times(entry: Entry[Any]) -> list[float]:
    """There are none for a dump in an archive."""
    folder, label = entry.origin or ("", "")
    root = Path(folder).expanduser()
    try:
        paths = [label] if (root / label).is_file() else [str(file) for file in entry.files]
        return [(root / path).stat().st_mtime for path in paths]
    except OSError:
        return []


def _predecessor(entry: Entry[Any], known: dict[str, Entry[Any]]) -> str | None:
    """The newest earlier dump in the same PATH; of the same graph, if there is one."""
    assert entry.origin is not None
    candidates = {
        key: each
        for key, each in known.items()
        if each.engine is entry.engine and each.origin
        # The files of a dump that was written over are gone.
        if each.origin[0] == entry.origin[0] and each.label != entry.label
    }
    name = PurePosixPath(entry.label).name

    def preference(key: str) -> tuple[bool, float]:
        return PurePosixPath(candidates[key].label).name == name, modified_at(candidates[key])

    return max(candidates, key=preference, default=None)
