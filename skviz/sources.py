"""A path, an archive or an upload as a flat collection of named files."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from skviz import archives, limits
from skviz.errors import InputError
from skviz.files import File, reading
from skviz.progress import stage

StrPath = str | os.PathLike[str]


@dataclass(frozen=True)
class Source:
    """What one PATH holds."""

    name: str
    files: tuple[File, ...]
    """Sorted by path, each relative to the folder or archive."""
    chosen: File | None = None
    """Set if PATH is one plain file. `files` are then that file and those beside it."""

    @property
    def candidates(self) -> tuple[File, ...]:
        """The files that may be dumps, as opposed to their companions."""
        return (self.chosen,) if self.chosen else self.files

    def beside(self, file: File, name: str) -> File | None:
        """The file with this lower-case name in the folder of `file`, gzipped or not."""
        return self._by_place.get((file.path.parent, name))

    @cached_property
    def _by_place(self) -> dict[tuple[PurePosixPath, str], File]:
        # Reversed, so that a plain file wins over a gzipped copy of it.
        return {(file.path.parent, file.name): file for file in reversed(self.files)}


def open_source(path: StrPath) -> Source:
    """List a folder, an archive, or a file with its neighbours."""
    location = Path(path).expanduser()
    name = Path(os.path.abspath(location)).name  # noqa: PTH100 (resolving would follow links)
    with reading(path):
        if location.is_dir():
            with stage(f"Looking through {name}"):
                return Source(name, _tidy(_walk(location)))
        if not location.is_file():
            cause = "not a regular file" if location.exists() else "no such file or folder"
            raise InputError(f"{path}: {cause}")
        chosen = _on_disk(location, location.parent)
    if (members := archives.members(chosen)) is not None:
        return Source(name, _tidy(members))
    neighbours = next(os.walk(location.parent), ("", [], []))[2]
    return Source(name, _tidy(_files(location.parent, neighbours, location.parent)), chosen)


def inner_archives(source: Source) -> Source:
    """The content of the archives within `source`, each as a folder of its name."""
    files = [
        replace(member, path=archive.path / member.path)
        for archive in source.candidates
        if archive.name.endswith(archives.SUFFIXES)
        for member in archives.members(archive) or ()
    ]
    limits.require_within(limits.FILES, len(files), "files", source.name)
    return Source(source.name, _tidy(files))


def _walk(root: Path) -> Iterator[File]:
    visited: set[Path] = set()
    count = 0
    for name, folders, file_names in os.walk(root, followlinks=True):
        folder = Path(name)
        if folder.resolve() in visited:
            folders.clear()
            continue
        visited.add(folder.resolve())
        count += len(folders) + len(file_names)
        limits.require_within(limits.FILES, count, "files", root)
        depth = len(folder.relative_to(root).parts)
        limits.require_within(limits.FOLDER_DEPTH, depth, "levels of folders", root)
        folders[:] = sorted(child for child in folders if not child.startswith("."))
        yield from _files(folder, file_names, root)


def _files(folder: Path, names: Iterable[str], root: Path) -> Iterator[File]:
    for name in names:
        # Unlike Path.is_file, this passes over what we may not look at.
        if os.path.isfile(folder / name):  # noqa: PTH113
            yield _on_disk(folder / name, root)


def _on_disk(location: Path, root: Path) -> File:
    # A name that is not UTF-8 could be neither printed nor sent to a browser.
    shown = os.fsencode(location.relative_to(root).as_posix()).decode(errors="replace")
    return File(PurePosixPath(shown), location.stat().st_size, lambda: location.open("rb"))


def _tidy(files: Iterable[File]) -> tuple[File, ...]:
    """Sort, and drop the resource forks that macOS adds to archives."""
    kept = (file for file in files if not file.path.name.startswith("._"))
    return tuple(sorted(kept, key=lambda file: file.path))
