"""The languages, and the one that the current thread speaks."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

CATALOGUES = Path(__file__).with_name("catalogues")
NAMES = {"en": "English", "zh": "中文"}
"""Each language's code, and what its speakers call it."""


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    catalogue: Mapping[str, str] = field(default_factory=dict, repr=False)
    """From each English message to its translation."""
    of_player: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The part of it that JavaScript asks for."""


ENGLISH = Language("en")

_current = ContextVar("language", default=ENGLISH)


@cache
def language_named(code: str) -> Language:
    """`python -m scripts.catalogues` compiles each `.po` file to the JSON that is read here."""
    if code == ENGLISH.code:
        return ENGLISH
    # Imported here, because a command that speaks English needs it for nothing else.
    import json

    compiled = json.loads((CATALOGUES / f"{code}.json").read_bytes())
    return Language(code, compiled["python"] | compiled["player"], compiled["player"])


def language_for(locale: str) -> Language:
    """
    >>> [language_for(locale).code for locale in ("zh_CN.UTF-8", "zh-Hans", "en_GB", "C", "")]
    ['zh', 'zh', 'en', 'en', 'en']
    """
    code = "zh" if locale.lower().startswith(("zh", "chinese")) else ENGLISH.code
    return language_named(code)


def current_language() -> Language:
    return _current.get()


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    token = _current.set(language)
    try:
        yield
    finally:
        _current.reset(token)


def msg(message: str) -> str:
    """Mark a message that is translated later, by `tr`."""
    return message


def translate(message: str) -> str:
    return _current.get().catalogue.get(message, message)


def translate_all(sentences: Mapping[str, str]) -> dict[str, str]:
    """A table of sentences, for the player."""
    return {code: translate(sentence) for code, sentence in sentences.items()}
