"""Reading and comparing many dumps, on other cores if they are large."""

import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from skviz.common.engine import Comparison, engine_named
from skviz.common.options import Settings
from skviz.discovery import Entry, discover
from skviz.errors import InputError, SkvizError
from skviz.inputs.limits import MB
from skviz.sessions.format import digest
from skviz.text import tr
from skviz.work.pool import Workers
from skviz.work.progress import stage

T = TypeVar("T")

WORTHWHILE_BYTES = 40 * MB
"""Less is read in about the time that starting the workers takes."""


class _Location(NamedTuple):
    """Where any process finds a dump again."""

    reading: str
    """Unique to one `Reader`, since workers outlive it and files may change."""
    engine: str
    path: str
    label: str


class Reader:
    """Dumps of one engine, by their positions. One that is refused goes into `refusals`."""

    def __init__(self, entries: Mapping[int, Entry[Any]]) -> None:
        self.refusals: dict[int, str] = {}
        reading = secrets.token_hex()
        self._runs: dict[int, tuple[_Location, Settings]] = {}
        for place, entry in entries.items():
            assert entry.origin is not None
            self._runs[place] = _Location(reading, entry.engine.name, *entry.origin), entry.settings
        size = sum(entry.size for entry in entries.values())
        self._workers = Workers(is_worthwhile=size > WORTHWHILE_BYTES)

    def fingerprints(self) -> dict[int, str]:
        return self._run_all(tr("Reading the dumps"), _fingerprint, self._runs)

    def compare(self, first: int, others: Iterable[int]) -> dict[int, Comparison]:
        """`first` as A, with each of the others as B."""
        pairs = {place: (*self._runs[first], *self._runs[place]) for place in others}
        return self._run_all(tr("Comparing the dumps"), _compare, pairs)

    def close(self) -> None:
        _read.cache_clear()
        _entries.cache_clear()

    def _run_all(
        self, label: str, work: Callable[..., T], arguments: Mapping[int, Sequence[object]]
    ) -> dict[int, T]:
        results: dict[int, T] = {}
        with stage(label, len(arguments)) as progress:
            tasks = {
                place: self._workers.start(_or_refusal, work, *each)
                for place, each in arguments.items()
            }
            for place, task in tasks.items():
                result = task.result()
                if isinstance(result, SkvizError):
                    self.refusals[place] = str(result)
                else:
                    results[place] = result
                progress.done += 1
        return results


def _or_refusal(work: Callable[..., T], *arguments: object) -> T | SkvizError:
    try:
        return work(*arguments)
    except SkvizError as refusal:
        return refusal


def _fingerprint(location: _Location, settings: Settings) -> str:
    dump, fingerprint = _read(location), engine_named(location.engine).fingerprint
    return fingerprint(dump, settings) if fingerprint else digest([dump, settings])


def _compare(a: _Location, settings_a: Settings, b: _Location, settings_b: Settings) -> Comparison:
    return engine_named(a.engine).compare(_read(a), settings_a, _read(b), settings_b)


@lru_cache(maxsize=2)
def _read(location: _Location) -> Any:
    entry = _entries(location._replace(label="")).get(location.label)
    if entry is None:
        raise InputError(tr("{0}: it is no longer there", location.label))
    return entry.read_for_report()


@lru_cache(maxsize=1)
def _entries(source: _Location) -> dict[str, Entry[Any]]:
    found = discover(source.path, engine_named(source.engine))
    return {entry.label: entry for entry in found.entries}
