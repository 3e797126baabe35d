import re

import pytest
from playwright.sync_api import expect

from tests.pypto.builder import add_of_exp, overfull, saved, unknown_opcode

TIMELINE, MEMORY = 0, 1

# Where the middle of the first bar with this hover text is, in the plot's own pixels.
BAR = """(plot, [text, ofOtherOrder]) => {
  const graph = plot.querySelector(".plot-graph");
  for (const trace of graph._fullData ?? []) {
    const index = trace.hovertext.findIndex((hover) => hover.startsWith(text));
    if (index < 0 || (ofOtherOrder && !trace.meta.set)) continue;
    const { xaxis, yaxis } = graph._fullLayout._plots[trace.xaxis + trace.yaxis];
    const left = xaxis._offset + xaxis.l2p(trace.base[index]);
    const x = xaxis._offset + xaxis.l2p(trace.base[index] + trace.x[index] / 2);
    return { left, x, y: yaxis._offset + yaxis.l2p(trace.y[index]) };
  }
}"""
IS_PAINTED = """([canvas, x, y, painted]) => {
  const [alpha] = canvas.getContext("2d").getImageData(x, y, 1, 1).data.slice(3);
  return alpha > 0 === painted;
}"""


class Bar:
    """One bar of a plot, and what the player paints over it."""

    def __init__(self, debugger, plot, text, of_other_order=False):
        self.page = debugger.page
        self.plot = debugger.part("plot").nth(plot)
        self.plot.locator(".bars .point").first.wait_for(state="attached")
        self.place = self.plot.evaluate(BAR, [text, of_other_order])

    def click(self):
        corner = self.plot.locator(".plot-graph").bounding_box()
        self.page.mouse.move(corner["x"] + self.place["x"], corner["y"] + self.place["y"])
        self.plot.locator(".hovertext").wait_for()
        self.page.mouse.down()
        self.page.mouse.up()

    def expect_outlined(self, outlined=True):
        self._expect_paint(self.place["left"], outlined)

    def expect_veiled(self, veiled=True):
        self._expect_paint(self.place["x"], veiled)

    def _expect_paint(self, x, painted):
        canvas = self.plot.locator(".plot-overlay").element_handle()
        self.page.wait_for_function(IS_PAINTED, arg=[canvas, x, self.place["y"], painted])


@pytest.fixture
def matmul(debug):
    return debug("--sample", "matmul")


def test_clicking_an_op_on_the_timeline_explains_it_and_marks_it_everywhere(matmul):
    expect(matmul.answer).to_contain_text("MTE2 is the bottleneck")
    expect(matmul.part("plot").first).to_contain_text("14,441 cycles")
    block = Bar(matmul, MEMORY, "tile 94<")
    block.expect_outlined(False)

    Bar(matmul, TIMELINE, "A_MULACC_B 10020").click()

    expect(matmul.part("details")).to_contain_text("A_MULACC_B waited for a load")
    expect(matmul.part("details")).to_contain_text("kernels.py:30")
    block.expect_outlined()
    assert matmul.nodes_with("chosen") == {"op10020"}


def test_the_graph_and_the_memory_map_select_too(matmul):
    matmul.click_node("op10036")
    Bar(matmul, TIMELINE, "COPY_IN 10036").expect_outlined()

    Bar(matmul, MEMORY, "tile 94<").click()
    expect(matmul.part("details")).to_contain_text("L0B_S32768_E65536")


def test_stepping_through_sort_tile_shows_the_stack_and_fills_the_timeline(debug):
    debugger = debug("--sample", "matmul", "--order", "sort-tile")
    later_load = Bar(debugger, TIMELINE, "COPY_IN 10037")

    debugger.go_to(20)

    expect(debugger.part("step")).to_contain_text("A_MULACC_B 10020 is emitted")
    expect(debugger.part("step")).to_contain_text("weight 24 against 5, 5")
    assert debugger.nodes_with("candidate") == {"op10020", "op10025", "op10030", "op10043"}
    later_load.expect_veiled()

    debugger.press("c")

    expect(debugger.part("step")).to_contain_text("COPY_IN 10037 is emitted")
    later_load.expect_veiled(False)


def test_stepping_through_the_simulation_shows_the_queues(matmul):
    matmul.press("Home", "n", "]", "]")

    expect(matmul.part("step")).to_contain_text("MTE2 issues COPY_IN 10035")
    expect(matmul.part("step")).to_contain_text("runs to 3,331")
    assert matmul.nodes_with("now") == {"op10035"}
    assert "op10038" in matmul.nodes_with("waiting")


def test_a_name_from_the_kernel_leads_to_its_ops(matmul):
    matmul.search("l0bTensor_17")
    matmul.part("details").get_by_text("≈l0bTensor_17").click()

    expect(matmul.part("details")).to_contain_text("Reused by")
    expect(matmul.part("details")).to_contain_text("A_MULACC_B 10020")
    expect(matmul.part("details")).to_contain_text("may differ in your kernel")
    Bar(matmul, TIMELINE, "A_MULACC_B 10020").expect_outlined()


def test_back_pressure_can_deadlock_and_a_broken_leaf_spares_the_others(debug, tmp_path):
    debugger = debug(saved(tmp_path, overfull("full"), unknown_opcode("odd"), add_of_exp("fine")))
    page = debugger.page

    page.get_by_text("What if").click()
    page.get_by_label("Back pressure").click()
    expect(debugger.answer).to_contain_text("The estimate deadlocks")
    expect(debugger.part("details")).to_contain_text("UB tile 2, UB tile 4")

    debugger.open_tab("leaves")
    page.get_by_role("gridcell", name="odd", exact=True).first.click()
    expect(debugger.answer).to_contain_text("does not know the opcode ERF")

    page.get_by_role("gridcell", name="fine", exact=True).first.click()
    expect(debugger.answer).to_contain_text("3,425 estimated cycles")


def test_a_selected_tile_is_marked_on_the_timeline_and_in_symbols(matmul):
    reader = Bar(matmul, TIMELINE, "A_MULACC_B 10020")
    reader.expect_outlined(False)

    Bar(matmul, MEMORY, "tile 94<").click()
    reader.expect_outlined()

    matmul.open_tab("symbols")
    expect(matmul.page.locator(".ag-row.current").first).to_contain_text("94")


def test_a_bar_of_the_other_order_opens_that_order(matmul):
    Bar(matmul, TIMELINE, "A_MULACC_B 10020", of_other_order=True).click()

    expect(matmul.page).to_have_url(re.compile("order=sort-tile"))
    expect(matmul.part("details")).to_contain_text("A_MULACC_B")


def test_search_finds_a_symbol_and_a_leaf_by_its_hash(matmul):
    matmul.search("sym_86_dim_0")
    expect(matmul.part("details")).to_contain_text("sym_86_dim_0")

    matmul.search("1833994052515902447")
    expect(matmul.page).to_have_url(re.compile("function=.*leaf1_9"))
