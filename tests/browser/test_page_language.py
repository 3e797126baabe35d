import pytest
from playwright.sync_api import expect

from skviz.text.bilingual import bilingual
from tests.export.test_languages import page_in
from tests.text.pseudo import pseudo_locale, widen


@pytest.fixture
def page_url(tmp_path):
    path = tmp_path / "page.html"
    path.write_bytes(page_in(bilingual("en", pseudo_locale()), "small", {}))
    return path.as_uri()


def test_the_switch_changes_all_words_and_keeps_the_place(visit, page_url):
    page = visit(page_url).wait_until_loaded()
    page.go_to(12)
    page.search("MoeGatingTopK")
    step = page.step

    page.page.get_by_text("中文").click()

    expect(page.answer).to_contain_text(widen("launches"))
    expect(page.part("details")).to_contain_text(widen("Stream"))
    expect(page.page.locator("#commands")).to_contain_text(widen("Save session"))
    page.expect_step(step)


def test_it_opens_in_the_language_of_the_browser(chromium, page_url):
    with chromium.new_context(locale="zh-CN") as context:
        page = context.new_page()
        page.goto(page_url)
        expect(page.locator("#answer")).to_contain_text(widen("launches"))
        expect(page.locator("html")).to_have_attribute("lang", "zh")

        page.get_by_text("English").click()
        expect(page.locator("#answer")).to_contain_text("launches")
