"""From too many launches to a fix, in the browser."""

import pytest
from playwright.sync_api import expect


def open_scope(debugger, place):
    debugger.open_tab("scopes")
    debugger.page.locator(f".ag-row[row-index='{place}']").first.click()
    expect(debugger.part("causes")).to_contain_text(f"Why S{place} ended")


def test_it_opens_on_the_findings_which_are_ranked_as_the_replays_come_in(debug):
    debugger = debug("--sample", "decoder")

    expect(debugger.part("advisor-done")).to_be_visible()

    expect(debugger.answer).to_contain_text("15 of 15 scopes")
    expect(debugger.part("finding").first).to_contain_text("−7")
    expect(debugger.part("finding-details")).to_contain_text("different names: layer_*")
    expect(debugger.part("details")).to_contain_text('super_kernel_scope_begin("layer")')


def test_the_plan_can_be_tried_and_undone(debug):
    debugger = debug("--sample", "decoder")
    expect(debugger.part("advisor-done")).to_be_visible()

    debugger.part("plan").get_by_text("Try it").click()

    expect(debugger.part("what-if")).to_contain_text("25 → 16")
    expect(debugger.answer).to_contain_text("16 launches")
    debugger.answer.get_by_text("Undo").click()
    expect(debugger.answer).to_contain_text("25 launches")
    expect(debugger.answer).to_contain_text("Matches the compiler’s log")


def test_a_finding_leads_to_its_places_and_their_steps(debug):
    debugger = debug("--sample", "small")
    expect(debugger.part("advisor-done")).to_be_visible()

    debugger.part("finding").get_by_text("Waiting could deadlock").click()
    debugger.part("details").get_by_text("Go there").click()
    expect(debugger.part("details")).to_contain_text("Place 1")
    debugger.part("details").locator(".buttons [data-step]:not([data-settings])").click()

    expect(debugger.part("step")).to_contain_text("The scope is cut at wait #24")


def test_a_deadlock_shows_its_witness_and_remedies_that_help_or_harm(debug):
    debugger = debug("--sample", "small")

    open_scope(debugger, 3)

    expect(debugger.part("causes").locator("ol.path li")).to_have_count(3)
    expect(debugger.part("cores")).to_contain_text("8 over")
    expect(debugger.part("details")).to_contain_text("11 → 10")
    assert {"20", "21", "24"} <= debugger.looks().keys()


def test_edits_of_a_node_add_up_and_are_undone_one_by_one(debug):
    debugger = debug("--sample", "sync-all")
    debugger.click_node("0")
    edits = debugger.part("edits")

    edits.get_by_label("Blocks").fill("8")
    edits.get_by_label("Which kernels").select_option(label="all 2")
    edits.get_by_role("button", name="Set").click()
    expect(debugger.answer).to_contain_text("4 → 1 launch")
    edits.get_by_text("this one").first.click()
    expect(debugger.answer).to_contain_text("4 → 2 launches")
    expect(debugger.part("fate")).to_contain_text("lacks one at 1")

    debugger.answer.get_by_text("Undo").click()
    expect(debugger.answer).to_contain_text("4 → 1 launch")


def test_the_task_queues_follow_the_selected_scope(debug):
    debugger = debug("--sample", "small")
    open_scope(debugger, 2)

    debugger.part("details").get_by_text("Its task queues").click()

    queues = debugger.part("queues")
    expect(queues.locator("g.kernel")).to_have_count(5)
    expect(queues.locator("path.arrow")).to_have_count(1)
    queues.locator("g.kernel").last.click()
    expect(debugger.part("fate")).to_contain_text("#16 AddRmsNorm is fused into S2")


def test_an_exported_page_names_its_options_and_has_room_for_remedies(skviz, visit, tmp_path):
    file = tmp_path / "run.html"
    skviz("export", "--sample", "decoder", "-o", file)
    debugger = visit(file.as_uri()).wait_until_loaded()
    debugger.page.set_viewport_size({"width": 1024, "height": 768})

    options = debugger.part("fixed-options")
    expect(options).to_be_visible()
    expect(options).to_contain_text("rules 2026.07, custom heap")
    row = debugger.part("findings").bounding_box()
    remedies = debugger.part("finding").locator(".remedy")
    expect(remedies.first).to_be_visible()
    for remedy in remedies.all():
        box = remedy.bounding_box()
        assert box["x"] + box["width"] <= row["x"] + row["width"] - 16
        assert remedy.evaluate("each => each.scrollWidth <= each.clientWidth")


def test_a_switch_allows_a_bolder_plan(debug):
    debugger = debug("--sample", "small")
    expect(debugger.part("advisor-done")).to_be_visible()

    debugger.part("findings").get_by_text("rebuild kernels").click()

    expect(debugger.part("plan")).to_contain_text("Bolder plan")
    expect(debugger.part("findings").get_by_role("switch", checked=True)).to_have_count(1)


def test_a_switch_stays_through_a_reload_and_a_what_if(debug):
    debugger = debug("--sample", "decoder")
    switches_on = debugger.part("findings").get_by_role("switch", checked=True)
    expect(debugger.part("advisor-done")).to_be_visible()
    debugger.part("findings").get_by_text("rebuild kernels").click()
    expect(switches_on).to_have_count(1)

    debugger.page.reload()
    expect(debugger.part("advisor-done")).to_be_visible()
    expect(switches_on).to_have_count(1)
    debugger.part("finding").get_by_text("Try it").first.click()

    expect(debugger.part("what-if")).to_be_visible()
    expect(switches_on).to_have_count(1)


@pytest.mark.parametrize(
    ("pasted", "found"),
    [
        ("scope id: 8", "S3"),
        ('"scopeId": 8', "S3"),
        ("nodeId:37", "#37 ArgMaxV2"),
        ('"nodeId": 37,', "#37 ArgMaxV2"),
        ('"taskId": 37', "#37 ArgMaxV2"),
    ],
)
def test_search_finds_what_is_pasted_from_the_dump(debug, pasted, found):
    debugger = debug("--sample", "small")

    debugger.search(pasted)

    expect(debugger.part("details")).to_contain_text(found)


@pytest.mark.parametrize(
    ("typed", "tab", "row"),
    [("#37", "nodes", "ArgMaxV2"), ("scopeId 8", "scopes", "sk_8_"), ("#1", "regions", "decode")],
)
def test_what_is_selected_is_marked_in_its_table(debug, typed, tab, row):
    debugger = debug("--sample", "small")
    debugger.open_tab(tab)

    debugger.search(typed)

    expect(debugger.page.locator(".ag-row.current").first).to_contain_text(row)


def test_a_range_on_the_canvas_can_be_put_in_a_region(debug):
    debugger = debug("--sample", "sync-all")
    debugger.click_node("2")
    debugger.page.keyboard.down("Shift")
    debugger.click_node("3")
    debugger.page.keyboard.up("Shift")

    expect(debugger.part("range")).to_contain_text("2 kernels")
    debugger.part("edits").get_by_text("add an unnamed region").click()

    expect(debugger.answer).to_contain_text("exclude:2-3")
    expect(debugger.answer).to_contain_text("3 launches")


def test_both_task_queues_are_in_sight_and_a_lone_kernel_has_none(debug):
    debugger = debug("--sample", "decoder")
    debugger.page.set_viewport_size({"width": 1280, "height": 720})
    debugger.open_tab("queues")
    expect(debugger.part("queues").get_by_role("img")).to_be_in_viewport(ratio=0.01)
    expect(debugger.part("queues").get_by_text("Vector", exact=True)).to_be_in_viewport(ratio=1)

    debugger.search("GatherV2")

    expect(debugger.part("queues")).to_contain_text("is in no super kernel")


def test_the_deadlock_sample_opens_on_its_deadlock(debug):
    debugger = debug("--sample", "deadlock")
    expect(debugger.part("advisor-done")).to_be_visible()

    expect(debugger.part("finding-details")).to_contain_text("Waiting could deadlock")


def test_a_scopes_page_lists_its_nodes(debug):
    debugger = debug("--sample", "small")
    open_scope(debugger, 0)

    expect(debugger.part("scope-nodes")).to_contain_text("#4 RmsNorm, #5 MatMulV2")
