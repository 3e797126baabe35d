"""One selection, tables that remember, and breakpoints that say why they stopped."""

import re
from types import SimpleNamespace

from playwright.sync_api import expect

from benchmarks.models import one_scope
from skviz.samples import sample_path
from tests.browser.debugger import CY
from tests.browser.test_runs import switch_heap
from tests.browser.test_sharing import write_note
from tests.superkernel.folders import write_folder

CENTRE = """({ x0, x1, y0, y1 }) => {
  const graph = document.querySelector(".plot-graph");
  const [{ x, y }, { xaxis, yaxis }] = [graph.getBoundingClientRect(), graph._fullLayout];
  const middle = (axis, low, high) => axis._offset + axis.l2p((low + high) / 2);
  return [x + middle(xaxis, x0, x1), y + middle(yaxis, y0, y1)];
}"""


def table(app, key=None):
    if key:
        app.open_tab(key)
    grid = app.page.locator("#grid[data-shown]")
    grid.wait_for()
    return grid


def ids_in_view(app):
    cells = "#grid .ag-row [col-id=id]"
    app.page.wait_for_function(f"document.querySelector('{cells}')")
    return app.page.evaluate(f"""() => {{
        const top = document.querySelector('#grid .ag-header').getBoundingClientRect().bottom;
        const topOf = (cell) => cell.getBoundingClientRect().top;
        const cells = [...document.querySelectorAll('{cells}')].filter((c) => topOf(c) > top - 14);
        return cells.sort((a, b) => topOf(a) - topOf(b)).slice(0, 3).map((c) => c.textContent);
    }}""")


def test_the_selection_is_marked_and_a_second_click_selects_it_again(debug):
    app = debug("--sample", "small")
    marked = table(app, "nodes").locator(".ag-row.current [col-id=id]")
    app.search("#40")
    expect(marked).to_have_text("40")
    app.press("Escape")
    expect(marked).to_have_count(0)

    for _ in range(2):
        app.page.locator("#grid .ag-row[row-index='40']").first.click()
        expect(app.part("history")).to_be_visible()
        app.press("Escape")
        expect(app.part("history")).to_be_hidden()


def test_a_table_keeps_its_sort_filter_and_scroll(debug):
    app = debug("--sample", "decoder")
    grid = table(app, "nodes")
    grid.locator(".ag-header-cell[col-id=name] .ag-header-cell-filter-button").click()
    app.page.locator(".ag-filter input[type=text]").first.fill("Mat")
    expect(grid.locator(".ag-row[row-index='0'] [col-id=name]")).to_contain_text("Mat")
    app.press("Escape")
    for _ in range(2):
        grid.locator(".ag-header-cell[col-id=id] .ag-header-cell-text").click()
    grid.locator(".ag-row[row-index='1']").first.hover()
    app.page.mouse.wheel(0, 280)
    expect(grid.locator(".ag-row[row-index='10']").first).to_be_in_viewport()
    app.page.wait_for_timeout(300)
    before = ids_in_view(app)

    table(app, "scopes")
    table(app, "nodes")
    assert ids_in_view(app) == before
    switch_heap(app, "id")
    expect(app.answer).to_contain_text("What-if")
    table(app)
    assert ids_in_view(app) == before


def test_a_stop_names_its_breakpoint(debug):
    app = debug("--sample", "small")
    app.page.locator("#breakpoints > summary").click()
    for text in ("Add", "A_REASON_NOT_MET"):
        app.page.get_by_label("New breakpoint").fill(text)
        app.press("Enter")
    expect(app.page.locator("ul.breakpoints")).to_contain_text("code · 0 steps")

    app.press("Escape", "Escape", "Home", ".")

    expect(app.part("brief")).to_have_text("Stopped at the breakpoint Add.")


def test_a_model_with_many_breaks_keeps_its_triangles(debug, tmp_path):
    model = SimpleNamespace(dump=lambda: one_scope(200))

    app = debug(write_folder(model, tmp_path / "model"))

    expect(app.page.locator(".slider > b.problem").nth(10)).to_be_visible()


def open_leaf(app, row):
    with app.page.expect_request("**/api/page*"):
        table(app).locator(f".ag-row[row-index='{row}']").first.click()
    expect(
        app.page.locator(f"#grid[data-shown] .ag-row.current[row-index='{row}']")
    ).to_be_visible()


def test_the_open_leaf_is_marked_and_keeps_its_notes_when_it_is_opened_again(debug):
    app = debug("--sample", "attention", "--view", "leaf")
    app.press("Home", "End")
    write_note(app, "on the slowest")
    slowest = int(table(app, "leaves").locator(".ag-row.current").get_attribute("row-index"))

    open_leaf(app, 0 if slowest else 1)
    expect(app.part("step").locator(".note")).to_have_count(0)
    open_leaf(app, slowest)

    expect(app.part("step").locator(".note")).to_have_text("on the slowest")


def test_a_table_that_gains_a_column_shows_every_cell(debug):
    app = debug("--sample", "attention", "--order", "sort-tile")
    expect(table(app, "leaves")).not_to_contain_text("Problem")
    app.page.locator("#controls").get_by_text("What if").click()

    app.page.get_by_text("Back pressure").click()

    expect(app.page.locator("#grid[data-shown]")).to_contain_text("deadlock")
    expect(table(app)).not_to_contain_text("Invalid")


def test_a_control_edge_stays_dotted_in_a_cycle(debug):
    app = debug("--sample", "cycle")

    styles = app.page.evaluate(f"{CY}.edges('.problem.dotted').map(e => e.style('line-style'))")

    assert set(styles) == {"dashed"}


def test_every_bar_of_a_timeline_can_be_clicked_however_thin(serve, visit):
    app = visit(serve("--sample", "softmax", "--view", "leaf").url).wait_until_loaded()
    with app.page.expect_response("**/api/tab*") as tab:
        app.open_tab("timeline")
    app.page.locator(".bars .point").first.wait_for(state="attached")
    patches = tab.value.json()["plots"][0]["patches"]
    bars = [patch for patch in patches if "link" in patch and "set" not in patch["link"]]

    reached = set()
    for bar in bars:
        with app.page.expect_request("**/api/details*") as asked:
            app.page.mouse.click(*app.page.evaluate(CENTRE, bar))
        reached.add(asked.value.url)

    assert len(reached) == len(bars) > 10


def test_a_bar_of_the_other_order_answers_for_that_order(debug):
    app = debug("--sample", "matmul")
    with app.page.expect_response("**/api/tab*") as tab:
        app.open_tab("timeline")
    app.page.locator(".bars .point").first.wait_for(state="attached")
    patches = tab.value.json()["plots"][0]["patches"]
    bar = next(patch for patch in patches if "set" in patch.get("link", {}))

    app.page.mouse.click(*app.page.evaluate(CENTRE, bar))

    expect(app.page.get_by_role("radio", name="SortTile")).to_be_checked()
    expect(app.part("details")).to_contain_text(f"{round(bar['x1']):,}")


def test_search_finds_a_scope_as_the_dumps_own_files_spell_it(debug):
    app = debug("--sample", "small")
    files = "".join(path.read_text() for path in sample_path("small").iterdir())

    for spelling in (r"scope id: \d+", r'"scopeId": ?\d+,'):
        app.press("Escape")
        expect(app.part("details")).to_be_hidden()
        pasted = re.findall(spelling, files)[-1]
        app.search(pasted)
        expect(app.part("details")).to_contain_text(re.search(r"\d+", pasted)[0])
