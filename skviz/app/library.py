"""The runs that the server has made of its dumps. All are cached, and made again on demand."""

import gzip
import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import msgspec

from skviz.app.address import Address, join_address
from skviz.app.box_changes import SentBoxes
from skviz.app.cache import Cache
from skviz.app.dumps import Dumps
from skviz.common.engine import Engine
from skviz.common.options import run_borrowing
from skviz.errors import MissingSettingsError, naming
from skviz.sessions.format import Note
from skviz.sessions.notes import Notebook
from skviz.text import tr
from skviz.text.language import current_language
from skviz.views.base import RunView, view_named
from skviz.views.columns import as_lines, in_columns
from skviz.views.opened import Opened
from skviz.work.jobs import foreground
from skviz.work.progress import stage

CACHED_DUMPS = 4
CACHED_RUNS = 6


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


class VersusLacksSettingsError(MissingSettingsError):
    """It is the other side of the comparison that lacks them."""


class Library(Dumps):
    def __init__(self) -> None:
        super().__init__()
        self._loaded: Cache[_Loaded] = Cache(CACHED_DUMPS)
        self._runs: Cache[Opened] = Cache(CACHED_RUNS, lambda opened: opened.run.act("cancel"))
        self._sent = SentBoxes()
        self._pairs: Cache[Opened] = Cache(2)
        self._scenes: Cache[bytes] = Cache(2 * CACHED_RUNS)

    def keep(self, dump_id: str, written_over_at: float) -> bool:
        """Hold on to a dump whose files are gone, if it had been read by then."""
        loaded = self._loaded.peek(dump_id)
        if loaded is None or loaded.read_at > written_over_at:
            return False
        dump = loaded.dump
        kept = replace(self.entries[dump_id], read=lambda: dump, read_lean=None, origin=None)
        self.entries = self.entries | {dump_id: kept}
        return True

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

    def scene(self, address: Address, whole: bool = False, held: str = "") -> bytes:
        """Gzipped. Of a long run only the ending, unless it must be `whole`.

        `held` is the token of the scene that the browser has.
        """
        is_cut = not whole and self._run(address).run.is_long

        def make(run: RunView) -> dict[str, Any]:
            return self._sent.shortened(in_columns(run.ending() if is_cut else run.scene()), held)

        return self._packed(address, tr("Laying out the graph"), (is_cut, held), make)

    def steps(self, address: Address) -> bytes:
        """The same, with all the steps, for a player that has the boxes and edges."""
        return self._packed(address, tr("Describing the steps"), "steps", _without_graph)

    def prepare(self, address: Address) -> None:
        """Make the first things that a browser will ask for, before it does."""
        self.scene(address)
        self._run(address).run.answer()  # which compiles its templates

    def close(self) -> None:
        self._runs.trim(0)

    def _packed(
        self,
        address: Address,
        label: str,
        kind: Hashable,
        make: Callable[[RunView], dict[str, Any]],
    ) -> bytes:
        def encode() -> bytes:
            run = self._run(address).run
            with stage(label):
                return gzip.compress(as_lines(make(run)), compresslevel=1)

        with foreground():
            return self._scenes.get((address.alone, kind, current_language()), encode)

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


def _without_graph(run: RunView) -> dict[str, Any]:
    return in_columns(msgspec.structs.replace(run.scene(), boxes=(), edges=()))
