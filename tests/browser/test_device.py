"""Profiles and fault logs in the debugger."""

from playwright.sync_api import expect

from scripts.invented_device import Stopped, fault_log, kernel_details, profile_rows
from skviz import superkernel as sk
from skviz.samples import sample_path
from tests.browser.debugger import CY

SMALL = sk.load(sample_path("small"))
PASTE = """text => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


def attach(app, path, rows):
    path.write_text(kernel_details(rows))
    app.page.locator("#attach input[multiple]").set_input_files(path)


def test_two_attached_profiles_make_time_the_answer(debug, tmp_path):
    app = debug("--sample", "small", "--heap", "custom")
    expect(app.answer).to_contain_text("Time is not measured.")

    attach(app, tmp_path / "on.csv", profile_rows(SMALL, fused=True, extra={2: 90_000}))
    expect(app.answer).to_contain_text("no baseline")
    attach(app, tmp_path / "off.csv", profile_rows(SMALL, fused=False))

    expect(app.answer).to_contain_text("more time")
    expect(app.part("loss-details")).to_contain_text("QuantBatchMatmulV3 … AddRmsNorm")


def test_a_profile_of_another_model_leaves_the_run_open(debug, expected_faults, tmp_path):
    expected_faults.append("status of 422")
    app = debug("--sample", "sync-all")

    attach(app, tmp_path / "off.csv", profile_rows(SMALL, fused=False))

    expect(app.page.locator("#notices")).to_contain_text("off.csv: it is of another model")
    expect(app.answer).to_contain_text("4 → 2 launches")


def test_a_long_model_opens_zoomed_in_on_its_fault(debug, tmp_path):
    decoder = sk.load(sample_path("decoder"))
    (tmp_path / "plog.log").write_text(fault_log(decoder, 9, [Stopped("AIV", 5, 2, 1)]))
    (fault,) = sk.locate(sk.attach(decoder, log=tmp_path / "plog.log"))

    app = debug("--sample", "decoder", "--log", tmp_path / "plog.log")

    is_drawn = f"key => {CY}.nodes().some(node => node.data('key') === key)"
    app.page.wait_for_function(is_drawn, arg=str(fault["suspects"][0]))


def test_a_pasted_log_opens_on_the_fault(debug):
    app = debug("--sample", "small")

    app.page.evaluate(PASTE, fault_log(SMALL, 2, [Stopped("AIC", 3, 2, 1)]))

    expect(app.answer).to_contain_text("Hang in #11")
    expect(app.part("fault")).to_contain_text("1 cube core stopped in #11")
    expect(app.part("stand")).to_have_count(1)
    assert app.nodes_with("evidence") == {"11"}


def test_an_exported_page_has_the_times_and_their_colours(skviz, visit, tmp_path):
    skviz("export", "--sample", "timed", "-o", tmp_path / "page.html")
    page = visit((tmp_path / "page.html").as_uri()).wait_until_loaded()
    picture = "document.getElementById('underlay').toDataURL()"
    by_gain = page.page.evaluate(picture)

    page.part("overlays").get_by_text("duration").click()
    assert page.page.evaluate(picture) != by_gain
    page.open_tab("time")
    page.page.locator("#plots .bars .point").first.wait_for()
    page.open_tab("findings")
    page.part("loss").first.get_by_role("link").click()
    expect(page.part("measured")).to_contain_text("more time")
