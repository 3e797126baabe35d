"""Under the pseudo-locale, the player and the app show no English of their own."""

import re
import socket
import threading
from contextlib import closing

import pytest

from skviz.app.access import Gate
from skviz.app.http_server import http_server
from skviz.app.languages import LanguageChooser
from skviz.app.library import Library
from skviz.app.server import create_app
from skviz.app.uploads import Uploads
from skviz.common.engine import ENGINE_NAMES
from skviz.export import Extras, export, format_named
from skviz.samples import samples_of
from skviz.text.language import speaking
from tests.text.pseudo import english_words, pseudo_locale, shown_text, words_of

NAMES = {"skviz", "English"}
RECORD_CANVAS_TEXT = """() => {
  window.canvasTexts = new Set();
  const { fillText } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
    canvasTexts.add(text);
    fillText.call(this, text, ...place);
  };
}"""
ELIDED = re.compile(r"[A-Za-z]+…")


@pytest.fixture
def library(tmp_path, monkeypatch):
    monkeypatch.setenv("SKVIZ_STATE_DIR", str(tmp_path / "state"))
    with closing(Library()) as made:
        yield made


@pytest.fixture
def url(library, monkeypatch):
    """Of a server in this process, where it can be given the pseudo-locale."""
    monkeypatch.setattr(LanguageChooser, "_language", lambda *_: pseudo_locale())
    with closing(Uploads(library)) as uploads:
        gate = Gate(create_app(library, uploads))
        listener = socket.create_server(("127.0.0.1", 0))
        server = http_server(gate, listener)
        thread = threading.Thread(target=server.run, daemon=True)
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/?token={gate.token}"
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: server.asyncore.close_all(server._map))
        thread.join(10)


def english_on(app):
    """In the page, hidden menus included, and on its canvases."""
    markup = app.page.evaluate("document.body.innerHTML")
    drawn = " ".join(app.page.evaluate("[...window.canvasTexts ?? []]"))
    return english_words(ELIDED.sub(" ", f"{shown_text(markup)} {drawn}"))


def tour(app):
    """Show what the player makes itself, and gather the English on the way."""
    page = app.wait_until_loaded().page
    page.evaluate(RECORD_CANVAS_TEXT)
    found = english_on(app)
    for keys in (["Home", "["], ["c", "j", "x"], ["f", "?"], ["Escape", "End", "]"]):
        app.press(*keys)
        found |= english_on(app)
    app.press("Home", "c", "j")
    app.part("history").wait_for()
    app.open_tab("steps")
    page.locator("#breakpoints > summary").click()
    page.locator("ul.breakpoints li").wait_for()
    app.press("/", "0", "0", "0", "9")
    return found | english_on(app)


def words_of_sample(library, name):
    return words_of(library.load(f"sample-{name}").dump) | NAMES


def sample_names():
    names = " ".join(sample.name for engine in ENGINE_NAMES for sample in samples_of(engine))
    return set(re.findall("[a-z]+", names))


def test_the_app(library, url, visit):
    app = visit(f"{url}&dump=sample-small&versus=dump%3Dsample-sync-all")
    found = tour(app)
    app.press("Escape", "m", "M")
    app.page.locator("dialog.note-editor").wait_for()
    found |= english_on(app)
    app.press("Escape")
    app.open_tab("notes")
    app.open_tab("nodes")
    app.page.locator(".ag-header-cell-filter-button").first.click()
    app.page.locator(".ag-filter").wait_for()
    app.page.locator(".ag-paging-panel").evaluate("panel => panel.remove()")  # never shown
    found |= english_on(app)

    known = words_of_sample(library, "small") | words_of_sample(library, "sync-all")
    assert found - known - sample_names() == set()


def test_the_start_screen(url, visit):
    app = visit(url)
    app.page.locator(".start-page").wait_for()

    assert english_on(app) - sample_names() - NAMES == set()


def test_an_exported_page(library, visit, tmp_path):
    with speaking(pseudo_locale()):
        opened = library.open(library.parse("dump=sample-small"))
        (tmp_path / "page.html").write_bytes(export(opened, format_named(".html"), Extras()))

    found = tour(visit((tmp_path / "page.html").as_uri()))

    assert found - words_of_sample(library, "small") - sample_names() == set()
