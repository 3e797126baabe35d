"""A above B on one canvas."""

import pytest
from playwright.sync_api import expect

from tests.superkernel.folders import write_folder
from tests.superkernel.graphs import one_stream

PLACES = """id => document.getElementById(id)._cyreg.cy.nodes().map(
    node => [node.data("label"), Math.round(node.renderedPosition().x)])"""
NOW = "id => document.getElementById(id)._cyreg.cy.nodes('.now').map(node => node.data('label'))"


def kernels(folder, *names):
    model, stream = one_stream()
    for name in names:
        stream.kernel(name, vector=8, has_entry=name != "Lone")
    return str(write_folder(model, folder))


def places(debugger):
    """For A and for B, how far right each labelled node is on the screen."""
    found = (debugger.page.evaluate(PLACES, graph) for graph in ("graph", "graph-b"))
    return [{label: x for label, x in side if label} for side in found]


def expect_aligned(debugger):
    a, b = places(debugger)
    assert a
    assert a.items() <= b.items()


@pytest.fixture
def compared(debug, tmp_path):
    tail = [f"Op{number}" for number in range(30)]
    a = kernels(tmp_path / "a", "Add", "Mul", *tail)
    b = kernels(tmp_path / "b", "Add", "Lone", "Mul", *tail)
    debugger = debug(a, b)
    debugger.part("comparison").get_by_role("link", name="Show both").click()
    expect(debugger.part("difference")).to_contain_text("1 of 2")
    return debugger


def test_twins_stay_aligned_whichever_side_is_moved(compared):
    expect_aligned(compared)
    before = places(compared)

    compared.press("d")
    expect_aligned(compared)
    by_key = places(compared)
    compared.page.locator("#overlay-b").hover()
    compared.page.mouse.wheel(90, 0)
    compared.page.wait_for_function(
        f"x => Object.fromEntries(({PLACES})('graph')).Op6 !== x", arg=by_key[0]["Op6"]
    )
    expect_aligned(compared)
    assert before[0]["Op6"] > by_key[0]["Op6"] > places(compared)[0]["Op6"]


def test_keys_go_through_the_differences_and_to_where_they_part(compared):
    expect(compared.part("difference")).to_contain_text("split in B")
    compared.press("g")
    expect(compared.part("difference")).to_contain_text("Only in B")
    compared.press("Shift+G")
    expect(compared.part("difference")).to_contain_text("1 of 2")

    compared.press("p")
    expect(compared.part("side-a")).to_contain_text("Mul is the only candidate")
    expect(compared.part("side-b")).to_contain_text("The scope ends")
    compared.press("ArrowRight")
    expect(compared.part("side-b")).to_contain_text("Op0 is the only candidate")
    assert [compared.page.evaluate(NOW, graph) for graph in ("graph", "graph-b")] == [["Op0"]] * 2


def test_a_click_in_b_selects_the_twin_and_leaving_closes_the_gap(compared):
    find = (
        """document.getElementById("graph-b")._cyreg.cy.nodes("[label='Mul']").renderedPosition()"""
    )
    compared.page.locator("#overlay-b").click(position=compared.page.evaluate(find))
    expect(compared.part("details").locator("h2")).to_contain_text("Mul")
    both = places(compared)[0]

    compared.press("v")
    expect(compared.part("comparison")).to_be_visible()
    expect(compared.page.locator("#stage-b")).to_be_hidden()
    alone = places(compared)[0]
    assert alone["Mul"] - alone["Add"] < (both["Mul"] - both["Add"]) * 0.6


def test_a_reload_and_an_exported_page_show_the_same_place(compared, visit, tmp_path):
    compared.press("d", "d")
    before = places(compared)
    page = tmp_path / "both.html"
    compared.share("[data-export='.html']").save_as(page)

    compared.page.reload()
    exported = visit(page.as_uri())
    for debugger in (compared, exported):
        expect(debugger.part("difference")).to_be_visible()
        assert places(debugger)[1] == pytest.approx(before[1], abs=1)
    exported.press("p")
    expect(exported.part("side-b")).to_contain_text("The scope ends")


@pytest.mark.parametrize(
    "what_if",
    [
        ("decoder", "--heap", "id"),
        ("branchy", "--mode", "bfs"),
        ("attention", "--order", "sort-tile"),
    ],
)
def test_a_what_if_of_any_engine_stands_above_the_recorded_run(debug, what_if):
    debugger = debug("--sample", *what_if)
    debugger.page.locator("#answer").get_by_role("link", name="Show both").click()
    expect(debugger.page.locator("#stage .side-label")).to_contain_text("what-if")
    expect(debugger.page.locator("#stage-b .side-label")).to_contain_text("as recorded")

    debugger.press("p")
    expect(debugger.part("both-steps")).to_contain_text("Here they part")
    ours, theirs = (debugger.part(side).locator("h3").inner_text() for side in ("side-a", "side-b"))
    assert ours != theirs


def test_a_run_with_no_other_side_says_so(debug):
    debugger = debug("--sample", "small")
    debugger.press("v")
    expect(debugger.page.locator("#notices")).to_contain_text("There is no other side")
