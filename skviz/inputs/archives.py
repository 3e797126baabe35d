"""The members of a zip or tar archive as files, without unpacking anything to disk."""

import weakref
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import IO

from skviz.errors import InputError
from skviz.inputs import limits
from skviz.inputs.files import File, reading, stored_path
from skviz.inputs.tars import list_tar
from skviz.text import msg, tr
from skviz.work.progress import stage

SESSION_SUFFIX = ".skviz"
SUFFIXES = (".zip", ".tar", ".tgz", ".tar.xz", ".txz", ".tar.bz2", SESSION_SUFFIX)
"""Of `File.name`, which has no `.gz`."""

_ZIP_MAGIC = b"PK"
_COMPRESSION_MAGICS = (b"\xfd7zXZ", b"BZh")
_TAR_MAGIC, _TAR_MAGIC_OFFSET = b"ustar", 257
_UTF8_FLAG = 0x800


def starts_an_archive(head: bytes) -> bool:
    is_tar = head.startswith(_COMPRESSION_MAGICS) or head.startswith(_TAR_MAGIC, _TAR_MAGIC_OFFSET)
    return is_tar or head.startswith(_ZIP_MAGIC)


def members(archive: File, is_wanted: Callable[[str], object]) -> list[File] | None:
    """The files in `archive`, or None if it is no archive. Its content decides, not its name.

    `is_wanted` says, of a `File.name`, whether that member should be quick to read.
    """
    head = archive.head(512)
    if not starts_an_archive(head):
        return None
    listing = _list_zip(archive) if head.startswith(_ZIP_MAGIC) else list_tar(archive, is_wanted)
    with reading(archive), stage(tr("Reading {0}", archive.path.name)):
        files = list(listing)
    depth = max((len(file.path.parent.parts) for file in files), default=0)
    limits.require_within(limits.FOLDER_DEPTH, depth, msg("levels of folders"), archive)
    return files


def _list_zip(archive: File) -> Iterator[File]:
    # It stays open as long as its members are in use, since opening it reads its whole index.
    with ExitStack() as opened, _unzipping(archive):
        zipped = zipfile.ZipFile(opened.enter_context(archive.open()))
        weakref.finalize(zipped, opened.pop_all().close)
    infos = zipped.infolist()
    limits.require_within(limits.FILES, len(infos), msg("files"), archive)
    unpacked = sum(info.file_size for info in infos)
    limits.require_within(limits.ARCHIVE_BYTES, unpacked, msg("bytes unpacked"), archive)
    for info in infos:
        # macOS and Linux write UTF-8 names without the flag, which zipfile takes for code page 437.
        name = info.orig_filename.encode("utf-8" if info.flag_bits & _UTF8_FLAG else "cp437")
        if not name.endswith((b"/", b"\\")):
            opener = partial(_open_zip_member, archive, zipped, info)
            yield File(stored_path(name), info.file_size, opener)


@contextmanager
def _open_zip_member(
    archive: File, zipped: zipfile.ZipFile, info: zipfile.ZipInfo
) -> Iterator[IO[bytes]]:
    with _unzipping(archive):
        member = zipped.open(info)
    with member:
        yield member


@contextmanager
def _unzipping(archive: File) -> Iterator[None]:
    try:
        yield
    except (RuntimeError, ValueError) as fault:
        # How zipfile reports passwords, unknown compression methods and garbled names.
        cause = tr("it needs a password") if "password" in str(fault) else fault
        raise InputError(tr("{0}: this zip cannot be read ({1})", archive, cause)) from fault
