"""The one pool of worker processes, which is how skviz uses other cores.

Only the command turns it on. A new Python process imports its parent's main script again, which an
ordinary script or a notebook does not survive, so in the Python API every task runs in the caller.
The same goes for work that is too small to pay for starting a process.

>>> task = Workers(is_worthwhile=False).start(pow, 2, 10)
>>> task.result()
1024
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Generic, ParamSpec, TypeVar

# Imported on first use, because most commands start no worker.
if TYPE_CHECKING:
    from skviz.work.processes import Processes

P = ParamSpec("P")
T = TypeVar("T")

MOST_WORKERS = 16
"""Each holds its own copy of a dump, and a host may have hundreds of cores."""


@dataclass(frozen=True)
class Task(Generic[T]):
    result: Callable[[], T]
    """Call it once. It waits for the worker or, without one, does the work."""
    cancel: Callable[[], object] = lambda: None
    """Drops the task, unless a worker has begun it."""


@dataclass
class _Pool:
    size: int
    is_background: bool
    processes: "Processes | None" = None


_pool: _Pool | None = None
_starting = threading.Lock()
_chore: ContextVar[Callable[[], object]] = ContextVar("chore", default=lambda: None)


@contextmanager
def workers_allowed(*, in_background: bool = False) -> Iterator[None]:
    """Let all threads use the pool, and end its workers afterwards.

    With `in_background`, they run at a low priority, so that a server stays responsive.
    """
    global _pool
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    _pool = pool = _Pool(min(cores or 1, MOST_WORKERS), in_background)
    try:
        yield
    finally:
        _pool = None
        if pool.processes:
            pool.processes.close()


@contextmanager
def while_waiting(chore: Callable[[], object]) -> Iterator[None]:
    """Call this each time before the enclosed work waits for a worker."""
    token = _chore.set(chore)
    try:
        yield
    finally:
        _chore.reset(token)


class Workers:
    """Where one piece of work runs its tasks: in the pool if that is allowed and worthwhile."""

    def __init__(self, *, is_worthwhile: bool) -> None:
        self._pool = _pool if is_worthwhile and _pool and _pool.size > 1 else None
        self.count = self._pool.size if self._pool else 0
        """How many tasks can run beside the caller."""

    def start(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Task[T]:
        """`function` is at the top level of a module. It runs in the caller's language.

        Its arguments are pickled for each task, so wrap a large one in `shared.Shared`.
        """
        call = partial(function, *args, **kwargs)
        if self._pool is None or self._pool is not _pool:
            return Task(call)
        from skviz.work.processes import Processes

        with _starting:
            if self._pool.processes is None:
                self._pool.processes = Processes(self._pool.size, self._pool.is_background)
        wait, cancel = self._pool.processes.submit(call)
        return Task(partial(_after_chore, wait), cancel)


def _after_chore(wait: Callable[[], T]) -> T:
    _chore.get()()
    return wait()
