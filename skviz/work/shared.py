"""A large value that many tasks need, and that each worker should receive only once."""

import os
import tempfile
import threading
import weakref
from functools import lru_cache
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

T = TypeVar("T")

KEPT_BY_A_WORKER = 3


class Shared(Generic[T]):
    """Wraps a value that msgspec can encode, as an argument of a task.

    The first time that it is sent, the value goes into a temporary file that only this user can
    read, and that is removed with this object. Tasks carry only the file's name.
    """

    def __init__(self, value: T) -> None:
        self.value = value
        self._path = ""
        self._writing = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        with self._writing:
            if not self._path:
                descriptor, path = tempfile.mkstemp(prefix="skviz-")
                weakref.finalize(self, Path(path).unlink, missing_ok=True)
                with os.fdopen(descriptor, "wb") as file:
                    file.write(msgspec.msgpack.encode(self.value))
                self._path = path
        return _Received, (self._path, type(self.value))


class _Received:
    """The same in a worker. It reads within the task, so that a fault fails only that task."""

    def __init__(self, path: str, shape: type) -> None:
        self._path, self._shape = path, shape

    @property
    def value(self) -> object:
        return _read(self._path, self._shape)


@lru_cache(maxsize=KEPT_BY_A_WORKER)
def _read(path: str, shape: type) -> object:
    return msgspec.msgpack.decode(Path(path).read_bytes(), type=shape)
