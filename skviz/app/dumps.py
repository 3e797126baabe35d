"""The dumps that a browser may open. It never names a path, so it can open only these."""

import hashlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from skviz.app.address import Address, join_address
from skviz.common.options import Settings, merge_settings
from skviz.compare_many.ranks import in_order_of_time
from skviz.discovery import Entry, discover, find_entry, preferred
from skviz.errors import UsageError
from skviz.inputs.sources import StrPath
from skviz.samples import sample_path
from skviz.sessions.format import Note
from skviz.text import msg, tr
from skviz.views.opened import from_query

SAMPLE = "sample-"
NOT_OPEN = msg("this dump is not open in this server; drop it here, or start `skviz PATH` again")


@dataclass
class DumpList:
    """Dumps that came together, and so are listed, grouped and removed together."""

    dump_ids: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    """The places beside them that gave no dump, each with the cause."""


class Dumps:
    def __init__(self) -> None:
        self.entries: dict[str, Entry[Any]] = {}
        """Those named on the command line or uploaded, by id."""
        self.flags: dict[str, Settings] = {}
        """What the command line set for each of its dumps."""
        self.lists: dict[str, DumpList] = {}
        """The command line's dumps under an empty key, and those of each upload under its own."""
        self._session_notes: dict[str, Sequence[Note]] = {}
        self.watched: list[str] = []
        """The folders in which new dumps are looked for."""
        self.home = ""
        """The address that a bare page opens, if any."""

    def add(
        self,
        path: StrPath,
        name: Callable[[Entry[Any]], Entry[Any]] = lambda entry: entry,
        list_key: str = "",
    ) -> list[str]:
        """Offer the dumps at `path`. Their ids outlive the server, so that addresses do."""
        found = discover(path)
        if found.damage and len(found.entries) == 1:
            raise found.damage  # a lone dump opens at once, with no list that would show this
        listed = self.lists.setdefault(list_key, DumpList())
        source = found.entries[0].source_name
        listed.skipped |= {f"{source} / {label}": why for label, why in found.skipped.items()}
        taken = {entry.source_name for entry in self.entries.values()}
        added = []
        for entry in found.entries:
            place = repr((Path(path).expanduser().resolve(), entry.label)).encode()
            added.append(hashlib.sha256(place).hexdigest()[:10])
            if added[-1] not in self.entries:
                named = name(entry)
                named = replace(named, source_name=_unused(named.source_name, taken))
                self._offer(added[-1], named, listed)
        return added

    def add_entry(self, entry: Entry[Any], version: str, list_key: str = "") -> str:
        """Offer a dump that has appeared since. Each version has an id of its own."""
        dump_id = hashlib.sha256(repr((entry.origin, version)).encode()).hexdigest()[:10]
        self._offer(dump_id, entry, self.lists.setdefault(list_key, DumpList()))
        return dump_id

    def _offer(self, dump_id: str, entry: Entry[Any], listed: DumpList) -> None:
        sides = {dump_id: entry}
        if entry.session:
            self._session_notes[dump_id] = entry.session.notes
        if entry.session and entry.versus:
            sides[f"{dump_id}-versus"] = replace(entry.versus, source_name=entry.source_name)
            self._session_notes[f"{dump_id}-versus"] = entry.session.versus_notes
        self.entries = self.entries | sides  # another thread may be listing them
        listed.dump_ids += sides

    def add_sample(self, name: str) -> str:
        self.entries[SAMPLE + name] = self.entry(SAMPLE + name)
        return SAMPLE + name

    def remove(self, list_key: str) -> list[str]:
        """Take a list's dumps off the server, and give their ids."""
        dump_ids = self.lists.pop(list_key, DumpList()).dump_ids
        self.entries = {key: each for key, each in self.entries.items() if key not in dump_ids}
        for dump_id in dump_ids:
            self._session_notes.pop(dump_id, None)
        return dump_ids

    def entry(self, dump_id: str) -> Entry[Any]:
        if dump_id in self.entries:
            return self.entries[dump_id]
        if not dump_id.startswith(SAMPLE):
            raise UsageError(tr(NOT_OPEN))
        name = dump_id.removeprefix(SAMPLE)
        return replace(find_entry(sample_path(name)), source_name=name)

    def settings_of(self, dump_id: str) -> Settings:
        """The command line's flags, over what a session was saved with."""
        return merge_settings(self.entry(dump_id).settings, self.flags.get(dump_id, {}))

    def address_of(self, dump_id: str) -> str:
        """Where a dump opens."""
        versus = self.address_of(f"{dump_id}-versus") if self.entry(dump_id).versus else ""
        return join_address(dump_id, self.settings_of(dump_id), versus)

    def address_for(self, dump_ids: list[str], wants_one: bool = False) -> str:
        """Where to go once these have been added; empty for the list on the start screen.

        One dump opens. Two of one engine are compared, if they were named
        or dropped one beside the other rather than found in one folder. Of two that were
        dropped together, the earlier run is A.
        """
        dump_ids = self._preferred(dump_ids)
        entries = [self.entry(dump_id) for dump_id in dump_ids]
        if len(entries) == 1:
            return self.address_of(dump_ids[0])
        if len(set(dump_ids)) == len(entries) == 2 and not wants_one and _side_by_side(*entries):
            a, b = in_order_of_time(dict(zip(dump_ids, entries, strict=True)))
            return join_address(a, self.settings_of(a), self.address_of(b))
        return ""

    def _preferred(self, dump_ids: list[str]) -> list[str]:
        """Of each PATH or dropped folder, the dumps that the user most likely means."""
        by_source: dict[object, list[Entry[Any]]] = {}
        entries = [self.entry(dump_id) for dump_id in dump_ids]
        for entry in entries:
            source = entry.origin and entry.origin[0], entry.source_name
            by_source.setdefault(source, []).append(entry)
        kept = {id(entry) for group in by_source.values() for entry in preferred(group)}
        return [key for key, entry in zip(dump_ids, entries, strict=True) if id(entry) in kept]

    def parse(self, query: str) -> Address:
        parts = dict(parse_qsl(query))
        dump_id = parts.get("dump", "")
        settings = from_query(self.entry(dump_id).engine.options, query)
        return Address(dump_id, settings, parts.get("versus", ""))


def _unused(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name} ({number})" for number in count(2))
    return next(each for each in chain([name], numbered) if each not in taken)


def _side_by_side(first: Entry[Any], second: Entry[Any]) -> bool:
    comparable = first.engine is second.engine
    paths = {entry.origin and entry.origin[0] for entry in (first, second)}
    return comparable and (first.source_name != second.source_name or len(paths) > 1)
