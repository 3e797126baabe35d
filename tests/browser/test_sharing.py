"""Notes, sessions and the exported page."""

import pytest
from playwright.sync_api import expect

from skviz.superkernel import Model
from tests.superkernel.folders import write_folder

AWKWARD = "</script><!-- \"引号\" & 'quotes'"


def write_note(app, text):
    app.press("Shift+M")
    app.page.get_by_label("Note", exact=True).fill(text)
    app.page.get_by_role("button", name="Save").click()
    expect(app.page.locator("#inspector .note")).to_contain_text([text])


def saved(download, folder):
    download.save_as(folder / download.suggested_filename)
    return folder / download.suggested_filename


def test_a_session_restores_all_that_was_on_screen(debug, tmp_path, monkeypatch):
    app = debug("--sample", "small", "--edit", "fusible:17")
    app.page.get_by_text("Compare", exact=True).click()
    app.page.get_by_text("this dump as recorded").click()
    expect(app.part("comparison")).to_be_visible()
    app.go_to(14)
    write_note(app, AWKWARD)
    app.click_node("13")
    app.press("x", "m", "w", "d")
    expect(app.page.locator("#tabs")).to_contain_text("Notes 2")
    session = saved(app.share("[data-export='.skviz']"), tmp_path)
    (tmp_path / "state").rename(tmp_path / "state of the sender")

    colleague = debug(session)

    expect(colleague.part("comparison")).to_contain_text("fusible:17")
    expect(colleague.part("step")).to_contain_text(AWKWARD)
    expect(colleague.part("history")).to_contain_text("Bookmarked")
    assert colleague.looks() == app.looks()
    colleague.page.wait_for_url("**#step=*")
    assert colleague.page.url.partition("#")[2] == app.page.url.partition("#")[2]


def test_notes_and_edits_outlive_the_server(serve, visit):
    server = serve("--sample", "small", "--edit", "fusible:17")
    app = visit(server.url).wait_until_loaded()
    app.click_node("13")
    write_note(app, "ask about this")
    app.page.close()
    server.stop()

    again = visit(serve("--sample", "small").url).wait_until_loaded()
    expect(again.part("info")).to_contain_text("--edit fusible:17")
    again.page.get_by_text("Resume them").click()

    expect(again.answer).to_contain_text("What-if")
    again.open_tab("notes")
    expect(again.page.locator("#notes")).to_contain_text("#13 Addask about this")


def test_the_exported_page_steps_and_searches_with_no_server(serve, visit, skviz, tmp_path):
    model = Model()
    stream = model.stream()
    stream.kernel("First", vector=8)
    stream.kernel(AWKWARD, vector=8, has_entry=False)
    stream.kernel("Last", vector=8)
    server = serve(write_folder(model, tmp_path / "model"))
    app = visit(server.url).wait_until_loaded()
    app.go_to(2)
    write_note(app, AWKWARD)
    file = saved(app.share("[data-export='.html']"), tmp_path)
    app.page.close()
    server.stop()

    page = visit(file.as_uri()).wait_until_loaded()

    assert (page.step, page.nodes_with("now")) == (2, {"0"})
    expect(page.part("frontier")).to_contain_text("#0 First")
    expect(page.part("step").locator(".note")).to_have_text(AWKWARD)
    expect(page.page.locator("#panel")).to_contain_text(f"{AWKWARD} has no SuperKernel entry")
    page.press("End")
    assert page.nodes_with("done") == {"0", "1", "2"}
    page.search("引号")
    expect(page.part("details")).to_contain_text(AWKWARD)

    with page.page.expect_download() as download:
        page.page.get_by_text("Save session").click()
    assert len(skviz("split", saved(download.value, tmp_path), "--json").json["scopes"]) == 2


@pytest.mark.parametrize("sample", ["matmul", "branchy"])
def test_the_exported_page_has_its_plots(visit, skviz, tmp_path, sample):
    skviz("export", "--sample", sample, "--step", 3, "-o", tmp_path / "page.html")

    page = visit((tmp_path / "page.html").as_uri()).wait_until_loaded()

    expect(page.part("plot").first.locator(".trace").first).to_be_attached()
    page.press("ArrowRight")
    assert page.step == 4


def test_the_canvas_is_saved_as_a_picture_and_the_step_as_a_link(debug, visit):
    app = debug("--sample", "small")
    app.go_to(4)
    picture = app.share("[data-command='savePicture']")
    assert picture.path().read_bytes().startswith(b"\x89PNG")

    app.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    app.page.locator("#share > summary").click()
    app.page.locator("#share").get_by_text("Copy link").click()
    link = app.page.evaluate("navigator.clipboard.readText()")
    assert visit(link).wait_until_loaded().step == 4


def test_anonymise_stays_on_through_a_what_if(debug):
    app = debug("--sample", "small")
    app.page.locator("#share > summary").click()
    app.page.get_by_label("Anonymise").check()
    app.press("Escape")
    app.page.locator(".segments").get_by_text("custom").click()
    expect(app.answer).to_contain_text("What-if")
    app.page.reload()

    report = app.wait_until_loaded().share("[data-export='.md']").path().read_text()

    assert "no SuperKernel entry point" in report
    assert "MoeGatingTopK" not in report


def test_a_half_typed_note_survives_a_reload_and_reaches_a_what_ifs_report(debug):
    app = debug("--sample", "small")
    app.press("Shift+M")
    app.page.keyboard.type("half a thou")
    app.page.reload()
    app.wait_until_loaded().page.locator(".segments").get_by_text("custom").click()
    expect(app.answer).to_contain_text("What-if")

    report = app.share("[data-export='.md']").path().read_text()

    assert "under other settings (as recorded): half a thou" in report


def test_edits_that_were_reset_are_not_offered_again(debug):
    app = debug("--sample", "small", "--edit", "fusible:17")
    with app.page.expect_response(lambda response: response.request.method == "DELETE"):
        app.answer.get_by_text("Reset").click()

    app.page.reload()

    expect(app.wait_until_loaded().answer).to_contain_text("Matches the compiler")
    expect(app.part("info")).to_have_count(0)
