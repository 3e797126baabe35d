"""No note is lost, whichever tabs, servers and sessions it passes through."""

from playwright.sync_api import expect

from skviz.samples import sample_path
from tests.browser.test_sharing import saved, write_note
from tests.superkernel.folders import copy_of_small


def notes_of(app):
    return app.page.locator("#notes .note-text")


def without_news(app):
    """The tab no longer hears of other tabs' changes."""
    app.page.route("**/notes/revision*", lambda route: None)
    return app


def test_a_tab_that_has_not_seen_a_note_cannot_erase_it(serve, visit):
    url = serve("--sample", "small").url
    one, other = visit(url).wait_until_loaded(), without_news(visit(url).wait_until_loaded())
    third = without_news(visit(url).wait_until_loaded())
    write_note(one, "first")

    other.press("m")
    third.press("Shift+M")
    third.page.keyboard.type("second")
    third.press("Control+Enter")

    expect(one.part("step").locator(".note")).to_have_text(["first", "second"])


def test_two_edits_of_one_note_are_both_kept(debug):
    one, other = debug("--sample", "small"), debug("--sample", "small")
    write_note(one, "draft")
    expect(notes_of(other)).to_have_text(["draft"])
    other.press("Shift+M")
    write_note(one, "mine")

    other.page.get_by_label("Note", exact=True).fill("theirs")
    other.press("Control+Enter")

    expect(other.part("info")).to_contain_text("Both are kept")
    expect(notes_of(one)).to_have_text(["mine", "theirs"])


def test_notes_show_without_the_files_beside_the_graph(debug, tmp_path):
    write_note(debug("--sample", "small"), "mine")
    folder = copy_of_small(tmp_path / "small")
    for name in ("sk_task_queue.json", "sk_fused_nodes.log"):
        (folder / name).unlink()

    expect(debug(folder).part("step").locator(".note")).to_have_text("mine")


def test_a_session_that_comes_back_joins_the_dumps_notes(debug, tmp_path):
    app, state = debug("--sample", "small"), tmp_path / "state"
    write_note(app, "question")
    sent = saved(app.share("[data-export='.skviz']"), tmp_path)
    app.page.close()
    state.rename(tmp_path / "mine")
    colleague = debug(sent)
    write_note(colleague, "answer")
    returned = saved(colleague.share("[data-export='.skviz']"), tmp_path / "returned")
    colleague.page.close()
    state.rename(tmp_path / "theirs")
    (tmp_path / "mine").rename(state)
    app = debug("--sample", "small")
    app.go_to(1)
    write_note(app, "meanwhile")

    expect(notes_of(debug(returned))).to_have_text(["answer", "meanwhile"])
    expect(notes_of(app)).to_have_text(["answer", "meanwhile"])


def test_a_session_has_the_notes_of_both_sides(debug, tmp_path):
    app = debug(sample_path("small"), sample_path("deadlock"))
    write_note(app, "on A")
    app.page.get_by_role("link", name="Swap").click()
    expect(notes_of(app)).to_have_count(0)
    write_note(app, "on B")
    session = saved(app.share("[data-export='.skviz']"), tmp_path)
    (tmp_path / "state").rename(tmp_path / "state of the sender")

    colleague = debug(session)

    expect(notes_of(colleague)).to_have_text(["on B"])
    colleague.page.get_by_role("link", name="Swap").click()
    expect(notes_of(colleague)).to_have_text(["on A"])


def test_escape_keeps_the_text_and_a_removal_can_be_undone(debug):
    app = debug("--sample", "small")
    app.press("Shift+M")
    app.page.keyboard.type("kept")
    app.press("Escape")
    expect(notes_of(app)).to_have_text(["kept"])

    app.page.get_by_text("Edit note").click()
    app.page.get_by_role("button", name="Remove").click()
    expect(notes_of(app)).to_have_count(0)
    app.page.get_by_text("Restore it").click()

    expect(notes_of(app)).to_have_text(["kept"])


def test_a_note_under_other_settings_keeps_the_edits_and_the_comparison(debug):
    app = debug("--sample", "small")
    write_note(app, "as recorded")
    app.page.goto(app.page.url.partition("#")[0] + "&edit=fusible:17&versus=dump%3Dsample-deadlock")
    app.wait_until_loaded().open_tab("notes")

    app.page.locator("#notes").get_by_text("★").click()

    expect(app.answer).to_contain_text("Matches the compiler")
    expect(app.page.locator("#tabs")).to_contain_text("Compare")
    app.page.reload()
    expect(app.part("info")).to_contain_text("--edit fusible:17")
