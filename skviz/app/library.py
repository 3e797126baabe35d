"""The dumps that a browser may open, and the runs made of them.

An *address* is a query string: `dump=<id>`, the settings, and perhaps `versus=<another address>`.
A browser never names a path, so it can open only what was added here.
"""

import gzip
import hashlib
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, count
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode

import msgspec

from skviz.app.cache import Cache
from skviz.common.engine import Engine
from skviz.common.options import Settings, merge_settings, run_borrowing
from skviz.compare_many.ranks import in_order_of_time
from skviz.discovery import Entry, discover, find_entry, preferred
from skviz.errors import MissingSettingsError, UsageError, naming
from skviz.inputs.sources import StrPath
from skviz.samples import sample_path
from skviz.sessions.format import Note
from skviz.sessions.notes import Notebook
from skviz.text import msg, tr
from skviz.text.language import current_language
from skviz.views.base import RunView, view_named
from skviz.views.opened import Opened, as_query, from_query
from skviz.views.scene import Scene
from skviz.work.jobs import foreground
from skviz.work.progress import stage

CACHED_DUMPS = 4
CACHED_RUNS = 6
SAMPLE = "sample-"
NOT_OPEN = msg("this dump is not open in this server; drop it here, or start `skviz PATH` again")


@dataclass(frozen=True)
class _Loaded:
    engine: Engine[Any]
    dump: Any
    prepared: Any
    session_notes: Sequence[Note]
    read_at: float = field(default_factory=time.time)

    @cached_property
    def notebook(self) -> Notebook:
        """Opened on first use, which is while the browser reads the first scene."""
        notebook = Notebook(self.engine, self.dump, self.session_notes)
        notebook.adopt()
        return notebook


@dataclass
class DumpList:
    """Dumps that came together, and so are listed, grouped and removed together."""

    dump_ids: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    """The places beside them that gave no dump, each with the cause."""


class VersusLacksSettingsError(MissingSettingsError):
    """It is the other side of the comparison that lacks them."""


def join_address(dump_id: str, settings: Settings, versus: str = "") -> str:
    parts = [urlencode({"dump": dump_id}), as_query(settings)]
    parts.append(urlencode({"versus": versus}) if versus else "")
    return "&".join(filter(None, parts))


@dataclass(frozen=True)
class Address:
    dump_id: str
    settings: Settings
    versus: str

    @property
    def alone(self) -> str:
        """Without the comparison, spelled in one way only."""
        return join_address(self.dump_id, self.settings)


class Library:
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
        self._loaded: Cache[_Loaded] = Cache(CACHED_DUMPS)
        self._runs: Cache[Opened] = Cache(CACHED_RUNS, lambda opened: opened.run.act("cancel"))
        self._pairs: Cache[Opened] = Cache(2)
        self._scenes: Cache[bytes] = Cache(2 * CACHED_RUNS)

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

    def keep(self, dump_id: str, written_over_at: float) -> bool:
        """Hold on to a dump whose files are gone, if it had been read by then."""
        loaded = self._loaded.peek(dump_id)
        if loaded is None or loaded.read_at > written_over_at:
            return False
        dump = loaded.dump
        kept = replace(self.entries[dump_id], read=lambda: dump, read_lean=None, origin=None)
        self.entries = self.entries | {dump_id: kept}
        return True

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

        One dump opens. Two of an engine that can compare them are compared, if they were named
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

    def load(self, dump_id: str) -> _Loaded:
        def read() -> _Loaded:
            entry = self.entry(dump_id)
            dump = entry.read()
            with naming(entry.label):
                prepared = view_named(entry.engine.name).prepare(dump)
            return _Loaded(entry.engine, dump, prepared, self._session_notes.get(dump_id, ()))

        return self._loaded.get(dump_id, read)

    def check(self, address: Address) -> None:
        """Refuse what `open` would, as soon as that can be told."""
        entry = self.entry(address.dump_id)
        check = view_named(entry.engine.name).check
        if check is None or address.versus:
            self.open(address)
            return
        prepared = self.load(address.dump_id).prepared
        with naming(entry.label):
            check(prepared, address.settings)

    def open(self, address: Address) -> Opened:
        opened = self._run(address)
        if not address.versus:
            return opened
        other = self.parse(address.versus)
        try:
            versus = run_borrowing(
                lambda settings: self._run(replace(other, settings=settings)),
                other.settings,
                address.settings,
            )
        except MissingSettingsError as missing:
            raise VersusLacksSettingsError(str(missing), missing.names) from missing
        recorded = opened.recorded_settings
        is_recorded = other.dump_id == address.dump_id and versus.recorded_settings is None
        if is_recorded and recorded is not None:
            # The reader may since have chosen another leaf or graph.
            versus = self._run(replace(other, settings=recorded))
        swapped = join_address(other.dump_id, versus.settings, address.alone)
        return self._pairs.get(
            (swapped, current_language()),
            lambda: replace(opened, versus=versus, swapped_address=swapped),
        )

    def scene(self, address: Address, whole: bool = False) -> bytes:
        """As gzipped JSON. Of a long run only the ending, unless it must be `whole`."""
        is_cut = not whole and self._run(address).run.is_long
        return self._packed(address, tr("Laying out the graph"), _ending if is_cut else _whole)

    def steps(self, address: Address) -> bytes:
        """The same, with all the steps, for a player that has the boxes and edges."""
        return self._packed(address, tr("Describing the steps"), _without_graph)

    def prepare(self, address: Address) -> None:
        """Make the first thing that a browser will ask for, before it does."""
        self.scene(address)

    def close(self) -> None:
        self._runs.trim(0)

    def _packed(self, address: Address, label: str, make: Callable[[RunView], Scene]) -> bytes:
        def encode() -> bytes:
            run = self._run(address).run
            with stage(label):
                return gzip.compress(msgspec.json.encode(make(run)), compresslevel=1)

        with foreground():
            return self._scenes.get((address.alone, make, current_language()), encode)

    def _run(self, address: Address) -> Opened:
        def run() -> Opened:
            entry = self.entry(address.dump_id)
            loaded = self.load(address.dump_id)
            with stage(tr("Replaying")), naming(entry.label):
                made = view_named(entry.engine.name).run(loaded.prepared, address.settings)
            return Opened(entry, loaded.dump, address.settings, made)

        with foreground():
            # A run serves every language. The copy drops the text that `Opened` has cached.
            return replace(self._runs.get(address.alone, run))


def _unused(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name} ({number})" for number in count(2))
    return next(each for each in chain([name], numbered) if each not in taken)


def _whole(run: RunView) -> Scene:
    return run.scene()


def _ending(run: RunView) -> Scene:
    return run.ending()


def _without_graph(run: RunView) -> Scene:
    return msgspec.structs.replace(run.scene(), boxes=(), edges=())


def _side_by_side(first: Entry[Any], second: Entry[Any]) -> bool:
    comparable = first.engine is second.engine and first.engine.compare is not None
    paths = {entry.origin and entry.origin[0] for entry in (first, second)}
    return comparable and (first.source_name != second.source_name or len(paths) > 1)
