"""What two runs cannot be compared in, because a dump does not hold it."""

from collections.abc import Iterator
from typing import NamedTuple

from skviz.superkernel.runs.checked_run import CheckedRun


class Gap(NamedTuple):
    code: str
    sides: str
    """Those that lack it: `A`, `B` or `AB`."""


def lacks_of(side: CheckedRun) -> list[str]:
    dump = side.dump
    lacking = {
        "OTHER_OPTIONS": dump.recorded_options is None,
        "CORES": dump.options.device is None,
        "SCHEDULE_MODE": "NO_SCHEDULE_MODE" in dump.assumptions,
        "TASK_GROUPS": bool(dump.assumptions),
        "RECORD": not dump.record.has_results,
        "PASSES": side.counts_record,
    }
    return [code for code, is_lacking in lacking.items() if is_lacking]


def gaps_between(a: CheckedRun, b: CheckedRun) -> Iterator[Gap]:
    if a.dump is b.dump:
        return
    lacks = {"A": lacks_of(a), "B": lacks_of(b)}
    for code in dict.fromkeys(lacks["A"] + lacks["B"]):
        gap = Gap(code, "".join(side for side in lacks if code in lacks[side]))
        # Of two dumps without logs, the report says that both are replays.
        if gap != ("RECORD", "AB"):
            yield gap
