import time

import pytest

from skviz.discovery import find_entry
from skviz.export import Extras, export, format_named
from skviz.samples import sample_path
from skviz.sessions.format import Place
from skviz.superkernel.advice.advisor import Advisor
from skviz.superkernel.engine import ENGINE
from skviz.views.opened import Opened


@pytest.fixture
def opened(monkeypatch):
    """A run whose advisor fails after its first replay."""

    def work(_advisor):
        yield 0.5
        raise RuntimeError("out of order")

    monkeypatch.setattr(Advisor, "work", work)
    entry = find_entry(sample_path("small"), ENGINE)
    return Opened.of(entry, entry.read(), {})


def saved(opened, file_name):
    return export(opened, format_named(file_name), Extras(Place(), (), None))


def test_a_table_is_saved_without_the_advisor(opened):
    assert saved(opened, "scopes.csv").decode("utf-8-sig").startswith("Scope,")


def test_a_failed_advisor_is_not_waited_for_even_after_resume(opened):
    advice_job = opened.run.context.advice_job
    while advice_job.look():
        time.sleep(0.001)

    opened.run.act("resume")

    assert not advice_job.look()
    assert str(advice_job.failure) == "out of order"
    panel = opened.tab("findings").panel("")
    assert "A fault in skviz" in panel
    assert "Resume" not in panel
    assert "being replayed" not in opened.run.details("plan").html


def test_no_report_passes_off_a_failed_advisor_as_having_no_advice(opened):
    for _ in range(2):
        with pytest.raises(RuntimeError, match="out of order"):
            saved(opened, "report.md")

    assert not opened.run.context.advice_job.look()
