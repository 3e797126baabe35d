"""The loop of editing a model and running it again, in the browser."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.cli.test_rerun import write_run


def test_a_new_dump_is_offered_and_compared_with_the_one_before(debug, tmp_path):
    folder = tmp_path / "sk_meta"
    write_run(folder / "900" / "model_1_1", "ab", 1000)
    debugger = debug(folder)

    write_run(folder / "100" / "model_1_1", "aa", 2000)

    expect(debugger.part("info")).to_contain_text("100/model_1_1")
    debugger.part("info").get_by_text("Compare with the one before").click()
    debugger.open_tab("compare")
    expect(debugger.page.locator("#dock")).to_contain_text("2 in A, 1 in B")
    expect(debugger.part("info")).to_have_count(0)


@pytest.mark.parametrize("is_the_path", [False, True])
def test_a_dump_that_was_written_over_is_the_one_before(debug, tmp_path, is_the_path):
    folder = write_run(tmp_path / "sk_meta" / "7" / "model_1_1", "ab", 1000)
    debugger = debug(folder if is_the_path else tmp_path / "sk_meta")
    expect(debugger.part("advisor-done")).to_be_visible()

    shutil.rmtree(folder)
    write_run(folder, "aa", 2000)  # of the same size

    debugger.part("info").get_by_text("Compare with the one before").click()
    debugger.open_tab("compare")
    expect(debugger.page.locator("#dock")).to_contain_text("2 in A, 1 in B")
