"""What an engine gives the command line and the app, and the list of engines."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any, Generic, TypeVar

from skviz.common.attachments import Attaching
from skviz.common.html_form import Summary
from skviz.common.options import Option, Settings
from skviz.inputs.files import File
from skviz.inputs.sources import Source

DumpT = TypeVar("DumpT")

ENGINE_NAMES = ("superkernel", "pypto", "ge")
"""Each names a package `skviz.<name>` whose `engine` module has `ENGINE`, and a package
`skviz.views.<name>` that has `VIEW`."""


class Count(int):
    """A number in a listing that is an amount and not an id.

    >>> print(Count(121504))
    121,504
    """

    def __str__(self) -> str:
        return f"{int(self):,}"


def counted(amount: int | None) -> Count | None:
    return None if amount is None else Count(amount)


@dataclass(frozen=True)
class Listing:
    """A titled table of plain text and numbers."""

    title: str
    columns: Mapping[str, str]
    """For the id of each column, its heading in the reader's language."""
    rows: Sequence[Sequence[object]]
    selections: Sequence[str] = ()
    """For each row, what it is about in the first run, such as `node:176`; or empty text."""

    @cached_property
    def is_numeric(self) -> list[bool]:
        """For each column."""
        return [
            all(isinstance(row[place], int | float | None) for row in self.rows)
            for place in range(len(self.columns))
        ]


@dataclass(frozen=True)
class Comparison:
    """Two runs side by side, as `skviz compare` and the app's Compare tab report them."""

    differs: bool
    data: Mapping[str, Any]
    """The JSON output."""
    summary: Sequence[str]
    listings: Sequence[Listing] = ()
    parting: tuple[int, int] | None = None
    """The first decision that differs, as a step of each run."""
    skipped: Sequence[str] = ()
    """The lines of the summary that name what could not be compared."""
    is_worse: bool | None = None
    """Whether B is worse than A by the engine's own measure. None if that cannot be told."""

    def _repr_html_(self) -> str:
        first = next((each for each in self.listings if each.rows), Listing("", {}, ()))
        headline, *lines = self.summary
        return Summary(headline, lines, list(first.columns.values()), first.rows).html()


@dataclass(frozen=True)
class Engine(Generic[DumpT]):
    name: str
    title: str
    """As in "a SuperKernel dump"."""
    command: str
    """The subcommand that reports on its dumps."""
    options: tuple[Option, ...]
    dump_type: type[DumpT]
    """A frozen msgspec Struct of what was read. Sessions store it, so it is a stable format, and
    it holds no local path, user or host name or device address, and no pid that `without_pids`
    leaves in."""
    file_pattern: str
    """A regular expression, valid in JavaScript too, that is found in the lower-case name of every
    file that the engine may read. Only those files of a dropped folder are uploaded."""
    find: Callable[[Source], Mapping[str, Callable[[], DumpT]]]
    """The dumps in a source: the path of each within it, and a function that reads it. Finding is
    quick and refuses nothing; a dump that is recognised but unusable is refused when it is read."""
    compare: Callable[[DumpT, Settings, DumpT, Settings], Comparison]
    find_for_reports: Callable[[Source], Mapping[str, Callable[[], DumpT]]] | None = None
    """The same dumps, read without the large parts that only the app and the exports need."""
    rank: Callable[[Iterable[tuple[str, DumpT]]], Comparison | None] | None = None
    """Orders named dumps from best to worst, or gives None if they hold nothing to go by."""
    fingerprint: Callable[[DumpT, Settings], str] | None = None
    """Equal for runs that compare as the same. Without it, many dumps are grouped by all that
    they hold."""
    anonymise: Callable[[Sequence[tuple[DumpT, Settings]]], list[tuple[DumpT, Settings]]] | None = (
        None
    )
    """Replaces confidential names, the same way in all the given runs."""
    preferred: Callable[[Sequence[str]], Sequence[str]] = lambda labels: labels
    """Of the labels that fit what a user named, those that the user most likely means."""
    caption: Callable[[File], str] = lambda file: ""
    """What users call the dump in this file, where its path does not say: a kernel's name.
    It may read the file, and refuses nothing."""
    compiled_at: Callable[[Sequence[File]], str] = lambda files: ""
    """When the dump among these files was made, as `2026-12-31 08:47:19`; empty if none says."""
    graph_pattern: str = ""
    """Matches the name of a graph's folder, if each process of a job dumps several."""
    without_pids: Callable[[str], str] | None = None
    """For an engine whose dumps quote pids: takes them out of a text, changing no decision."""
    start_workers: Callable[[DumpT], None] = lambda dump: None
    """Starts the processes that its advice will need, so that they get ready during the replay."""
    attaching: Attaching[DumpT] | None = None
    graph_identity: Callable[[DumpT], object] | None = None
    """What notes are filed under: data that is the same for a graph whatever files lie beside it,
    in a session too, and in every release. By default, `as_format_1`."""
    as_format_1: Callable[[DumpT], object] = lambda dump: dump
    """The data that release 0.1.0 made of the same files. It filed notes under a digest of that."""


def engine_named(name: str) -> Engine[Any]:
    """Import an engine, only once it is needed."""
    engine: Engine[Any] = import_module(f"skviz.{name}.engine").ENGINE
    return engine


def all_engines() -> list[Engine[Any]]:
    return [engine_named(name) for name in ENGINE_NAMES]
