import json
from pathlib import Path

import pytest

from skviz.text.phrases import Words
from skviz.views.panels import Panels

# tests/js/words.test.js holds the player to the same cases.
SHARED = json.loads((Path(__file__).parents[1] / "js" / "phrases.json").read_text())


def as_phrase(value):
    """JSON has lists where Python has phrases, which are the lists that start with a code."""
    if not isinstance(value, list):
        return value
    items = [as_phrase(item) for item in value]
    return tuple(items) if items and isinstance(items[0], str) else items


@pytest.mark.parametrize(("phrase", "text"), SHARED["cases"])
def test_a_phrase_reads_as_its_template_says(phrase, text):
    assert Words(SHARED["table"], "n{}".format).text(as_phrase(phrase)) == text


def test_in_a_panel_names_are_links_and_never_markup():
    words = Words({"met": "{0:node} met {1} in {2:code}"}, lambda _: "<b>")

    html = Panels("", words).say(("met", 3, "<i>", "a&b"))

    assert html == '<a href="#" data-node="3">&lt;b&gt;</a> met &lt;i&gt; in <code>a&amp;b</code>'
