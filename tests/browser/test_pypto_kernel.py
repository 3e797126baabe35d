import pytest
from playwright.sync_api import expect

from skviz.samples import sample_path
from tests.browser.test_pypto import Bar


@pytest.fixture
def kernel(debug):
    return debug("--sample", "attention")


def test_a_task_opens_its_leaf_and_there_is_a_way_back(kernel):
    Bar(kernel, 0, "kernels.py:40<").click()
    expect(kernel.part("details")).to_contain_text("It waited for")

    kernel.page.get_by_text("Open its leaf").click()
    expect(kernel.answer).to_contain_text("is the bottleneck")
    expect(kernel.part("details")).to_contain_text("The kernel calls it 4 times")

    kernel.answer.get_by_text("Whole kernel").click()
    expect(kernel.answer).to_contain_text("The kernel takes 41,830 simulated cycles")


def test_the_header_switches_between_the_kernel_and_a_leaf(kernel):
    kernel.page.locator("header").get_by_text("Whole kernel").click()
    kernel.page.get_by_role("option", name="kernels.py:40").click()
    expect(kernel.answer).to_contain_text("is the bottleneck")

    kernel.page.locator("header").get_by_text("kernels.py:40").first.click()
    kernel.page.get_by_role("option", name="Whole kernel").click()
    expect(kernel.answer).to_contain_text("The kernel takes")


def test_stepping_shows_the_ready_queue_and_why_another_task_waits(kernel):
    kernel.go_to(1)

    expect(kernel.part("frontier")).to_contain_text("Why not task 1?")
    assert kernel.nodes_with("now") == {"task0.0"}


def test_a_note_on_the_first_leaf_is_reached_from_the_whole_kernel(debug):
    leaf = debug("--sample", "attention", "--view", "leaf")
    leaf.go_to(2)
    leaf.press("m")
    expect(leaf.page.locator("#tabs")).to_contain_text("Notes 1")
    leaf.answer.get_by_text("Whole kernel").click()
    expect(leaf.answer).to_contain_text("The kernel takes")

    leaf.open_tab("notes")
    leaf.page.locator("#notes").get_by_text("step 2").click()

    expect(leaf.answer).to_contain_text("is the bottleneck")
    leaf.expect_step(2)


def test_a_page_steps_through_the_whole_kernel(skviz, visit, tmp_path):
    skviz("export", "--sample", "attention", "-o", tmp_path / "kernel.html")

    page = visit((tmp_path / "kernel.html").as_uri()).wait_until_loaded()
    page.press("Home", "]")

    expect(page.answer).to_contain_text("41,830")
    expect(page.page.locator("#inspector")).to_contain_text("takes task")


def test_a_folder_of_tilings_is_ranked_and_each_can_be_opened(serve, visit):
    start = visit(serve(sample_path("attention").parent).url)

    start.page.get_by_text("Rank or group them").click()

    rows = start.part("ranking").locator("tr")
    expect(rows.nth(1)).to_contain_text("41,830")
    expect(rows.nth(2)).to_contain_text("32x16")
    start.part("dump-list").locator(".row", has_text="32x16").click()
    expect(start.answer).to_contain_text("66,017")
