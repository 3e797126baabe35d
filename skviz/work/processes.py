"""The processes behind `pool.py`: starting them, keeping them quiet, and ending them."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache, partial
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from skviz.errors import LimitError
from skviz.text import tr
from skviz.text.language import ENGLISH, Language, current_language, speaking
from skviz.work.shared import Shared

T = TypeVar("T")

IDLE_SECONDS = 30.0
"""Workers end after a whole period of this length without a task, which frees their dumps."""
BACKGROUND_NICENESS = 10


class Processes:
    """They start with the first task, and again after they have ended. Any thread may submit."""

    def __init__(self, size: int, is_background: bool) -> None:
        self._size = size
        self._is_background = is_background
        self._lock = threading.RLock()
        self._running: tuple[ProcessPoolExecutor, Connection] | None = None
        self._futures: list[Future[Any]] = []
        self._timer: threading.Timer | None = None

    def submit(self, call: Callable[[], T]) -> tuple[Callable[[], T], Callable[[], bool]]:
        """A function that waits for the result, and one that cancels the task."""
        language = _shared(current_language())
        with self._lock, _interrupts_blocked():
            try:
                future = self._executor().submit(_run, call, language)
            except BrokenExecutor:
                self.close()
                future = self._executor().submit(_run, call, language)
            self._futures.append(future)
        return partial(_result, future), future.cancel

    def close(self) -> None:
        """End the workers at once, whatever they are doing."""
        with self._lock:
            if self._timer:
                self._timer.cancel()
            if self._running:
                executor, lifeline = self._running
                self._running = None
                _close_unused_ends(executor)
                lifeline.close()
                executor.shutdown(cancel_futures=True)

    def _executor(self) -> ProcessPoolExecutor:
        if self._running is None:
            # A fork would copy the locks that a server's other threads hold, and Windows has none.
            context = multiprocessing.get_context("spawn")
            watched, lifeline = context.Pipe(duplex=False)
            setup = (watched, self._is_background)
            self._running = ProcessPoolExecutor(self._size, context, _prepare, setup), lifeline
            self._check_later()
        return self._running[0]

    def _check_later(self) -> None:
        self._timer = threading.Timer(IDLE_SECONDS, self._close_if_idle)
        self._timer.daemon = True
        self._timer.start()

    def _close_if_idle(self) -> None:
        with self._lock:
            if self._futures:
                self._futures = [future for future in self._futures if not future.done()]
                self._check_later()
            else:
                self.close()


def _close_unused_ends(executor: Any) -> None:
    """The executor keeps the workers' ends of its pipes open, to start more of them. So it would
    wait for ever for the rest of a message that a worker was writing, or reading, as it ended."""
    if executor._broken:
        # From Python 3.11.5 its own thread is closing the second, and two must not do so at once.
        executor._executor_manager_thread.join(timeout=1)
    executor._result_queue._writer.close()
    executor._call_queue._reader.close()


def _result(future: "Future[T]") -> T:
    try:
        return future.result()
    except (BrokenExecutor, CancelledError) as fault:
        raise LimitError(tr("a worker process died, perhaps for lack of memory")) from fault


@cache
def _shared(language: Language) -> Shared[Language] | None:
    return None if language is ENGLISH else Shared(language)


@contextmanager
def _interrupts_blocked() -> Iterator[None]:
    """A new worker inherits this. Ctrl-C during its imports would print a traceback."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


# The rest runs in the workers.


def _prepare(lifeline: Connection, is_background: bool) -> None:
    gc.set_threshold(1_000_000, 10, 10)  # as in the command, collections mostly cost time
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if is_background and hasattr(os, "nice"):
        os.nice(BACKGROUND_NICENESS)
    threading.Thread(target=_end_with, args=[lifeline], daemon=True).start()


def _end_with(lifeline: Connection) -> None:
    """Nothing is ever sent. The pipe ends when the parent closes it, or dies."""
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(0)


def _run(call: Callable[[], T], language: Shared[Language] | None) -> T:
    with speaking(language.value if language else ENGLISH):
        return call()
