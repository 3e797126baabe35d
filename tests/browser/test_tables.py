"""One selection, tables that remember, and breakpoints that say why they stopped."""

from types import SimpleNamespace

from playwright.sync_api import expect

from benchmarks.models import one_scope
from tests.browser.test_runs import switch_heap
from tests.superkernel.folders import write_folder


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
