"""The places under a PATH that may hold a dump but give none, each with the cause."""

import re
from collections.abc import Iterable
from itertools import chain
from pathlib import PurePosixPath
from typing import Any

from skviz.discovery.entry import Entry
from skviz.inputs.sources import Source, archives_in
from skviz.text import tr

OTHER_ARCHIVES = (".7z", ".rar", ".zst", ".lz4")

_DIGITS = re.compile("[0-9]+")


def out_of_reach(source: Source, inner: Source) -> dict[str, str]:
    """The folders and archives that skviz cannot look into. `inner` is the opened archives."""
    files = chain(source.candidates, inner.files)
    foreign = (file for file in files if file.name.endswith(OTHER_ARCHIVES))
    return {
        **source.unreadable,
        **{str(file): tr("only zip and tar archives are read; unpack it") for file in foreign},
        **{str(file): tr("it is nested too deeply; unpack it") for file in archives_in(inner)},
    }


def without_dumps(source: Source, inner: Source, entries: Iterable[Entry[Any]]) -> dict[str, str]:
    """The folders without a dump whose names differ only in digits from one that has a dump."""

    def with_parents(paths: Iterable[PurePosixPath]) -> set[PurePosixPath]:
        return {each for path in set(paths) for each in (path, *path.parents)}

    holding = with_parents(PurePosixPath(entry.label) for entry in entries)
    patterns = {_DIGITS.sub("0", str(path)) for path in holding}
    explained = holding | with_parents(map(PurePosixPath, out_of_reach(source, inner)))
    parents = (file.path.parent for file in chain(source.candidates, inner.files))
    return {
        str(folder): tr("it holds no dump")
        for folder in with_parents(chain(parents, source.empty_folders)) - explained
        if folder.parent in holding and _DIGITS.sub("0", str(folder)) in patterns
    }
