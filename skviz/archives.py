"""The members of a zip or tar archive as files, without unpacking anything to disk."""

import io
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import PurePosixPath
from typing import IO, cast

from skviz import limits
from skviz.errors import InputError
from skviz.files import File, Opener, reading
from skviz.progress import stage

SUFFIXES = (".zip", ".tar", ".tgz", ".tar.xz", ".txz", ".tar.bz2", ".skviz")
ZIP_MAGIC = b"PK"
COMPRESSION_MAGICS = (b"\xfd7zXZ", b"BZh")
TAR_MAGIC, TAR_MAGIC_OFFSET = b"ustar", 257

# A compressed tar can only be read from its start, so members that fit are kept while listing it.
KEPT_MEMBER_BYTES = 64 * limits.MB
KEPT_BYTES = 256 * limits.MB


def members(archive: File) -> list[File] | None:
    """The files in `archive`, or None if it is no archive. Its content decides, not its name."""
    head = archive.head(512)
    if head.startswith(ZIP_MAGIC):
        listing = _list_zip(archive)
    elif head.startswith(COMPRESSION_MAGICS) or head.startswith(TAR_MAGIC, TAR_MAGIC_OFFSET):
        listing = _list_tar(archive)
    else:
        return None
    files: list[File] = []
    total_bytes = 0
    with reading(archive), stage(f"Reading {archive.path.name}"):
        for file in listing:
            files.append(file)
            total_bytes += file.size
            limits.require_within(limits.FILES, len(files), "files", archive)
            limits.require_within(limits.STREAM_BYTES, total_bytes, "bytes unpacked", archive)
    return files


def _member_path(name: str) -> PurePosixPath:
    # Some Windows archivers write backslashes.
    return PurePosixPath(name.replace("\\", "/").lstrip("/"))


@contextmanager
def _open_zip(archive: File) -> Iterator[zipfile.ZipFile]:
    with archive.opener() as stream:
        try:
            with zipfile.ZipFile(stream) as zipped:
                yield zipped
        except (RuntimeError, UnicodeDecodeError) as fault:
            # How zipfile reports passwords, unknown compression methods and garbled names.
            raise InputError(f"{archive}: this zip cannot be read ({fault})") from fault


def _list_zip(archive: File) -> Iterator[File]:
    with _open_zip(archive) as zipped:
        for info in zipped.infolist():
            if not info.filename.endswith("/"):
                opener = partial(_open_zip_member, archive, info)
                yield File(_member_path(info.filename), info.file_size, opener)


@contextmanager
def _open_zip_member(archive: File, info: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    with _open_zip(archive) as zipped, zipped.open(info) as member:
        yield member


def _list_tar(archive: File) -> Iterator[File]:
    room = KEPT_BYTES
    with archive.opener() as stream, tarfile.open(fileobj=stream) as tarred:
        for info in tarred:
            if not (info.isfile() or info.islnk()):
                continue
            opener: Opener = partial(_open_tar_member, archive, info)
            if info.isfile() and info.size <= min(room, KEPT_MEMBER_BYTES):
                room -= info.size
                opener = partial(_open_bytes, _extract(tarred, info).read())
            yield File(_member_path(info.name), info.size, opener)


def _open_bytes(content: bytes) -> IO[bytes]:
    return io.BufferedReader(io.BytesIO(content))


@contextmanager
def _open_tar_member(archive: File, info: tarfile.TarInfo) -> Iterator[IO[bytes]]:
    with archive.opener() as stream, tarfile.open(fileobj=stream) as tarred:
        yield _extract(tarred, info)


def _extract(tarred: tarfile.TarFile, info: tarfile.TarInfo) -> IO[bytes]:
    try:
        return cast("IO[bytes]", tarred.extractfile(info))
    except KeyError as fault:
        raise tarfile.ReadError(f"{info.name} links to a missing member") from fault
