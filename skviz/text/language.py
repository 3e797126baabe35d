"""The language that the current thread speaks."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    catalogue: Mapping[str, str] = field(default_factory=dict, repr=False)
    """From each English message to its translation."""


ENGLISH = Language("en")

_current = ContextVar("language", default=ENGLISH)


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
