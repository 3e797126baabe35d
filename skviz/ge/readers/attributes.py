"""The attributes of a model, a graph, an op or a tensor, in GE's own schema."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from skviz.inputs.files import readable

KEY_BASE = 127


class Dictionary(NamedTuple):
    """CANN 8 stores keys, and some string values, once for the whole model."""

    keys: Sequence[bytes] = ()
    values: Sequence[bytes] = ()
    has_listed_value: Sequence[bool] = ()
    """For each key, whether its strings are given as indices into `values`."""


class Attributes:
    """An absent attribute reads as empty, zero or false."""

    def __init__(self, owner: Any, dictionary: Dictionary) -> None:
        self._dictionary = dictionary
        self._values: dict[bytes, Any] = {}
        self._listed: set[bytes] = set()
        for attribute in owner.attr:
            key = attribute.key
            if key.startswith(b"\0") and (index := _index(key)) in range(len(dictionary.keys)):
                key = dictionary.keys[index]
                if any(dictionary.has_listed_value[index : index + 1]):
                    self._listed.add(key)
            self._values[key] = attribute.value

    def __contains__(self, key: bytes) -> bool:
        return key in self._values

    def __bool__(self) -> bool:
        return bool(self._values)

    def number(self, key: bytes) -> int:
        return int(self._values[key].i) if key in self else 0

    def numbers(self, key: bytes) -> Sequence[int]:
        return list(self._values[key].list.i) if key in self else ()

    def pairs(self, key: bytes) -> list[Sequence[int]]:
        lists = self._values[key].list_list_int.list_list_i if key in self else ()
        return [each.list_i for each in lists if len(each.list_i) == 2]

    def flag(self, key: bytes) -> bool:
        return key in self and bool(self._values[key].b)

    def flags(self, key: bytes) -> Sequence[bool]:
        return list(self._values[key].list.b) if key in self else ()

    def text(self, key: bytes) -> str:
        if key in self._listed:
            return readable(self._look_up(self.number(key)))
        return readable(self._values[key].s) if key in self else ""

    def strings(self, key: bytes) -> Sequence[bytes]:
        if key in self._listed:
            return [self._look_up(index) for index in self.numbers(key)]
        return list(self._values[key].list.s) if key in self else ()

    def group(self, key: bytes) -> "Attributes":
        return Attributes(self._values[key].func, self._dictionary)

    def _look_up(self, index: int) -> bytes:
        values = self._dictionary.values
        return values[index] if 0 <= index < len(values) else b""


def _index(key: bytes) -> int:
    r"""
    >>> _index(b"\0\3"), _index(b"\0\1\2")
    (2, 127)
    """
    return int(sum((digit - 1) * KEY_BASE**place for place, digit in enumerate(key[1:5])))
