import pytest

from skviz.app.library import Library
from skviz.common.engine import ENGINE_NAMES
from skviz.samples import samples_of
from skviz.text.language import speaking
from tests.text.pseudo import english_words, pseudo_locale
from tests.text.test_pseudo_locale import screen_texts

SAMPLES = [sample.name for engine in ENGINE_NAMES for sample in samples_of(engine)]


@pytest.mark.parametrize(
    ("accepted", "code"),
    [
        ("zh-CN,zh;q=0.9,en;q=0.8", "zh"),
        ("fr,zh;q=0.5,en;q=0.8", "en"),
        ("fr,zh-TW", "zh"),
        ("", "en"),
    ],
)
def test_the_browsers_best_known_language_is_spoken(client, accepted, code):
    page = client.get("/", headers={"Accept-Language": accepted})

    assert f'<html lang="{code}">' in page.text


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_dump_that_was_shown_in_english_keeps_none_of_it_for_another_language(library, sample):
    def left_in_english(library):
        with speaking(pseudo_locale()):
            return english_words(" ".join(screen_texts(library.open(address))))

    address = library.parse(f"dump=sample-{sample}")
    list(screen_texts(library.open(address)))

    assert left_in_english(library) - left_in_english(Library()) == set()
