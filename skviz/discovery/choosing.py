"""Choosing among the dumps of a PATH, as `--choose` does."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from skviz.common.engine import Engine
from skviz.discovery.entry import Entry
from skviz.discovery.search import find_entries
from skviz.errors import UsageError
from skviz.inputs.sources import StrPath
from skviz.text import tr

LISTED_CHOICES = 8
LATEST = "latest"


def find_entry(
    path: StrPath, engine: Engine[Any] | None = None, choice: str | None = None
) -> Entry[Any]:
    """The one dump at `path`. Among several, it is the one that `choice` fits."""
    entries = find_entries(path, engine)
    fitting = preferred(entries if choice is None else choose(entries, choice, str(path)))
    if fitting[1:]:
        raise UsageError(
            tr(
                "{0} holds {1} dumps; name one with --choose: {2}",
                path,
                len(fitting),
                _listed(fitting),
            )
        )
    return fitting[0]


def choose(entries: Sequence[Entry[Any]], choice: str, holder: str) -> list[Entry[Any]]:
    """The dumps that `choice` fits best: by label, folder, caption, or a part of those."""
    if choice == LATEST and not any(f"/{LATEST}/" in f"/{each.label}/" for each in entries):
        return [latest(entries, holder)]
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
    raise UsageError(
        tr(
            "{0} holds no dump called {1}; name one with --choose: {2}",
            holder,
            repr(choice),
            _listed(entries),
        )
    )


def latest(entries: Sequence[Entry[Any]], holder: str) -> Entry[Any]:
    """The newest dump: by the time in its logs or, unless all have one, by its files' dates."""
    if all(entry.compiled_at() for entry in entries):
        return max(entries, key=lambda entry: (entry.compiled_at(), modified_at(entry)))
    if entries[1:] and not all(map(modified_at, entries)):
        message = tr(
            "{0} does not say which dump is the latest; name one with --choose: {1}",
            holder,
            _listed(entries),
        )
        raise UsageError(message)
    return max(entries, key=modified_at)


def modified_at(entry: Entry[Any]) -> float:
    """When its folder or file was last written, or 0 for one in an archive."""
    try:
        return Path(*entry.origin).stat().st_mtime if entry.origin else 0
    except OSError:
        return 0


def preferred(entries: Sequence[Entry[Any]]) -> list[Entry[Any]]:
    """Without those that their engine takes for less likely, such as a compiler's early stages."""
    engines = {entry.engine.name: entry.engine for entry in entries}
    labels = [entry.label for entry in entries]
    kept = {name: set(engine.preferred(labels)) for name, engine in engines.items()}
    return [entry for entry in entries if entry.label in kept[entry.engine.name]]


def _listed(entries: Sequence[Entry[Any]]) -> str:
    titles = [entry.title for entry in entries[:LISTED_CHOICES]]
    more = ", …" if entries[LISTED_CHOICES:] else ""
    return ", ".join(titles) + more
