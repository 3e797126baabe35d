"""Measuring and wrapping text by its real width: a Chinese character takes two columns."""

import re
from unicodedata import combining, east_asian_width

_WIDE = "\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60"
_OPENING = "（“《「"
_CLOSING = "，。、；：？！）”》」…"
# A line may end between wide characters, but not just inside a bracket or before a stop.
_WORD = rf"( *)([{_OPENING}]*(?:[^ {_WIDE}]+|[^ ])[{_CLOSING}]*)"
_ASCII_WORD = r"( *)([^ ]+)"
"""The same for English, which is spared the milliseconds that those ranges take to compile."""


def text_width(text: str) -> int:
    """In columns of a terminal.

    >>> text_width("Add"), text_width("算子 Add")
    (3, 8)
    """
    if text.isascii():
        return len(text)
    return sum(2 if east_asian_width(each) in "WF" else not combining(each) for each in text)


def wrap(text: str, width: int, indent: str = "", hang: str = "") -> list[str]:
    """`indent` starts the first line, and `hang` the others. A long word is left whole.

    >>> wrap("算子被融合，见 MatMul 节点。", 11)
    ['算子被融', '合，见', 'MatMul 节', '点。']
    """
    lines: list[str] = []
    line, room = indent, width - text_width(indent)
    words = re.findall(_ASCII_WORD if text.isascii() else _WORD, text)
    for number, (spaces, word) in enumerate(words):
        needed = len(spaces) + text_width(word)
        if number and needed > room:
            lines.append(line)
            line, room = hang + word, width - text_width(hang + word)
        else:
            line, room = line + spaces + word, room - needed
    return [*lines, line] if text.strip() else []
