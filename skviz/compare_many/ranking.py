"""Ordering many dumps from best to worst, for an engine that can."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from skviz.common.engine import Comparison, Engine
from skviz.discovery import Entry
from skviz.errors import SkvizError


def rank_dumps(entries: Sequence[Entry[Any]], names: Sequence[str]) -> Comparison | None:
    """Those that cannot be read are passed over, since grouping lists them with the cause."""
    engine = next((entry.engine for entry in entries if entry.engine.rank), None)
    if engine is None or engine.rank is None:
        return None
    return engine.rank(_readable(engine, entries, names))


def _readable(
    engine: Engine[Any], entries: Sequence[Entry[Any]], names: Sequence[str]
) -> Iterator[tuple[str, Any]]:
    for entry, name in zip(entries, names, strict=True):
        if entry.engine.name == engine.name:
            with suppress(SkvizError):
                yield name, entry.read_for_report()
