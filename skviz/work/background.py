"""Threads share one interpreter, so background work gives way to what a user is waiting for."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_awaited: list[None] = []
_changed = threading.Condition()


@contextmanager
def foreground() -> Iterator[None]:
    """Hold up background work for the length of the enclosed work."""
    with _changed:
        _awaited.append(None)
    try:
        yield
    finally:
        with _changed:
            _awaited.pop()
            _changed.notify_all()


def give_way() -> None:
    """Return once there is no work in the foreground."""
    with _changed:
        _changed.wait_for(lambda: not _awaited)
