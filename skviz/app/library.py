"""The dumps that a browser may open, and the runs made of them.

An *address* is a query string: `dump=<id>`, the settings, and perhaps `versus=<another address>`.
A browser never names a path, so it can open only what was added here.
"""

import gzip
import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlencode

import msgspec

from skviz.app.cache import Cache
from skviz.common.options import Kind, Settings, merge_settings, parse_settings, run_borrowing
from skviz.compare_many.ranks import in_order_of_time
from skviz.discovery import Entry, discover, find_entry, preferred
from skviz.errors import UsageError, naming
from skviz.inputs.sources import StrPath
from skviz.samples import sample_path
from skviz.sessions.notes import Notebook
from skviz.text import msg, tr
from skviz.text.language import current_language
from skviz.views.base import RunView, view_named
from skviz.views.opened import Opened, as_query
from skviz.views.scene import Scene
from skviz.work.jobs import foreground
from skviz.work.progress import stage

CACHED_DUMPS = 4
CACHED_RUNS = 6
SAMPLE = "sample-"
NOT_OPEN = msg("this dump is not open in this server; drop it here, or start `skviz PATH` again")


@dataclass(frozen=True)
class _Loaded:
    dump: Any
    prepared: Any
    notebook: Notebook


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
        self.skipped: dict[str, str] = {}
        """The places beside the entries that gave no dump, each with the cause."""
        self.watched: list[str] = []
        """The folders in which new dumps are looked for."""
        self.home = ""
        """The address that a bare page opens, if any."""
        self._loaded: Cache[_Loaded] = Cache(CACHED_DUMPS)
        self._runs: Cache[Opened] = Cache(CACHED_RUNS, lambda opened: opened.run.act("cancel"))
        self._pairs: Cache[Opened] = Cache(2)
        self._scenes: Cache[bytes] = Cache(2 * CACHED_RUNS)

    def add(
        self, path: StrPath, name: Callable[[Entry[Any]], Entry[Any]] = lambda entry: entry
    ) -> list[str]:
        """Offer the dumps at `path`. Their ids outlive the server, so that addresses do."""
        found = discover(path)
        if found.damage and len(found.entries) == 1:
            raise found.damage  # a lone dump opens at once, with no list that would show this
        source = found.entries[0].source_name
        self.skipped |= {f"{source} / {label}": why for label, why in found.skipped.items()}
        added = []
        for entry in found.entries:
            place = repr((Path(path).expanduser().resolve(), entry.label)).encode()
            dump_id = hashlib.sha256(place).hexdigest()[:10]
            self.entries[dump_id] = name(entry)
            if entry.versus:
                self.entries[f"{dump_id}-versus"] = entry.versus
            added.append(dump_id)
        return added

    def add_entry(self, entry: Entry[Any], version: str) -> str:
        """Offer a dump that has appeared since. Each version has an id of its own."""
        dump_id = hashlib.sha256(repr((entry.origin, version)).encode()).hexdigest()[:10]
        self.entries = {**self.entries, dump_id: entry}  # another thread may be listing them
        return dump_id

    def add_sample(self, name: str) -> str:
        self.entries[SAMPLE + name] = self.entry(SAMPLE + name)
        return SAMPLE + name

    def remove(self, dump_ids: list[str]) -> None:
        for dump_id in dump_ids:
            self.entries.pop(dump_id, None)
            self.entries.pop(f"{dump_id}-versus", None)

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

    def address_for(self, dump_ids: list[str]) -> str:
        """Where to go once these have been added; empty for the list on the start screen.

        One dump opens. Two of an engine that can compare them are compared, if they were named
        or dropped one beside the other rather than found in one folder. Of two that were
        dropped together, the earlier run is A.
        """
        dump_ids = self._preferred(dump_ids)
        entries = [self.entry(dump_id) for dump_id in dump_ids]
        if len(entries) == 1:
            return self.address_of(dump_ids[0])
        if len(set(dump_ids)) == len(entries) == 2 and _side_by_side(*entries):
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
        values = parse_qs(query, keep_blank_values=True)
        dump_id = values.pop("dump", [""])[-1]
        versus = values.pop("versus", [""])[-1]
        options = self.entry(dump_id).engine.options
        raw = {
            option.name: values[option.name]
            if option.kind is Kind.LIST
            else values[option.name][-1]
            for option in options
            if option.name in values
        }
        return Address(dump_id, parse_settings(options, raw), versus)

    def load(self, dump_id: str) -> _Loaded:
        def read() -> _Loaded:
            entry = self.entry(dump_id)
            dump = entry.read()
            with naming(entry.label):
                prepared = view_named(entry.engine.name).prepare(dump)
            notebook = Notebook(entry.engine.as_format_1(dump), entry.session)
            return _Loaded(dump, prepared, notebook)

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
        versus = run_borrowing(
            lambda settings: self._run(replace(other, settings=settings)),
            other.settings,
            address.settings,
        )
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
        """Make what a browser will ask for, before it does."""
        self.scene(address)
        if self._run(address).run.is_long:
            self.steps(address)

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
            return self._runs.get((address.alone, current_language()), run)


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
