"""Stepping, on the samples `small` and `decoder`."""

import re

import pytest
from playwright.sync_api import expect


@pytest.fixture
def small(debug):
    return debug("--sample", "small")


@pytest.fixture
def custom_heap(debug):
    return debug("--sample", "small", "--heap", "custom")


def test_a_sample_opens_on_its_result_and_steps_with_no_click_first(small):
    last = small.step
    expect(small.answer).to_contain_text("20 → 11 launches")
    assert {"4", "5", "13"} <= small.nodes_with("done")

    small.press("Home")
    assert (small.step, small.nodes_with("done")) == (0, set())
    small.press("ArrowLeft", "ArrowRight", "ArrowRight")
    assert small.step == 2
    small.press("End", "ArrowRight")
    assert small.step == last


def test_a_contested_pick_shows_its_winner_and_why_the_other_lost(custom_heap):
    custom_heap.press("Home", "c", "c", "c")

    assert custom_heap.nodes_with("now") == {"13"}
    assert custom_heap.nodes_with("candidate") == {"12", "13"}
    assert "11" in custom_heap.nodes_with("done")
    assert "16" in custom_heap.nodes_with("ahead")
    expect(custom_heap.part("step")).to_contain_text("VEC_AFTER_CUBE")
    heap = custom_heap.part("frontier")
    expect(heap.locator("th a")).to_have_text(["#13 Add", "#12 SwiGlu"])
    expect(heap.locator(".deciding")).to_contain_text("Other stream")
    expect(heap.locator(".why")).to_contain_text("SAME_STREAM_AS_LAST")
    expect(custom_heap.part("board").locator(".is-waiting")).to_contain_text("held")
    custom_heap.open_tab("steps")
    expect(custom_heap.part("lanes").locator(".is-waiting")).to_contain_text("notify #18")


def test_going_back_shows_what_going_forwards_did(custom_heap):
    def sight():
        return custom_heap.looks(), custom_heap.part("step").inner_text()

    custom_heap.press("Home")
    forwards = []
    for _ in range(16):
        custom_heap.press("ArrowRight")
        forwards.append(sight())
    for seen in reversed(forwards):
        assert sight() == seen
        custom_heap.press("ArrowLeft")


def test_in_every_contested_pick_the_panel_ranks_the_engines_winner_first(debug):
    decoder = debug("--sample", "decoder")
    decoder.press("Home")
    for _ in range(30):
        decoder.press("c")
        (winner,) = decoder.nodes_with("now")
        heap = decoder.part("frontier")

        assert re.search(rf"#{winner}\b", heap.locator("th a").first.inner_text())
        assert heap.locator(".why").count() >= 1


def test_keys_move_by_break_and_by_pass(small):
    small.press("Home", "]")
    expect(small.part("step")).to_contain_text("The scope ends at #17 MoeGatingTopK")
    small.press("n", "n")
    expect(small.part("step")).to_contain_text("The deadlock pass")
    small.press("[")
    expect(small.part("step")).to_contain_text("SCHEMODE_CORE_RISE")
    small.press("b", "b")
    assert small.step == 0


def test_a_deadlock_cut_draws_the_way_to_the_kernel_that_did_not_fit(small):
    small.press("End", "[")

    assert ("21", "24") in small.edges_with("problem")
    assert small.nodes_with("evidence") == {"20", "21", "24"}


def test_breakpoints_stop_continue_in_both_directions(small):
    small.page.locator("#breakpoints > summary").click()
    for typed in ("Batch*V2", "deadlock_detected"):
        small.page.get_by_label("New breakpoint").fill(typed)
        small.press("Enter")
    small.press("Escape", "Escape", "Home", ".")
    assert small.nodes_with("now") == {"11"}

    small.press(".")
    expect(small.part("step")).to_contain_text("DEADLOCK_DETECTED")
    small.press(",")
    assert small.nodes_with("now") == {"11"}


def test_play_runs_until_a_breakpoint(small):
    small.go_to(6)
    small.press("x", "ArrowLeft", "ArrowLeft", "Space")

    small.expect_step(6)
    expect(small.page.locator(".playing")).to_have_count(0)


def test_the_slider_jumps(small):
    small.page.get_by_role("slider").click(position={"x": 1, "y": 28})

    assert small.step == 0


def test_a_clicked_node_has_details_and_a_history_of_jumps(small):
    small.click_node("13")
    expect(small.part("details")).to_contain_text("streamId 10")

    small.part("history").locator("li", has_text="#13 Add").first.get_by_role("link").click()
    assert small.nodes_with("now") == small.nodes_with("chosen") == {"13"}


@pytest.mark.parametrize(
    ("typed", "found"), [("argmax", "#37 ArgMaxV2"), ("#20", "GroupedMatmul"), ("scopeId 8", "S3")]
)
def test_search_finds_names_ids_and_what_a_profiler_shows(small, typed, found):
    before = small.step
    small.search(typed)

    expect(small.part("details")).to_contain_text(found)
    assert small.step == before


def test_a_larger_model_opens_from_afar_and_only_a_window_is_in_cytoscape(debug):
    decoder = debug("--sample", "decoder")
    assert decoder.looks() == {}

    decoder.go_to(8)

    assert 0 < len(decoder.looks()) < 100
    assert len(decoder.nodes_with("now")) == 1


def test_the_help_lists_the_keys_and_the_theme_can_change(small):
    small.press("?")
    expect(small.part("help")).to_contain_text("the next real choice")
    small.press("Escape", "t")

    expect(small.page.locator("body")).to_have_css("background-color", "rgb(23, 27, 34)")


def test_the_keys_still_step_after_a_click_on_a_row(small):
    small.open_tab("nodes")
    small.page.locator(".ag-row", has_text="RmsNorm").first.click()
    expect(small.part("details")).to_contain_text("RmsNorm")

    small.press("Home", "ArrowRight")

    assert small.step == 1
