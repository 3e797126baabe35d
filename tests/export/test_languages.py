"""A page in both languages says in each just what a page in that language alone says."""

import json
import re

import pytest

from skviz import SkvizError
from skviz import superkernel as sk
from skviz.common.engine import ENGINE_NAMES
from skviz.discovery import Entry, find_entry
from skviz.export import Extras, export, format_named
from skviz.samples import sample_path, samples_of
from skviz.text import tr
from skviz.text.bilingual import CODES, MARKS, OPEN, bilingual, in_language, speaking_both
from skviz.text.language import ENGLISH, speaking
from skviz.views.opened import Opened
from tests.export.unpacking import answers, embedded, members
from tests.text.pseudo import pseudo_locale

PAGE = format_named(".html")
RUNS = [(sample.name, {}) for engine in ENGINE_NAMES for sample in samples_of(engine)]
RUNS += [("small", {"edit": ("pick:13",)}), ("attention", {"view": "leaf"})]


def page_in(language, sample, settings):
    """With settings, it is compared with the recorded run."""
    entry = find_entry(sample_path(sample))
    with speaking(language):
        opened = Opened.of(entry, entry.read(), settings)
        if settings:
            versus = Opened.of(entry, entry.read(), {})
            opened = Opened(entry, opened.dump, settings, opened.run, versus)
        return export(opened, PAGE, Extras())


def data_of(page):
    return f"[{b','.join(answers(page)).decode()}]"


def texts(data):
    """Without numbers and drawings, since a box is made wide enough for both languages."""
    if isinstance(data, str) and data.startswith('{"words"'):
        return texts([json.loads(line) for line in data.split("\n")])
    if isinstance(data, str):
        return [re.sub(r'<path d="[^"]*"', "", data)]
    items = [*data, *data.values()] if isinstance(data, dict) else data
    return [text for item in items for text in texts(item)] if isinstance(items, list) else []


@pytest.mark.parametrize(("sample", "settings"), RUNS)
def test_each_side_is_the_page_of_that_language(sample, settings):
    both = page_in(bilingual("en", pseudo_locale()), sample, settings)

    for code, language in zip(CODES, (ENGLISH, pseudo_locale()), strict=True):
        alone = data_of(page_in(language, sample, settings))
        assert texts(json.loads(in_language(data_of(both), code))) == texts(json.loads(alone))
    assert OPEN.encode() not in both + b"".join(members(embedded(both, "session")).values())


def test_a_refusal_is_in_the_users_language_alone(monkeypatch):
    monkeypatch.setattr("skviz.text.bilingual.language_named", lambda _: pseudo_locale())
    with pytest.raises(SkvizError, match=r"^Layers$"), speaking_both():
        raise SkvizError(tr("Layers"))


@pytest.mark.parametrize("mark", MARKS)
def test_a_name_cannot_pass_for_a_pair(mark):
    model = sk.Model()
    model.stream().kernel(f"Add{mark}", vector=1)
    entry = Entry(find_entry(sample_path("small")).engine, "", "model", model.dump)
    with pytest.raises(SkvizError, match="a page cannot carry"):
        export(Opened.of(entry, entry.read(), {}), PAGE, Extras())
