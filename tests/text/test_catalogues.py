"""Every language has every message. `python -m scripts.catalogues` lists what it lacks."""

import re

import pytest

from scripts.catalogues import compiled, extract, read_catalog
from skviz.text.language import CATALOGUES, NAMES
from skviz.text.phrases import PLACEHOLDER

pytestmark = pytest.mark.parametrize("code", sorted(NAMES.keys() - {"en"}))


def shape(message):
    """What a translation must keep. A language may have no plural, or other plural words."""
    placeholders = {
        (number, "count" if "/" in style else style)
        for number, style in PLACEHOLDER.findall(message)
    }
    return placeholders, message.count("|"), sorted(re.findall(r"%(?:\(\w+\))?[sr]", message))


def test_no_message_is_missing_or_left_over(code):
    translated = {each.id for each in read_catalog(code) if each.id and each.string}

    assert translated == {each.id for each in extract() if each.id}


def test_a_translation_has_the_placeholders_and_cells_of_its_message(code):
    messages = (each for each in read_catalog(code) if each.id)

    assert [each.id for each in messages if shape(each.id) != shape(each.string)] == []


def test_the_compiled_catalogue_is_current(code):
    assert (CATALOGUES / f"{code}.json").read_text("utf-8") == compiled(read_catalog(code))
