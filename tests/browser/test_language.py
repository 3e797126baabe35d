"""The app follows `--lang` and its own switch, and its keys leave an input method alone."""

import pytest
from playwright.sync_api import expect

from skviz.text.language import language_named

ZH = language_named("zh").catalogue


def expect_language(app, code):
    """Of the document, and of what the player, a route and Dash each supply."""
    say = (lambda message: ZH.get(message, message)) if code == "zh" else str
    expect(app.page.locator("html")).to_have_attribute("lang", code)
    expect(app.page.locator("#commands")).to_contain_text(say("Open…"))
    expect(app.page.locator("#tabs")).to_contain_text(say("Findings"))
    expect(app.page.locator("#controls")).to_contain_text(say("Heap"))


def test_the_command_may_choose(debug):
    expect_language(debug("--sample", "small", "--lang", "zh"), "zh")


def test_the_switch_keeps_the_place_and_leaves_other_tabs_alone(serve, visit):
    url = serve("--sample", "small").url
    app, other = visit(url).wait_until_loaded(), visit(url).wait_until_loaded()
    app.go_to(7)

    app.page.get_by_role("button", name="中文").click()

    expect_language(app, "zh")
    app.expect_step(7)
    other.page.locator(".segments").get_by_text("custom").click()
    expect(other.answer).to_contain_text("What-if")
    expect_language(other, "en")
    app.page.get_by_role("button", name="English").click()
    expect_language(app, "en")


@pytest.mark.parametrize("sign", [{"isComposing": True}, {"keyCode": 229}])
def test_no_key_acts_while_an_input_method_is_composing(debug, sign):
    app = debug("--sample", "small")
    last = app.step
    app.page.dispatch_event("body", "keydown", {"key": "Home", **sign})
    app.page.get_by_label("Search").fill("#13")

    for key in ("Enter", "Escape"):
        app.page.dispatch_event("#search input", "keydown", {"key": key, **sign})

    expect(app.page.get_by_label("Search")).to_be_focused()
    assert app.step == last
