"""A path, an archive or an upload as a flat collection of named files."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from skviz import archives, limits
from skviz.errors import InputError
from skviz.files import File, readable, reading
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
    closed_folders: tuple[str, ...] = ()
    """Those that could not be listed, each with the cause."""

    @property
    def candidates(self) -> tuple[File, ...]:
        """The files that may be dumps, as opposed to their companions."""
        return (self.chosen,) if self.chosen else self.files

    def beside(self, file: File, name: str) -> File | None:
        """The file with this lower-case name in the folder of `file`, gzipped or not."""
        return self._by_place.get((file.path.parent, name))

    @cached_property
    def _by_place(self) -> dict[tuple[PurePosixPath, str], File]:
        return {(file.path.parent, file.name): file for file in self.files}


def open_source(path: StrPath, is_wanted: Callable[[str], object] = bool) -> Source:
    """List a folder, an archive, or a file with its neighbours.

    `is_wanted` says, of a `File.name`, whether a reader may ask for that member of an archive.
    """
    if not os.fspath(path):
        raise InputError("PATH is empty")  # as from an unset variable; pathlib takes it for `.`
    location = Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib raises for `~nobody`)
    name = _shown(Path(os.path.abspath(location)).name)  # noqa: PTH100 (resolve follows links)
    with reading(_shown(path)):
        if location.is_dir():
            return _folder(location, name)
        if not location.is_file():
            cause = "not a regular file" if location.exists() else "no such file or folder"
            raise InputError(f"{_shown(path)}: {cause}")
        chosen = _on_disk(location, location.parent)
    if (members := archives.members(chosen, is_wanted)) is not None:
        return Source(name, _tidy(replace(member, archive=name) for member in members))
    neighbours = next(os.walk(location.parent), ("", [], []))[2]
    return Source(name, _tidy(_files(location.parent, neighbours, location.parent)), chosen)


def archives_in(source: Source) -> list[File]:
    """Those that are named as archives, and have not been unpacked where they lie."""
    folders = {str(folder).lower() for file in source.files for folder in file.path.parents}
    return [
        file
        for file in source.candidates
        for suffix in archives.SUFFIXES
        if file.name.endswith(suffix)
        and str(file.path.parent / file.name.removesuffix(suffix)).lower() not in folders
    ]


def open_archives(
    name: str, packed: Iterable[File], is_wanted: Callable[[str], object] = bool
) -> Source:
    """The content of these archives, each as a folder of its name."""
    files: list[File] = []
    for archive in packed:
        members = archives.members(archive, is_wanted)
        if members is None:
            raise InputError(f"{archive}: empty, damaged, or not a zip or tar archive")
        files += (replace(member, path=archive.path / member.path) for member in members)
        limits.require_within(limits.FILES, len(files), "files", name)
    return Source(name, _tidy(files))


def _folder(location: Path, name: str) -> Source:
    faults: list[OSError] = []
    with stage(f"Looking through {name}"):
        files = _tidy(_walk(location, faults.append))
    closed = (f"{_shown(fault.filename)} ({fault.strerror})" for fault in faults)
    return Source(name, files, closed_folders=tuple(closed))


def _walk(root: Path, on_fault: Callable[[OSError], None]) -> Iterator[File]:
    visited: set[Path] = set()
    count = 0
    for name, folders, file_names in os.walk(root, onerror=on_fault, followlinks=True):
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
    path = PurePosixPath(_shown(location.relative_to(root).as_posix()))
    return File(path, location.stat().st_size, lambda: location.open("rb"), is_on_disk=True)


def _shown(path: StrPath) -> str:
    return readable(os.fsencode(path))


def _tidy(files: Iterable[File]) -> tuple[File, ...]:
    """Sort, without macOS's resource forks or gzipped copies. An appended member wins."""
    by_path = {str(file): file for file in files if not file.path.name.startswith("._")}
    copies = {f"{path}.gz" for path in by_path}
    kept = (file for path, file in by_path.items() if path not in copies)
    return tuple(sorted(kept, key=lambda file: file.path))
