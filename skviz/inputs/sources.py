"""A path, an archive or an upload as a flat collection of named files."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from io import BufferedReader
from pathlib import Path, PurePosixPath

from skviz.errors import InputError
from skviz.inputs import archives, limits
from skviz.inputs.files import File, readable, reading
from skviz.text import msg, tr
from skviz.work.progress import stage

StrPath = str | os.PathLike[str]
_OnFault = Callable[[OSError], None]


@dataclass(frozen=True)
class Source:
    """What one PATH holds."""

    name: str
    files: tuple[File, ...]
    """Sorted by path, each relative to the folder or archive."""
    chosen: File | None = None
    """Set if PATH is one plain file. `files` are then that file and those beside it."""
    unreadable: Mapping[str, str] = field(default_factory=dict)
    """The folders and links that could not be looked into, each with the cause."""
    empty_folders: tuple[PurePosixPath, ...] = ()
    folder: Path | None = None
    """Where `chosen` lies, so that a companion can be looked for in a folder below it."""

    @property
    def candidates(self) -> tuple[File, ...]:
        """The files that may be dumps, as opposed to their companions."""
        return (self.chosen,) if self.chosen else self.files

    def beside(self, file: File, name: str) -> File | None:
        """The file with this lower-case name in the folder of `file`, gzipped or not."""
        return self.at(file.path.parent, name)

    def at(self, folder: PurePosixPath, name: str) -> File | None:
        """The same for any folder of the source."""
        if self.folder and folder.name:
            below = _files_in(self.folder / folder, self.folder)
            return next((file for file in below if file.name == name), None)
        return self._by_place.get((folder, name))

    @cached_property
    def _by_place(self) -> dict[tuple[PurePosixPath, str], File]:
        return {(file.path.parent, file.name): file for file in self.files}


def open_source(path: StrPath, is_wanted: Callable[[str], object] = bool) -> Source:
    """List a folder, an archive, or a file with its neighbours.

    `is_wanted` says, of a `File.name`, whether a reader may ask for that member of an archive.
    """
    if not os.fspath(path):
        raise InputError(tr("PATH is empty"))  # as from an unset variable; pathlib takes it for `.`
    location = Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib raises for `~nobody`)
    name = _shown(Path(os.path.abspath(location)).name)  # noqa: PTH100 (resolve follows links)
    with reading(_shown(path)):
        if location.is_dir():
            return _folder(location, name)
        if not location.is_file():
            cause = tr("not a regular file") if location.exists() else tr("no such file or folder")
            raise InputError(f"{_shown(path)}: {cause}")
        chosen = _on_disk(location, location.parent)
    if (members := archives.members(chosen, is_wanted)) is not None:
        return Source(name, _tidy(replace(member, archive=name) for member in members))
    neighbours = _files_in(location.parent, location.parent)
    return Source(name, neighbours, chosen, folder=location.parent)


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


def open_archive(archive: File, is_wanted: Callable[[str], object] = bool) -> list[File]:
    """The content of an archive that lies in a source, as a folder of its name."""
    members = archives.members(archive, is_wanted)
    if members is None:
        raise InputError(tr("{0}: empty, damaged, or not a zip or tar archive", archive))
    return [replace(member, path=archive.path / member.path) for member in members]


def source_of(name: str, files: Iterable[File]) -> Source:
    return Source(name, _tidy(files))


def _folder(root: Path, name: str) -> Source:
    files: list[File] = []
    empty: list[PurePosixPath] = []
    faults: list[OSError] = []
    with stage(tr("Looking through {0}", name)):
        for folder, names, is_empty in _walk(root, faults.append):
            files += _files(folder, names, root, faults.append)
            if is_empty:
                empty.append(_relative(folder, root))
    unreadable = {
        str(_relative(Path(fault.filename), root)): str(fault.strerror) for fault in faults
    }
    return Source(name, _tidy(files), unreadable=unreadable, empty_folders=tuple(empty))


def _walk(root: Path, on_fault: _OnFault) -> Iterator[tuple[Path, list[str], bool]]:
    """Each folder, the names of its files, and whether it is empty."""
    visited: set[Path] = set()
    count = 0
    for name, folders, file_names in os.walk(root, onerror=on_fault, followlinks=True):
        folder = Path(name)
        if folder.resolve() in visited:
            folders.clear()
            continue
        visited.add(folder.resolve())
        count += len(folders) + len(file_names)
        limits.require_within(limits.FILES, count, msg("files"), root)
        depth = len(folder.relative_to(root).parts)
        limits.require_within(limits.FOLDER_DEPTH, depth, msg("levels of folders"), root)
        folders[:] = sorted(child for child in folders if not child.startswith("."))
        yield folder, file_names, not (folders or file_names)


def _files_in(folder: Path, root: Path) -> tuple[File, ...]:
    names = next(os.walk(folder), ("", [], []))[2]
    return _tidy(_files(folder, names, root))


def _files(
    folder: Path, names: Iterable[str], root: Path, on_fault: _OnFault = lambda fault: None
) -> Iterator[File]:
    for name in names:
        try:
            if stat.S_ISREG((folder / name).stat().st_mode):
                yield _on_disk(folder / name, root)
        except OSError as fault:
            on_fault(fault)


def _on_disk(location: Path, root: Path) -> File:
    path = _relative(location, root)
    opener = partial(_open_bytes, location)  # a lambda could not be sent to a worker
    size = location.stat().st_size
    return File(path, size, opener, is_link=location.is_symlink(), is_on_disk=True)


def _open_bytes(location: Path) -> BufferedReader:
    return location.open("rb")


def _relative(location: Path, root: Path) -> PurePosixPath:
    return PurePosixPath(_shown(location.relative_to(root).as_posix()))


def _shown(path: StrPath) -> str:
    return readable(os.fsencode(path))


def _tidy(files: Iterable[File]) -> tuple[File, ...]:
    """Sort, without macOS's resource forks or gzipped copies. An appended member wins."""
    by_path = {str(file): file for file in files if not file.path.name.startswith("._")}
    copies = {f"{path}.gz" for path in by_path}
    kept = (file for path, file in by_path.items() if path not in copies)
    return tuple(sorted(kept, key=lambda file: file.path))
