"""Finding a leaf or a graph by a part of its long, generated name."""

from collections.abc import Iterable

from skviz.errors import UsageError

LISTED = 4


def completed(part: str, names: Iterable[str]) -> str | None:
    """The one name that ends with `part` or, failing that, holds it. `…` stands for any text.

    >>> names = ["loop_leaf1_9", "loop_leaf1_90", "tail_leaf2_7"]
    >>> completed("leaf1_9", names), completed("ta…f2", names), completed("root", names)
    ('loop_leaf1_9', 'tail_leaf2_7', None)
    """
    pieces = part.split("…")
    holders = [name for name in dict.fromkeys(names) if _holds(name, pieces)]
    found = [name for name in holders if name.endswith(pieces[-1])] or holders
    if len(found) > 1:
        listed = ", ".join(found[:LISTED]) + (", …" if len(found) > LISTED else "")
        raise UsageError(f"{part!r} is a part of {len(found):,} names: {listed}")
    return found[0] if found else None


def _holds(name: str, pieces: list[str]) -> bool:
    for piece in filter(None, pieces):
        _, found, name = name.partition(piece)
        if not found:
            return False
    return True
