"""Finding a graph by a part of its long, generated name."""

from collections.abc import Iterable

from skviz.errors import UsageError
from skviz.text import tr

LISTED = 4


def completed(part: str, names: Iterable[str]) -> str | None:
    """The one name that ends with `part` or, failing that, holds it. `…` stands for any text.

    >>> names = ["while_body_9", "while_body_90", "if_then_7"]
    >>> completed("body_9", names), completed("if…then", names), completed("root", names)
    ('while_body_9', 'if_then_7', None)
    """
    pieces = part.split("…")
    holders = [name for name in dict.fromkeys(names) if _holds(name, pieces)]
    found = [name for name in holders if name.endswith(pieces[-1])] or holders
    if len(found) > 1:
        listed = ", ".join(found[:LISTED]) + (", …" if len(found) > LISTED else "")
        raise UsageError(tr("{0} is a part of {1:name/names}: {2}", repr(part), len(found), listed))
    return found[0] if found else None


def _holds(name: str, pieces: list[str]) -> bool:
    for piece in filter(None, pieces):
        _, found, name = name.partition(piece)
        if not found:
            return False
    return True
