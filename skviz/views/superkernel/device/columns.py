"""Measured times as columns of the tables of scopes and nodes."""

from skviz.superkernel.profiles.times import OnAndOff, Times
from skviz.superkernel.profiles.verdicts import Sample
from skviz.superkernel.reports.times import VERDICTS
from skviz.text import msg, tr
from skviz.views.tables import Table

SCOPE_COLUMNS = {
    "verdict": msg("Fusion"),
    "on_us": msg("Fused, µs"),
    "spread_us": msg("± µs"),
    "off_us": msg("Unfused span, µs"),
    "gain_us": msg("Gain, µs"),
}
NODE_COLUMNS = {
    "on_us": msg("With fusion, µs"),
    "inside_us": msg("Inside, µs"),
    "off_us": msg("Without, µs"),
}


def with_scope_times(table: Table, times: Times) -> Table:
    if not any(times.span):
        return table
    scopes = map(times.scopes.get, range(len(table.frame)))
    rows = [_scope_cells(scope.time if scope else OnAndOff(None, None)) for scope in scopes]
    return table.with_columns(SCOPE_COLUMNS, rows, after="kernels")


def with_node_times(table: Table, times: Times) -> Table:
    if not times.attached.has_times:
        return table
    rows = []
    for node in range(len(table.frame)):
        on, off = times.kernel(node)
        rows.append([_median(on), _median(times.inside(node)), _median(off)])
    return table.with_columns(NODE_COLUMNS, rows, after="name")


def _scope_cells(time: OnAndOff) -> list[object]:
    verdict = tr(VERDICTS[time.verdict]) if all(time) else None
    spread = round(time.on.spread, 2) if time.on else None
    gain = None if time.gain is None else round(time.gain, 2)
    return [verdict, _median(time.on), spread, _median(time.off), gain]


def _median(sample: Sample | None) -> float | None:
    return round(sample.median, 2) if sample else None
