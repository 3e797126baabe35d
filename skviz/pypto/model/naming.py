"""The long names of functions: how skviz shortens them, and how it reads them back."""

import re
from collections.abc import Sequence

NAME_CHARACTERS = 27


def short_name(name: str) -> str:
    """Drop what most leaves' names share, and keep the numbers that tell them apart.

    >>> short_name("TENSOR_LOOP_s2_Unroll8_PATH1_hiddenfunc0_leaf18_106")
    'LOOP_s2_Unroll8_…leaf18_106'
    """
    name = re.sub(r"^TENSOR_|_hiddenfunc\d+", "", name)
    if len(name) <= NAME_CHARACTERS:
        return name
    tail = name[max(name.rfind("leaf"), len(name) - NAME_CHARACTERS // 2) :]
    return f"{name[: NAME_CHARACTERS - len(tail) - 1]}…{tail}"


def full_name(given: str, names: Sequence[str]) -> str | None:
    """The name that a user means: in full, as skviz shows it, or by its numbers, as `leaf1_9`."""
    if given in names:
        return given
    is_numbers = re.fullmatch(r"leaf\d+_\d+", given)
    meant = {
        name
        for name in names
        if short_name(name) == given or (is_numbers and name.endswith(f"_{given}"))
    }
    return meant.pop() if len(meant) == 1 else None
