"""Two dumps in the debugger."""

from playwright.sync_api import expect

from skviz.superkernel.comparison.report import compare
from tests.superkernel.folders import write_folder
from tests.superkernel.graphs import one_stream


def rank(has_entry):
    model, stream = one_stream()
    stream.kernel("RmsNorm", vector=8)
    stream.kernel("<b>Attention</b>", cube=8, has_entry=has_entry)
    stream.kernel("MatMul", cube=8)
    return model


def test_two_dumps_open_compared_and_lead_to_where_they_part(debug, tmp_path):
    a, b = rank(True), rank(False)
    step_a, step_b = compare(a.dump(), {}, b.dump(), {}).parting
    debugger = debug(str(write_folder(a, tmp_path / "a")), str(write_folder(b, tmp_path / "b")))
    panel = debugger.part("comparison")

    expect(panel).to_contain_text("Launches: 1 in A, 3 in B (+2).")
    panel.get_by_role("row", name="has a SuperKernel entry point only in A").click()
    expect(debugger.page.locator("#inspector")).to_contain_text("<b>Attention</b>")

    panel.get_by_role("link", name="Where they part").click()
    debugger.expect_step(step_a)

    panel.get_by_role("link", name="In B", exact=True).click()
    expect(panel).to_contain_text("Launches: 3 in A, 1 in B (-2).")
    debugger.expect_step(step_b)
