"""What the device did, in brief, for a report that is mainly about something else."""

from collections.abc import Iterator
from typing import Any

from skviz.superkernel.profiles.times import Times
from skviz.superkernel.reports.faults import fault_json, located_faults
from skviz.superkernel.reports.times import headline, span_json
from skviz.superkernel.runs.checked_run import CheckedRun
from skviz.text import sentence
from skviz.text.phrases import Text


def device_lines(checked: CheckedRun) -> Iterator[Text]:
    """They lead the report, since a fault or a time matters more than launches."""
    yield from fault_lines(checked)
    times = Times(checked)
    if any(times.span):
        yield sentence("{0} `skviz time` says more.", headline(times))


def fault_lines(checked: CheckedRun) -> Iterator[Text]:
    for located in located_faults(checked):
        yield sentence("✕ {0}. `skviz locate` says more.", located.title)


def device_json(checked: CheckedRun) -> dict[str, Any]:
    return {"faults": list(map(fault_json, located_faults(checked))), **span_json(Times(checked))}
