"""Sentences from templates and values.

`tr` fills in a template that stands in the code. A *phrase* is for what is said later, or by the
player: a code from a table of sentences, followed by its arguments. The table travels with the
scene, and `assets/js/state/words.js` renders by the same rules:

| In a template   | The argument             | Gives                                 |
|-----------------|--------------------------|---------------------------------------|
| `{0}`           | text, a number, a phrase | itself                                |
| `{0:count}`     | a number                 | `1,024`                               |
| `{0:op/ops}`    | a number                 | `1 op`, `1,024 ops`                   |
| `{0:bytes}`     | a number                 | `9.4 MB`                              |
| `{0:code}`      | text                     | itself, set as code                   |
| `{0:node}`      | a node's index           | its name, as a link                   |
| `{0:nodes}`     | a list of those          | the first few, then how many more     |
| `{0:step}`      | a step's number          | the number, as a link                 |
| `{0:link}`      | (selection, text)        | the text, as a link to that selection |
| `{0:sentences}` | a list of phrases        | all of them, with spaces between      |

The templates of steps and of table rows have several *cells*, with `|` between them.

>>> tr("{0} holds {1:dump/dumps}", "sk_meta", 1024)
'sk_meta holds 1,024 dumps'
>>> words = Words({"beat": "{0:node} beat {1:rival/rivals}."}, lambda node: f"#{node}")
>>> words.text(("beat", 13, 2))
'#13 beat 2 rivals.'
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from skviz.text.language import translate

Phrase = tuple[Any, ...]
Text = Phrase | str
"""A phrase, or text that needs no further translation, such as a name."""

PLACEHOLDER = re.compile(r"\{(\d+)(?::([^{}]+))?\}")
LISTED_NODES = 4


class Message(str):
    """A template that stands in a phrase, in place of a code."""


def sentence(message: str, *arguments: object) -> Phrase:
    """A phrase with its English at the point of use. Only Python renders these."""
    return (Message(message), *arguments)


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


def format_time(microseconds: float) -> str:
    """
    >>> [format_time(each) for each in (0.88, 587.9, 16_570)]
    ['0.9 µs', '587.9 µs', '16.57 ms']
    """
    if abs(microseconds) < 1000:
        return f"{microseconds:.1f} µs"
    return f"{microseconds / 1000:,.2f} ms"


@lru_cache(maxsize=4096)
def _parse(template: str) -> tuple[Piece | tuple[int, str], ...]:
    """Literal text as pieces, and each placeholder as its argument's number and its style."""
    parts: list[Piece | tuple[int, str]] = []
    position = 0
    for match in PLACEHOLDER.finditer(template):
        parts += [Piece(template[position : match.start()]), (int(match[1]), match[2] or "")]
        position = match.end()
    parts.append(Piece(template[position:]))
    return tuple(part for part in parts if part != Piece(""))


@dataclass(frozen=True)
class Words:
    """A table of sentences, bound to the names of one graph's nodes."""

    sentences: Mapping[str, str]
    node_name: Callable[[int], str]

    def text(self, phrase: Text) -> str:
        return "".join([piece.text for piece in self.pieces(phrase)])

    def pieces(self, phrase: Text) -> Iterator[Piece]:
        if isinstance(phrase, tuple):
            code = phrase[0]
            message = code if isinstance(code, Message) else self.sentences[code]
            yield from self.fill(message, phrase[1:])
        else:
            # Text keeps its type, since a panel may pass HTML that is escaped already.
            yield Piece(phrase if isinstance(phrase, str) else str(phrase))

    def fill(self, message: str, arguments: Sequence[Any]) -> Iterator[Piece]:
        for part in _parse(translate(message)):
            if isinstance(part, Piece):
                yield part
            else:
                yield from self._argument(arguments[part[0]], part[1])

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


WITHOUT_GRAPH = Words({}, str)


def tr(message: str, *arguments: object) -> str:
    """The message in the current language, with its placeholders filled in."""
    if not arguments:
        return translate(message)
    return "".join([piece.text for piece in WITHOUT_GRAPH.fill(message, arguments)])
