"""Escaping, and marking HTML as safe, without the checks that make markupsafe slow.

A large page does each a million times.
"""

import re
from collections.abc import Callable
from functools import partial

from markupsafe import Markup, escape

_special_character = re.compile("[&<>'\"]").search

as_markup: Callable[[str], Markup] = partial(str.__new__, Markup)
"""`Markup`, for a string that is HTML already."""


def escaped(value: object) -> str:
    """The HTML that `markupsafe.escape` gives, though perhaps as a plain string.

    >>> [str(escaped(each)) for each in ("Add", 7, "a<b", Markup("<b>"), ["<"])]
    ['Add', '7', 'a&lt;b', '<b>', '[&#39;&lt;&#39;]']
    """
    if type(value) is Markup:
        return value
    if type(value) is str and not _special_character(value):
        return value
    return str(value) if type(value) is int else escape(value)
