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
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar

from skviz.text.language import translate

Phrase = tuple[Any, ...]
Text = Phrase | str
"""A phrase, or text that needs no further translation, such as a name."""

PLACEHOLDER = re.compile(r"\{(\d+)(?::([^{}]+))?\}")
LISTED_NODES = 4
_DOUBLED_BRACES = str.maketrans({"{": "{{", "}": "}}"})


class Message(str):
    """A template that stands in a phrase, in place of a code."""


def sentence(message: str, *arguments: object) -> Phrase:
    """A phrase with its English at the point of use. Only Python renders these."""
    return (Message(message), *arguments)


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


@dataclass(frozen=True)
class Words:
    """A table of sentences, bound to the names of one graph's nodes. It writes plain text."""

    sentences: Mapping[str, str]
    node_name: Callable[[int], str]

    def text(self, phrase: Text) -> str:
        if not isinstance(phrase, tuple):
            return self.escape(phrase)
        code = phrase[0]
        return self.fill(code if isinstance(code, Message) else self.sentences[code], phrase[1:])

    def fill(self, message: str, arguments: Sequence[Any]) -> str:
        pattern, fields = _parse(translate(message), type(self))
        values = []  # a comprehension would be one more call
        for at, write in fields:
            values.append(write(self, arguments[at]))
        return pattern.format(*values)

    escape: ClassVar[Callable[[object], str]] = str

    def code(self, text: object) -> str:
        return str(text)

    def link(self, role: str, target: object, text: str) -> str:
        """`role` is `node`, `step` or `select`."""
        return text

    def node(self, index: int) -> str:
        return self.link("node", index, self.node_name(index))

    def _nodes(self, indices: Sequence[int]) -> str:
        listed = ", ".join(map(self.node, indices[:LISTED_NODES]))
        others = len(indices) - LISTED_NODES
        return f"{listed} +{others:,}" if others > 0 else listed

    def _selection(self, link: tuple[str, Text]) -> str:
        label = Words(self.sentences, self.node_name).text(link[1])
        return self.link("select", link[0], label)


_Writer = Callable[[Any, Any], str]
"""From the words and an argument, the text of one placeholder."""


def _writer(style: str, kind: type[Words]) -> _Writer:
    if "/" in style:
        one, several = map(kind.escape, style.split("/"))
        return lambda _, value: f"{value:,} {one if value == 1 else several}"
    writers: dict[str, _Writer] = {
        "": kind.text,
        "count": lambda _, value: f"{value:,}",
        "bytes": lambda _, value: format_bytes(value),
        "code": kind.code,
        "node": kind.node,
        "nodes": kind._nodes,
        "step": lambda words, value: words.link("step", value, str(value)),
        "link": kind._selection,
        "sentences": lambda words, value: " ".join(map(words.text, value)),
    }
    return writers[style]


@lru_cache(maxsize=8192)
def _parse(template: str, kind: type[Words]) -> tuple[str, list[tuple[int, _Writer]]]:
    """A string for `str.format`, and for each of its fields an argument's number and a writer."""
    fields: dict[tuple[int, str], int] = {}
    first, *rest = PLACEHOLDER.split(template)
    parts = [kind.escape(first).translate(_DOUBLED_BRACES)]
    for number, style, literal in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        field = fields.setdefault((int(number), style or ""), len(fields))
        parts += [f"{{{field}}}", kind.escape(literal).translate(_DOUBLED_BRACES)]
    return "".join(parts), [(at, _writer(style, kind)) for at, style in fields]


WITHOUT_GRAPH = Words({}, str)


def tr(message: str, *arguments: object) -> str:
    """The message in the current language, with its placeholders filled in."""
    return WITHOUT_GRAPH.fill(message, arguments) if arguments else translate(message)
