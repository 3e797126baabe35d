"""Reading large files on another core, while this process reads the others.

Starting a new Python takes half as long as that reading, so the helper is a fork. Only the command
allows one: the process of a library's user may hold things that must not be copied.
"""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NoReturn, TypeVar

import msgspec

from skviz.inputs.files import File
from skviz.inputs.limits import MB
from skviz.work.progress import stage

T = TypeVar("T")

WORTHWHILE_BYTES = 8 * MB

_is_allowed = ContextVar("may fork", default=False)


@contextmanager
def forking_allowed() -> Iterator[None]:
    token = _is_allowed.set(True)
    try:
        yield
    finally:
        _is_allowed.reset(token)


@contextmanager
def read_aside(
    files: Sequence[File], read: Callable[[], T], shape: type[T]
) -> Iterator[Callable[[], T]]:
    """Start `read`, which reads `files`, and give a function that waits for its result.

    Without a helper, or if it fails, that function does the reading, and so raises any refusal.
    """
    started = _fork(read) if _pays(files) else None
    if started is None:
        yield read
        return
    helper, receiving = started

    def result() -> T:
        with stage(f"Reading {files[0].path.name}"), open(receiving, "rb", closefd=False) as pipe:
            content = pipe.read()
        try:
            return msgspec.msgpack.decode(content, type=shape)
        except msgspec.DecodeError:
            return read()

    try:
        yield result
    finally:
        os.close(receiving)
        os.kill(helper, signal.SIGKILL)
        os.waitpid(helper, 0)


def _pays(files: Sequence[File]) -> bool:
    # Elsewhere a fork is unsafe or missing. Members of a zip would share one file position.
    if sys.platform != "linux" or not all(file.is_on_disk for file in files):
        return False
    is_safe = _is_allowed.get() and threading.current_thread() is threading.main_thread()
    # Where children are reaped unasked, the helper's id could pass to another process.
    is_safe &= signal.getsignal(signal.SIGCHLD) == signal.SIG_DFL
    is_large = sum(file.size for file in files) > WORTHWHILE_BYTES
    return is_safe and is_large and len(os.sched_getaffinity(0)) > 1


def _fork(read: Callable[[], object]) -> tuple[int, int] | None:
    """The helper's id and the pipe from it, unless the system has no process to spare."""
    receiving, sending = os.pipe()
    try:
        helper = os.fork()
        if helper == 0:
            os.close(receiving)
            _send_and_exit(read, sending)
        return helper, receiving
    except OSError:
        os.close(receiving)
        return None
    finally:
        os.close(sending)


def _send_and_exit(read: Callable[[], object], sending: int) -> NoReturn:
    try:
        with open(sending, "wb") as pipe:
            pipe.write(msgspec.msgpack.encode(read()))
    finally:
        # Whatever happened, the copy must not go on as the command, or run its clean-up.
        os._exit(0)
