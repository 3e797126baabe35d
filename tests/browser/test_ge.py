import pytest
from playwright.sync_api import expect

from skviz import ge
from skviz.samples import sample_path
from skviz.text.phrases import format_bytes
from tests.ge.test_cases import CASES

PLOT = "document.querySelector('.plot-graph')"
CALLER_AND_BODY = """
graph { name: "main" op { name: "call" type: "PartitionedCall" subgraph_name: "body" } }
graph { name: "body" op { name: "inner" type: "Relu" } }
"""


@pytest.fixture(scope="module")
def branchy():
    return ge.load(sample_path("branchy")).root


def click_curve(debugger, name, position):
    debugger.page.locator(".plot-graph .scatterlayer .trace").first.wait_for()
    x, y = debugger.page.evaluate(
        f"""([name, position]) => {{
          const {{ xaxis, yaxis }} = {PLOT}._fullLayout;
          const {{ left, top }} = {PLOT}.getBoundingClientRect();
          const height = {PLOT}.data.find((line) => line.name === name).y[position];
          const along = (axis, value) => axis._offset + axis.l2p(value);
          return [left + along(xaxis, position), top + along(yaxis, height)];
        }}""",
        [name, position],
    )
    debugger.page.mouse.move(x, y)
    expect(debugger.page.locator(".hoverlayer")).to_contain_text(name)
    debugger.page.mouse.click(x, y)


def test_it_opens_on_the_comparison_at_the_peak_of_the_recorded_mode(debug, branchy):
    debugger = debug("--sample", "branchy")
    rows = debugger.part("ranking").locator("tr[data-step]")

    expect(debugger.answer).to_contain_text("rdfs peaks lowest")
    expect(rows).to_have_count(8)
    expect(rows.first).to_contain_text("rdfs best")
    expect(debugger.part("ranking").locator("tr.current")).to_contain_text("dfs recorded")
    expect(debugger.part("plot")).to_contain_text("an estimate")
    debugger.expect_step(ge.sort(branchy, "dfs").memory.peak_position)


def test_a_click_on_another_curve_goes_there_and_lists_the_live_tensors(debug, branchy):
    debugger = debug("--sample", "branchy")
    largest = ge.sort(branchy, "bfs").memory.live_at(41)[0]

    click_curve(debugger, "bfs", 41)

    debugger.expect_step(41)
    expect(debugger.part("frontier")).to_contain_text("a queue")
    first_row = debugger.part("board").locator("tr").nth(1)
    expect(first_row).to_contain_text(branchy.ops[largest.producer].name)
    expect(first_row).to_contain_text(format_bytes(largest.size))
    expect(first_row).to_be_in_viewport()


def test_stepping_follows_the_order_and_says_why_the_others_lost(debug, branchy):
    debugger = debug("--sample", "branchy")
    result = ge.sort(branchy, "dfs")
    fork = result.positions[branchy.node("stem/conv")]

    debugger.go_to(fork)
    assert debugger.nodes_with("now") == {"stem/conv"}
    expect(debugger.part("step")).to_contain_text("It makes block1/a/tile, block1/b/tile")

    debugger.press("ArrowRight")
    assert debugger.nodes_with("now") == {"block1/skip"}
    assert "block1/c/tile" in debugger.nodes_with("candidate")
    expect(debugger.part("frontier")).to_contain_text("Why not block1/c/tile? One node released")


def test_the_delay_pass_is_stepped_through_move_by_move(debug):
    debugger = debug("--sample", "branchy", "--mode", "dfs", "--memory-priority")
    debugger.press("Home", "n")
    expect(debugger.part("step").locator("h2")).to_contain_text("moves to just before")


def test_a_nodes_details_jump_to_its_step_in_another_setting(debug, branchy):
    debugger = debug("--sample", "branchy")
    rdfs = ge.sort(branchy, "rdfs")

    debugger.search("head/cast")
    expect(debugger.part("details").locator("p.mono")).to_have_text("head/cast")
    debugger.part("elsewhere").get_by_text("rdfs", exact=True).click()

    debugger.expect_step(rdfs.step_at(rdfs.positions[branchy.node("head/cast")]))
    assert debugger.nodes_with("now") == {"head/cast"}


def test_a_focus_hides_the_nodes_that_are_not_related(debug):
    debugger = debug("--sample", "branchy")
    debugger.search("block1/b/tile")
    expect(debugger.part("details").locator("p.mono")).to_have_text("block1/b/tile")
    assert "block1/b/cast" in debugger.looks()

    debugger.part("details").get_by_text("Focus on its").click()

    expect(debugger.answer).to_contain_text("Leave focus")
    assert "block1/b/reduce" in debugger.looks()
    assert "block1/b/cast" not in debugger.looks()


def test_a_subgraph_is_entered_from_its_caller_and_left_again(debug, tmp_path):
    (tmp_path / "model.txt").write_text(CALLER_AND_BODY)
    debugger = debug(tmp_path / "model.txt")

    debugger.part("details").get_by_role("link", name="body").click()
    expect(debugger.part("step")).to_contain_text("inner is next")
    debugger.answer.get_by_text("Caller").click()
    expect(debugger.part("details").locator("p.mono")).to_have_text("call")


def test_a_failed_sort_draws_its_cycle_and_an_invalid_order_its_edge(debug):
    debugger = debug("--sample", "cycle")
    cycle = ["read_cache", "attention", "residual", "write_cache"]

    expect(debugger.part("step")).to_contain_text("dfs fails on a cycle")
    assert debugger.edges_with("problem") == set(zip(cycle, cycle[1:] + cycle[:1], strict=True))

    debugger.part("ranking").get_by_text("stable-rdfs").first.click()
    expect(debugger.part("step")).to_contain_text("stable-rdfs gives an invalid order")
    assert debugger.edges_with("problem") == {("read_cache", "attention")}


def test_a_small_window_shows_the_option_and_keeps_the_peaks_label_clear(debug):
    debugger = debug("--sample", "branchy")
    page = debugger.page
    page.set_viewport_size({"width": 1280, "height": 720})

    expect(debugger.part("ranking").locator(".snippet")).to_be_in_viewport(ratio=1)
    expect(debugger.part("ranking").locator("tr").last).to_be_in_viewport(ratio=0.9)
    expect(debugger.answer.get_by_text("Steps through")).to_be_hidden()
    # The cursor's label takes the top 14 pixels of the axes.
    page.wait_for_function(
        f"""() => {{
          const layout = {PLOT}?._fullLayout;
          if (!layout) return false;
          const {{ top, height }} = {PLOT}.getBoundingClientRect();
          const labels = [...document.querySelectorAll(".textpoint")];
          const limit = top + layout.yaxis._offset + 14;
          const isClear = (label) => label.getBoundingClientRect().top >= limit;
          return labels.length && Math.abs(layout.height - height) < 2 && labels.every(isClear);
        }}"""
    )


def test_dynamic_dimensions_are_asked_for_in_a_form(debug):
    debugger = debug(CASES / "dynamic_batch.onnx")
    expect(debugger.answer).to_contain_text("No best sort until shapes are known")

    debugger.part("input-shapes").get_by_label("batch").fill("8")
    debugger.part("input-shapes").get_by_role("button").click()

    expect(debugger.answer).to_contain_text("No tensor here needs reusable memory")
    expect(debugger.part("input-shapes").get_by_label("batch")).to_have_value("8")


def test_a_click_on_a_placed_block_selects_its_node(debug):
    debugger = debug("--sample", "built")
    expect(debugger.answer).to_contain_text("GE allocated 6.7 MB")

    label = debugger.page.locator(".plot-graph .bartext", has_text="project")
    label.hover(force=True)
    expect(debugger.page.locator(".hoverlayer")).to_contain_text("bytes 0 to 1,049,088")
    label.click(force=True)

    expect(debugger.part("details").locator("p.mono")).to_have_text("project")
