"""The code generator's tables, for each of the two revisions that skviz knows."""

from functools import cache
from importlib.resources import files
from typing import get_args

import msgspec

from skviz.pypto.model.program import RuleSet

RULE_SETS: tuple[str, ...] = get_args(RuleSet)
RELEASE = "0.2.0"


class MemoryNames(msgspec.Struct, frozen=True):
    name: str  # in buffers and usings
    prefix: str  # in symbols
    qualifier: str  # in pointers


class Rules(msgspec.Struct, frozen=True):
    dtypes: tuple[tuple[str, str], ...]  # by datatype: the spelling in names, and in C++
    skipped: frozenset[str]
    tile_tensor: frozenset[str]
    plain_pointer: frozenset[str]
    offset_dropped_in: frozenset[str]
    offset_dropped_out: frozenset[str]
    loop_capable: frozenset[str]
    loop_scratch: frozenset[str]


class Tables(msgspec.Struct, frozen=True):
    memories: dict[int, MemoryNames]
    rules: dict[str, Rules]


@cache
def tables() -> Tables:
    text = files("skviz.pypto.symbols").joinpath("tables.json").read_bytes()
    return msgspec.json.decode(text, type=Tables)


def memory_names(code: int | None) -> MemoryNames | None:
    return None if code is None else tables().memories.get(code)


def memory_name(code: int | None) -> str | None:
    names = memory_names(code)
    return names.name if names else None
