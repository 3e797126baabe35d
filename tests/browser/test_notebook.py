import nbformat
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect

SETUP = """
import skviz
from skviz import ge, pypto, superkernel as sk
from skviz.samples import sample_path
def latest_first(node, last):
    return -node.id
run = sk.replay(sk.load(sample_path("small")), heap=latest_first)
"""
CELLS = {
    "path": 'skviz.show(sample_path("branchy"), mode="rdfs")',
    "run": "skviz.show(run)",
    "result": "run",
}


@pytest.fixture(scope="module")
def outputs():
    cells = [nbformat.v4.new_code_cell(source) for source in (SETUP, *CELLS.values())]
    notebook = NotebookClient(
        nbformat.v4.new_notebook(cells=cells), kernel_name="python3"
    ).execute()
    html = (cell.outputs[-1].data["text/html"] for cell in notebook.cells[1:])
    return dict(zip(CELLS, html, strict=True))


@pytest.fixture
def cell(outputs, visit, tmp_path):
    def open_output(name):
        path = tmp_path / "output.html"
        path.write_text(f'<meta charset="utf-8">{outputs[name]}', encoding="utf-8")
        return visit(path.as_uri()).page

    return open_output


def test_the_debugger_steps_inside_a_cell(cell):
    page = cell("path")
    frame = page.frame_locator("iframe")
    frame.locator("#answer h1").click()

    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")

    expect(frame.get_by_test_id("step-position")).to_have_text("1")
    expect(frame.locator(".plot-graph .scatterlayer").first).to_be_visible()
    page.wait_for_timeout(1000)  # by now it would have tried to write its place into the address


def test_a_heap_of_the_users_can_be_stepped_through(cell):
    page = cell("run")
    frame = page.frame_locator("iframe")
    frame.locator("#answer h1").click()

    page.keyboard.press("Home")
    page.keyboard.press("c")

    expect(frame.locator("#answer")).to_contain_text("latest_first")
    expect(frame.locator("#inspector")).to_contain_text("has the key")
    expect(frame.get_by_test_id("frontier")).to_contain_text("Your function ranks it after")


def test_a_result_has_a_short_form(cell):
    expect(cell("result").locator("b")).to_contain_text("launches")
