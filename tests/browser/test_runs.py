"""Which run is meant: the last action wins, and Undo, Redo and Back share one history."""

import re

import pytest
from playwright.sync_api import expect

from skviz.superkernel import Model
from tests.browser.test_app import REFUSED, choose
from tests.browser.test_sharing import saved
from tests.superkernel.folders import copy_of_small, write_folder


def switch_heap(app, name):
    app.page.locator(".segments").get_by_text(name, exact=True).click()


def expect_run(app, query):
    """The address bar gets a place only once its run is on show."""
    expect(app.page).to_have_url(re.compile(rf"\?dump=sample-small{re.escape(query)}#step="))


def set_blocks(app, blocks):
    app.part("edits").get_by_label("Blocks").fill(str(blocks))
    with app.page.expect_response("**/api/details*"):
        app.press("Enter")
    expect(app.part("edits").get_by_label("Blocks")).to_have_value(str(blocks))


def ranks(folder, *blocks):
    for rank, count in enumerate(blocks):
        model = Model()
        model.stream().kernel("Add", vector=count)
        write_folder(model, folder / f"rank{rank}")
    return folder


def another_dump(app):
    app.page.locator("#menus").get_by_text("Compare", exact=True).click()
    app.page.get_by_text("Another dump…").click()
    expect(app.page.get_by_text("Choose what to compare with")).to_be_visible()


def test_an_edit_that_repeats_an_earlier_one_counts(debug):
    app = debug("--sample", "small")
    app.search("#13")

    for blocks in (4, 16, 4):
        set_blocks(app, blocks)

    assert app.page.url.count("edit=") == 3


def test_undo_takes_back_the_last_change_of_either_kind(debug):
    app = debug("--sample", "small")
    app.search("#13")
    set_blocks(app, 4)
    edit = "&edit=blocks%3A13%3D4"
    switch_heap(app, "custom")
    expect_run(app, f"{edit}&heap=custom")

    app.answer.locator(".undo").get_by_text("Undo").click()
    expect_run(app, edit)
    expect(app.page.get_by_role("radio", name="id", exact=True)).to_be_checked()
    app.page.reload()
    app.wait_until_loaded().press("Control+z")
    expect_run(app, "")
    app.press("Shift+U", "Shift+U")
    expect_run(app, f"{edit}&heap=custom")
    app.page.go_back()
    expect_run(app, edit)


def test_an_option_that_is_switched_back_while_it_loads_stays_off(debug):
    app = debug("--sample", "small")
    held = []
    app.page.route("**/api/page*custom*", lambda route: held.append(route))
    with app.page.expect_request("**/api/page*custom*"):
        switch_heap(app, "custom")

    switch_heap(app, "id")
    expect_run(app, "")
    with app.page.expect_response("**/api/page*custom*"):
        held[0].continue_()

    app.press("Home")
    app.expect_step(0)
    expect(app.answer).to_contain_text("Matches the compiler")
    expect_run(app, "")


def test_a_refused_change_leaves_no_trace(debug, expected_faults):
    expected_faults.append(REFUSED)
    app = debug("--sample", "small")
    app.go_to(3)
    app.page.get_by_text("24c / 48v").click()
    app.page.get_by_label("Cube cores").fill("many")
    app.press("Enter")

    expect(app.part("error")).to_contain_text("whole number")
    expect_run(app, "")
    expect(app.page.get_by_label("Cube cores")).to_have_value("24")
    expect(app.answer.locator(".undo a")).to_have_count(0)
    assert app.step == 3


def test_the_other_dumps_core_counts_go_to_the_other_dump(debug, expected_faults, tmp_path):
    expected_faults.append(REFUSED)
    (ranks(tmp_path, 8) / "rank0" / "super_kernel.log").unlink()
    app = debug("--sample", "small")
    another_dump(app)

    choose(app, "folder", tmp_path / "rank0")
    app.part("missing-settings").get_by_label("Cube cores").fill("24")
    app.part("missing-settings").get_by_label("Vector cores").fill("48")
    app.press("Enter")

    expect(app.part("comparison")).to_contain_text("11 in A, 1 in B")


def test_a_group_is_compared_as_it_says_and_back_returns_to_the_groups(debug, tmp_path):
    app = debug("--sample", "small")
    app.press("o")
    choose(app, "folder", ranks(tmp_path / "earlier", 2, 2))
    expect(app.part("dump-list")).to_have_count(1)
    app.press("Escape")
    another_dump(app)
    choose(app, "folder", ranks(tmp_path / "job", 8, 8, 4))
    expect(app.part("dump-list")).to_have_count(2)

    app.page.get_by_text("Group the identical ones").first.click()
    expect(app.part("dump-list").first).to_contain_text("2 of 3")
    app.page.get_by_text("Compare the usual group").click()

    expect(app.part("comparison")).to_contain_text(re.compile("rank0.*rank2", re.S))
    app.page.go_back()
    expect(app.page.get_by_text("Odd one out")).to_be_visible()


def test_an_upload_can_be_removed(serve, visit, tmp_path):
    app = visit(serve().url)
    choose(app, "folder", ranks(tmp_path / "job", 8))
    app.wait_until_loaded().press("o")

    app.page.get_by_role("button", name="Remove").click()

    expect(app.part("dump-list")).to_have_count(0)
    expect(app.page.get_by_text("Back to the open run")).to_have_count(0)


def test_back_from_a_what_if_keeps_the_breakpoints(debug):
    app = debug("--sample", "small")
    switch_heap(app, "custom")
    expect_run(app, "&heap=custom")
    app.search("#13")
    app.press("x")

    app.page.go_back()

    expect(app.answer).to_contain_text("Matches the compiler")
    expect(app.page.locator("#breakpoints > summary")).to_contain_text("Breakpoints 1")


@pytest.mark.parametrize("is_exported", [False, True])
def test_back_returns_from_a_findings_step(debug, visit, skviz, tmp_path, is_exported):
    skviz("export", "--sample", "small", "-o", tmp_path / "page.html")
    app = visit((tmp_path / "page.html").as_uri()) if is_exported else debug("--sample", "small")
    last = app.wait_until_loaded().step
    app.part("details").get_by_role("link", name=re.compile(r"Step \d+")).first.click()
    expect(app.part("step-position")).not_to_have_text(str(last))

    app.page.go_back()

    app.expect_step(last)
    expect(app.part("finding-details")).to_be_visible()


def test_two_dumps_of_one_name_are_told_apart_everywhere(debug, visit, tmp_path):
    app = debug(*(copy_of_small(tmp_path / pid / "model_48_1") for pid in ("4711", "4712")))
    session = saved(app.share("[data-export='.skviz']"), tmp_path)
    page = saved(app.share("[data-export='.html']"), tmp_path)

    for each in (app, debug(session), visit(page.as_uri())):
        sides = each.part("comparison").locator("dd")
        expect(sides).to_have_count(2)
        first, second = (text.split("(on")[0].strip() for text in sides.all_inner_texts())
        assert first != second
        assert "471" not in first + second


def test_an_exported_page_saves_the_place_that_its_reader_reached(debug, visit, skviz, tmp_path):
    skviz("export", "--sample", "small", "--step", 9, "-o", tmp_path / "page.html")
    page = visit((tmp_path / "page.html").as_uri()).wait_until_loaded()
    page.go_to(3)

    with page.page.expect_download() as download:
        page.page.get_by_text("Save session").click()

    assert debug(saved(download.value, tmp_path)).step == 3
