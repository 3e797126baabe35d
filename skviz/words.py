"""Sentences from codes and numbers.

Each engine has one table of templates. A *phrase* is a code of that table followed by its
arguments. Python renders phrases for reports and panels; the table also travels with the scene,
and `assets/js/state/words.js` renders the phrases of steps by the same rules:

| In a template   | The argument            | Gives                                  |
|-----------------|-------------------------|----------------------------------------|
| `{0}`           | text, a number, a phrase | itself                                |
| `{0:count}`     | a number                | `1,024`                                |
| `{0:op/ops}`    | a number                | `1 op`, `1,024 ops`                    |
| `{0:bytes}`     | a number                | `9.4 MB`                               |
| `{0:code}`      | text                    | itself, set as code                    |
| `{0:node}`      | a node's index          | its name, as a link                    |
| `{0:nodes}`     | a list of those         | the first few, then how many more      |
| `{0:step}`      | a step's number         | the number, as a link                  |
| `{0:link}`      | (selection, text)       | the text, as a link to that selection  |
| `{0:sentences}` | a list of phrases       | all of them, with spaces between       |

The templates of steps and of table rows have several *cells*, with `|` between them.

>>> words = Words({"beat": "{0:node} beat {1:rival/rivals}."}, lambda node: f"#{node}")
>>> words.text(("beat", 13, 2))
'#13 beat 2 rivals.'
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

Phrase = tuple[Any, ...]
Text = Phrase | str
"""A phrase, or text that needs no translation, such as a name."""

PLACEHOLDER = re.compile(r"\{(\d+)(?::([^{}]+))?\}")
LISTED_NODES = 4


class Piece(NamedTuple):
    """A stretch of a sentence. `role` is `text`, `code`, `node`, `step` or `select`."""

    text: str
    role: str = "text"
    target: object = None


def format_bytes(amount: int) -> str:
    """Decimal units.

    >>> [format_bytes(amount) for amount in (4, 2048, 9_437_184)]
    ['4 B', '2.0 kB', '9.4 MB']
    """
    for unit, size in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if amount >= size:
            tenths = (amount * 10 + size // 2) // size
            return f"{tenths // 10:,}.{tenths % 10} {unit}"
    return f"{amount} B"


@dataclass(frozen=True)
class Words:
    """A table of templates, bound to the names of one graph's nodes."""

    table: Mapping[str, str]
    node_name: Callable[[int], str]

    def text(self, phrase: Text) -> str:
        return "".join(piece.text for piece in self.pieces(phrase))

    def pieces(self, phrase: Text) -> Iterator[Piece]:
        if not isinstance(phrase, tuple):
            yield Piece(str(phrase))
            return
        code, *arguments = phrase
        template = self.table[code]
        position = 0
        for match in PLACEHOLDER.finditer(template):
            yield Piece(template[position : match.start()])
            yield from self._argument(arguments[int(match[1])], match[2] or "")
            position = match.end()
        yield Piece(template[position:])

    def _argument(self, value: Any, style: str) -> Iterator[Piece]:
        match style:
            case "":
                yield from self.pieces(value)
            case "count":
                yield Piece(f"{value:,}")
            case "bytes":
                yield Piece(format_bytes(value))
            case "code":
                yield Piece(str(value), "code")
            case "node":
                yield Piece(self.node_name(value), "node", value)
            case "nodes":
                yield from self._joined(value[:LISTED_NODES], "node", ", ")
                if len(value) > LISTED_NODES:
                    yield Piece(f" +{len(value) - LISTED_NODES:,}")
            case "step":
                yield Piece(str(value), "step", value)
            case "link":
                yield Piece(self.text(value[1]), "select", value[0])
            case "sentences":
                yield from self._joined(value, "", " ")
            case _:
                one, several = style.split("/")
                yield Piece(f"{value:,} {one if value == 1 else several}")

    def _joined(self, values: Sequence[Any], style: str, separator: str) -> Iterator[Piece]:
        for index, value in enumerate(values):
            if index:
                yield Piece(separator)
            yield from self._argument(value, style)
