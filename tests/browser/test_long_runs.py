"""A long run shows its result first, and its steps follow."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks import generate_superkernel, models


@pytest.fixture(scope="module")
def long_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("long") / "model"
    generate_superkernel.write(folder, models.decoder(3_000))
    return folder


class HeldSteps:
    """The page once more, with each request for the steps waiting for the test."""

    def __init__(self, debugger):
        self.debugger = debugger
        self._held = []
        debugger.page.route("**/api/steps?*", lambda route: self._held.append(route))
        debugger.page.goto(debugger.page.url.partition("#")[0])
        debugger.wait_until_loaded()

    def request(self):
        while not self._held:
            self.debugger.page.wait_for_timeout(20)
        return self._held.pop(0)


@pytest.fixture
def held(debug, long_run):
    return HeldSteps(debug(long_run))


def test_the_result_can_be_read_before_the_steps_have_come(held):
    debugger = held.debugger

    expect(debugger.answer).to_contain_text("Matches the compiler’s log")
    debugger.part("advisor-done").wait_for()  # until then, the ranking may change
    debugger.part("finding").nth(1).locator(".title").click()
    expect(debugger.part("finding-details")).to_contain_text("Finding 2 of")
    debugger.press(*["w"] * 14)
    assert debugger.nodes_with("done")
    debugger.open_tab("steps")
    expect(debugger.page.locator("#steps")).to_contain_text("Loading the steps")

    before = debugger.looks()
    held.request().continue_()

    expect(debugger.page.locator(".step-row.current")).to_contain_text(str(debugger.step))
    assert debugger.looks() == before


def test_keys_wait_for_the_steps_and_keep_their_order(held):
    debugger = held.debugger
    last = debugger.step

    debugger.press("Home", "ArrowRight", "ArrowRight", "m", "ArrowRight")
    assert debugger.step == last
    held.request().continue_()

    debugger.expect_step(3)
    debugger.open_tab("notes")
    expect(debugger.page.locator("#notes")).to_contain_text("step 2")


def test_a_search_waits_for_the_steps(held):
    debugger = held.debugger

    debugger.search("#100")
    held.request().continue_()

    expect(debugger.part("details")).to_contain_text("#100")
    expect(debugger.part("history")).to_contain_text("Step")


def test_steps_that_failed_to_come_are_fetched_again_by_the_next_key(held, expected_faults):
    debugger = held.debugger
    expected_faults.append("ERR_FAILED")

    held.request().abort()
    expect(debugger.page.locator("#notices")).to_contain_text("not answering")
    debugger.press("Home")
    held.request().continue_()

    debugger.expect_step(0)


def test_a_reload_and_a_what_if_keep_an_earlier_step(debug, long_run):
    debugger = debug(long_run)
    debugger.go_to(5)
    debugger.expect_step(5)
    before = debugger.part("step").text_content()

    debugger.page.reload()
    expect(debugger.part("step")).to_have_text(before)

    debugger.page.locator("#controls .segments label:not(:has(:checked))").first.click()
    expect(debugger.answer).to_contain_text("Reset")
    debugger.expect_step(5)


def test_a_tab_that_comes_late_stays_open_through_a_what_if(held):
    debugger = held.debugger
    debugger.open_tab("layers")

    debugger.page.locator(".segments").get_by_text("id", exact=True).click()

    expect(debugger.answer).to_contain_text("What-if")
    expect(debugger.page.locator("#tabs [aria-selected=true]")).to_contain_text("Layers")
    expect(debugger.page.locator("#tabs [data-tab=findings]")).to_have_text(re.compile(r"\d"))
