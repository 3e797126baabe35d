"""One named file, on disk or in an archive. Every fault in reading it becomes an `InputError`."""

import codecs
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import IO, TypeVar, cast

import msgspec

from skviz.errors import InputError
from skviz.inputs import limits
from skviz.text import msg, tr
from skviz.work.progress import stage

T = TypeVar("T")
Opener = Callable[[], AbstractContextManager[IO[bytes]]]

CHUNK_BYTES = 2**18
"""Small enough to stay in the processor's cache while several patterns are sought in it."""
LONGEST_LINE_BYTES = 4 * 2**20
SHORTEST_NODE_BYTES = 25
GZIP_MAGIC = b"\x1f\x8b"
DAMAGE = (EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)


@contextmanager
def reading(subject: object) -> Iterator[None]:
    """Turn the faults of the file system and of decompressors into a refusal."""
    try:
        yield
    except (*DAMAGE, gzip.BadGzipFile) as fault:
        raise InputError(tr("{0}: damaged or cut short ({1})", subject, fault)) from fault
    except OSError as fault:
        raise InputError(f"{subject}: {fault.strerror or fault}") from fault


def readable(name: bytes) -> str:
    r"""A file's name as text that can be printed. Names that differ stay different.

    >>> readable("模型".encode()), readable("模型".encode("gbk"))[-4:]
    ('模型', '\\xcd')
    """
    return name.decode(errors="backslashreplace")


def stored_path(name: bytes) -> PurePosixPath:
    """The path of an archive's member. Some Windows archivers write backslashes."""
    return PurePosixPath(readable(name.replace(b"\\", b"/").lstrip(b"/")))


@dataclass(frozen=True)
class File:
    """A file of a source. Gzip compression and a byte order mark are invisible to its readers."""

    path: PurePosixPath
    size: int
    """Bytes as stored."""
    opener: Opener = field(repr=False, compare=False)
    archive: str = ""
    """The archive that it is in, unless `path` names that."""
    is_link: bool = False
    """A symbolic link, whose content may lie outside the source."""
    is_on_disk: bool = False
    """No member of an archive, so that a worker process can open it too."""

    def __str__(self) -> str:
        return str(self.path)

    @property
    def name(self) -> str:
        """The name to match on: lower case, without `.gz`."""
        return self.path.name.lower().removesuffix(".gz")

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The content as a stream."""
        subject = f"{self.archive}: {self}" if self.archive else self
        with reading(subject), self.opener() as stored:
            stream = cast("io.BufferedReader", stored)
            if stream.peek(2).startswith(GZIP_MAGIC):
                stream = cast("io.BufferedReader", gzip.GzipFile(fileobj=stream))
            if stream.peek(3).startswith(codecs.BOM_UTF8):
                stream.read(3)
            yield stream

    def head(self, size: int = 65536) -> bytes:
        """The first bytes."""
        with self.open() as stream:
            return stream.read(size)

    def tail(self, size: int) -> bytes:
        """The last bytes. A gzipped file must be unpacked for them."""
        with self.open() as stream:
            if not isinstance(stream, gzip.GzipFile):
                stream.seek(max(0, self.size - size))
                return stream.read()
        last = deque(self.chunks(), maxlen=size // CHUNK_BYTES + 2)
        return b"".join(last)[-size:]

    def glimpse(self) -> bytes:
        """The first bytes: enough to tell what kind of file this is. Empty if it cannot be read."""
        try:
            return self.head()
        except InputError:
            return b""

    @property
    def is_utf_16(self) -> bool:
        """Whether it was saved as Windows PowerShell does. No reader takes that."""
        return self.glimpse().startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))

    def refuse_utf_16(self) -> None:
        """For a reader that has failed, so that its message names the real cause."""
        if self.is_utf_16:
            raise InputError(tr("{0}: the file is in UTF-16; save it as UTF-8", self))

    def chunks(self) -> Iterator[bytes]:
        """The content in pieces that end with a line, for scanning logs."""
        limits.require_within(limits.LOG_BYTES, self.size, msg("bytes"), self)
        return self.first_chunks()

    def first_chunks(self) -> Iterator[bytes]:
        """The same for a reader that stops early, so that only what it reads is limited."""
        with self.open() as stream, stage(tr("Reading {0}", self.path.name)) as progress:
            while chunk := stream.read(CHUNK_BYTES):
                chunk += stream.readline(LONGEST_LINE_BYTES)
                progress.done += len(chunk)
                limits.require_within(limits.LOG_BYTES, progress.done, msg("bytes"), self)
                yield chunk

    def read(self, most: int | None = None) -> bytes:
        """The whole content, which must not be empty. `most` replaces the usual limit."""
        most = most or limits.FILE_BYTES
        limits.require_within(most, self.size, msg("bytes"), self)
        with stage(tr("Reading {0}", self.path.name)):
            content = self.head(self.size + 1)
            if len(content) > self.size:
                content = self.head(self._unpacked_size(most))
        if not content or content.isspace():
            raise InputError(tr("{0}: the file is empty", self))
        return content

    def _unpacked_size(self, most: int) -> int:
        """Measured without keeping anything, so that refusing a huge file takes no memory."""
        size = 0
        with self.open() as stream:
            while piece := stream.read(CHUNK_BYTES):
                size += len(piece)
                limits.require_within(most, size, msg("bytes"), self)
        return size

    def text(self) -> str:
        """The whole content as text, with its line ends as they are."""
        try:
            return self.read().decode()
        except UnicodeDecodeError as fault:
            self.refuse_utf_16()
            raise InputError(tr("{0}: not UTF-8 text ({1})", self, fault.reason)) from fault

    def json(self, shape: type[T], kind: str, node_key: str = "") -> T:
        """The content decoded as `shape`. `kind` is a message such as "a GE graph".

        Every node has the key `node_key`. Counting it refuses too many nodes before decoding them.
        """
        content = self.read()
        if node_key and len(content) > limits.NODES * SHORTEST_NODE_BYTES:
            count = content.count(f'"{node_key}"'.encode())
            limits.require_within(limits.NODES, count, msg("nodes"), self)
        try:
            with stage(tr("Parsing {0}", self.path.name)):
                return msgspec.json.decode(content, type=shape)
        except msgspec.ValidationError as fault:
            raise InputError(tr("{0}: not {1} ({2})", self, tr(kind), fault)) from fault
        except (msgspec.DecodeError, UnicodeDecodeError) as fault:
            self.refuse_utf_16()
            raise InputError(tr("{0}: not UTF-8 JSON, or cut short ({1})", self, fault)) from fault
        except RecursionError as fault:
            raise InputError(
                tr("{0}: not {1} (it is nested too deeply)", self, tr(kind))
            ) from fault
