"""The members of a tar archive.

A compressed tar can only be read from its start. So that a job of many ranks takes one pass, and
not one for each file, the members that may be read are kept while it is listed, in blocks that
are compressed one by one. Of a huge log only the start is kept, and the rest is streamed.
"""

import io
import os
import tarfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from typing import IO, Any, cast

from skviz.inputs import limits
from skviz.inputs.files import File, stored_path
from skviz.text import msg, tr

BLOCK_BYTES = 2**17
KEPT_MEMBER_BYTES = 160 * limits.MB
"""Unpacked. It reaches the core counts in the `super_kernel.log` of 30,000 nodes."""
KEPT_BYTES = 400 * limits.MB
"""Packed. The last tenth is only for first blocks, by which files are recognised."""
_MOST_PADDING = 16 * limits.MB


def list_tar(archive: File, is_wanted: Callable[[str], object]) -> Iterator[File]:
    room = KEPT_BYTES
    by_name: dict[str, File] = {}
    with _open_tar(archive) as tarred:
        is_compressed = not isinstance(tarred.fileobj, io.BufferedReader)
        for count, info in enumerate(tarred, 1):
            limits.require_within(limits.FILES, count, msg("files"), archive)
            unpacked = info.offset_data + info.size
            limits.require_within(limits.ARCHIVE_BYTES, unpacked, msg("bytes unpacked"), archive)
            path = stored_path(os.fsencode(info.name))
            if info.islnk() and info.linkname in by_name:
                yield replace(by_name[info.linkname], path=path)
            elif info.isfile():
                kept: list[bytes] = []
                file = File(path, info.size, partial(_open_member, archive, info, kept))
                if is_compressed and room > 0 and is_wanted(file.name):
                    most = KEPT_MEMBER_BYTES if room > KEPT_BYTES // 10 else BLOCK_BYTES
                    kept += _packed_blocks(_content(tarred, info), min(most, info.size))
                    room -= sum(map(len, kept))
                by_name[info.name] = file
                yield file
        _read_to_the_end(tarred)


@contextmanager
def _open_tar(archive: File) -> Iterator[tarfile.TarFile]:
    with archive.opener() as stream, ExitStack() as opened:
        try:
            tarred = opened.enter_context(tarfile.open(fileobj=stream))
        except tarfile.ReadError as fault:
            # Its own message has a line for each compression that it tried.
            raise tarfile.ReadError(tr("it does not start as a tar archive")) from fault
        yield tarred


def _read_to_the_end(tarred: tarfile.TarFile) -> None:
    """tarfile takes a cut or garbled header for the end, and stops short of the checksum."""
    rest = cast("IO[bytes]", tarred.fileobj).read(_MOST_PADDING)
    if rest.strip(b"\0") or not tarfile.BLOCKSIZE <= len(rest) < _MOST_PADDING:
        raise tarfile.ReadError(tr("it does not end as a tar archive"))


def _content(tarred: tarfile.TarFile, info: tarfile.TarInfo) -> IO[bytes]:
    return cast("IO[bytes]", tarred.extractfile(info))


def _packed_blocks(content: IO[bytes], size: int) -> Iterator[bytes]:
    for _ in range(0, size, BLOCK_BYTES):
        yield zlib.compress(content.read(BLOCK_BYTES), 1)


def _open_member(archive: File, info: tarfile.TarInfo, kept: list[bytes]) -> IO[bytes]:
    return io.BufferedReader(_Member(archive, info, kept), BLOCK_BYTES)


class _Member(io.RawIOBase):
    """Reads the blocks that were kept, and opens the archive only for what lies beyond them."""

    def __init__(self, archive: File, info: tarfile.TarInfo, kept: list[bytes]) -> None:
        self._archive, self._info, self._kept = archive, info, kept
        self._position = 0
        self._opened = ExitStack()
        self._content: IO[bytes] | None = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._info.size)[whence])
        return self._position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._info.size:
            return 0
        block, start = divmod(self._position, BLOCK_BYTES)
        if block < len(self._kept):
            piece = zlib.decompress(self._kept[block])[start : start + len(buffer)]
        else:
            piece = self._read_archive(min(len(buffer), BLOCK_BYTES))
        buffer[: len(piece)] = piece
        self._position += len(piece)
        return len(piece)

    def close(self) -> None:
        self._opened.close()
        super().close()

    def _read_archive(self, size: int) -> bytes:
        if self._content is None:
            tarred = self._opened.enter_context(_open_tar(self._archive))
            self._content = _content(tarred, self._info)
        self._content.seek(self._position)
        return self._content.read(size)
