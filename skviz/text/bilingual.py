"""Speaking both languages at once, for an exported page, whose reader chooses between them.

Each message becomes a *pair*: its English and its Chinese, between three marks. A pair may hold
others. `assets/js/state/pairs.js` keeps one side of each, as `in_language` does here.

>>> text = f"<b>{pair('3 streams', '3 条流')}</b>"
>>> versions(text)
['<b>3 streams</b>', '<b>3 条流</b>']
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from skviz.errors import SkvizError
from skviz.text.language import NAMES, Language, current_language, language_named, speaking

# Unicode reserves these three for a program's own use.
OPEN, OR, CLOSE = MARKS = ("\ufdd0", "\ufdd1", "\ufdd2")
CODES = tuple(NAMES)
"""The languages of a pair, in order."""
_SIDE = f"([^{OPEN}{OR}{CLOSE}]*)"
_INNERMOST_PAIR = re.compile(f"{OPEN}{_SIDE}{OR}{_SIDE}{CLOSE}")


class Bilingual(Language):
    """Its `code` is that of the user, in which progress and refusals are said."""


def pair(english: str, other: str) -> str:
    return english if english == other else f"{OPEN}{english}{OR}{other}{CLOSE}"


@cache
def bilingual(code: str, second: Language) -> Bilingual:
    pairs = {message: pair(message, other) for message, other in second.catalogue.items()}
    return Bilingual(code, pairs, second.of_player)


@contextmanager
def speaking_both() -> Iterator[None]:
    user = current_language().code
    try:
        with speaking(bilingual(user, language_named(CODES[1]))):
            yield
    except SkvizError as refusal:
        refusal.args = (in_language(str(refusal), user),)
        raise


def in_language(text: str, code: str) -> str:
    side, count = 2 if code == CODES[1] else 1, 1
    while count and OPEN in text:
        text, count = _INNERMOST_PAIR.subn(lambda found: found[side], text)
    return text


def for_user(text: str) -> str:
    """For what goes elsewhere than to the player."""
    return in_language(text, current_language().code)


def versions(text: str) -> list[str]:
    """For measuring: the text in each language, or itself if it holds no pair."""
    return [in_language(text, code) for code in CODES] if OPEN in text else [text]


def changed_in_each(text: str, change: Callable[[str], str]) -> str:
    """For what would tear a pair apart, such as wrapping."""
    changed = [change(version) for version in versions(text)]
    return pair(changed[0], changed[-1])
