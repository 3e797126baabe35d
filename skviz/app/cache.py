"""A bounded cache whose values take seconds to make."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass
class _Slot(Generic[T]):
    value: T | None = None
    making: threading.Lock = field(default_factory=threading.Lock)


class Cache(Generic[T]):
    """Keeps the `size` values last used. Threads that want one key share the work of making it,
    and never wait for other keys. A failure is not kept, and pushes nothing out."""

    def __init__(self, size: int, on_drop: Callable[[T], None] = lambda _: None) -> None:
        self._size = size
        self._on_drop = on_drop
        self._slots: OrderedDict[Hashable, _Slot[T]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            slot = self._slots.setdefault(key, _Slot())
            self._slots.move_to_end(key)
        with slot.making:
            try:
                if slot.value is None:
                    slot.value = make()
                    self.trim(self._size)
                return slot.value
            except BaseException:
                with self._lock:
                    self._slots.pop(key, None)
                raise

    def peek(self, key: Hashable) -> T | None:
        """The value, if it has been made and is still here."""
        with self._lock:
            return self._slots[key].value if key in self._slots else None

    def trim(self, size: int) -> None:
        """Drop all but the `size` values last used."""
        with self._lock:
            made = [
                (key, slot.value) for key, slot in self._slots.items() if slot.value is not None
            ]
            for key, value in made[: max(0, len(made) - size)]:
                del self._slots[key]
                self._on_drop(value)
