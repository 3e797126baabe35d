"""A pseudo-locale: every extracted message in wide letters, so that a missed one stands out."""

import html
import re
from functools import cache

import msgspec

from scripts.catalogues import extract
from skviz.text.language import Language
from skviz.text.phrases import PLACEHOLDER

WIDE = {letter: letter + 0xFEE0 for letter in [*range(65, 91), *range(97, 123)]}
WORD = re.compile(r"(?<![\w./:=-])[A-Za-z][a-z]{2,}(?![\w=-]|[./:]\w)")
CODE = re.compile(r"<(code|pre|kbd|script|style)\b.*?</\1>", re.S)


def widen(message):
    def part(match):
        placeholder = PLACEHOLDER.fullmatch(match[0])
        return match[0] if placeholder and "/" not in match[0] else match[0].translate(WIDE)

    return re.sub(r"\{[^{}]*\}|[^{]+", part, message)


@cache
def pseudo_locale():
    catalogue = {each.id: widen(each.id) for each in extract() if each.id}
    return Language("pseudo", catalogue, catalogue)


def english_words(text):
    """Plain words. Flags, paths, codes, identifiers and a CSV's booleans are not."""
    return set(WORD.findall(text)) - {"True", "False"}


def shown_text(markup):
    markup = CODE.sub(" ", markup)
    hints = re.findall(r'\b(?:title|aria-label|placeholder)="([^"]*)"', markup)
    return html.unescape(" ".join([re.sub(r"<[^>]*>", " ", markup), *hints]))


def words_of(dump):
    """Those of a dump's own names, which are never translated."""
    values = re.sub(r'"\w+":', " ", msgspec.json.encode(dump).decode())
    return set(re.findall(r"[A-Z][a-z]+|[A-Za-z][a-z]*", values))
