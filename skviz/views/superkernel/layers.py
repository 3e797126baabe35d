"""The Layers tab: one typical layer, and a matrix of where each layer breaks."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from skviz.superkernel.causes.cause import Cause
from skviz.superkernel.layers.differences import differences
from skviz.superkernel.layers.repeats import Layer
from skviz.superkernel.layers.rows import Layers, Row
from skviz.superkernel.profiles.times import Times
from skviz.superkernel.profiles.verdicts import Sample
from skviz.superkernel.reports import layers as report
from skviz.text import tr
from skviz.text.phrases import format_time
from skviz.views.base import Section, Tab
from skviz.views.superkernel.context import Context
from skviz.views.superkernel.glyphs import TONES

LISTED_ROWS = 40
MOST_TIMED_CELLS = 6000
REPORTED_ROWS = 8


class Cell(NamedTuple):
    """A column of a row. Without a kernel, the row has nothing there."""

    kernel: int | None = None
    classes: str = "absent"
    hint: str = ""
    share: float | None = None
    """Of the longest time in the matrix."""


class Group(NamedTuple):
    """Kernels of the typical layer that follow one another in one super kernel, or one alone."""

    scope: int | None
    kernels: Sequence[int]
    cause: Cause | None


class TimedRow(NamedTuple):
    layer: Layer
    cells: Sequence[Cell]
    total: float


class LayersView:
    def __init__(self, context: Context) -> None:
        self._context = context

    @cached_property
    def _layers(self) -> Layers | None:
        return report.layers_of(self._context.checked, self._context.why)

    def tabs(self) -> list[Tab]:
        if self._layers is None:
            return []
        hints = {"regions": tr("found from the regions"), "kernels": tr("found from the kernels")}
        source, layers = self._layers.repeats
        return [Tab("layers", tr("Layers"), len(layers), hints[source], self._panel)]

    def sections(self) -> list[Section]:
        if self._layers is None:
            return []
        lines = [
            report.layers_headline(self._layers),
            *report.odd_lines(self._layers, REPORTED_ROWS),
        ]
        return [Section(tr("Layers"), lines)]

    def _panel(self, _selection: str) -> Markup:
        layers = self._layers
        assert layers is not None
        rows = [
            (row, list(_cells(layers, row)), differences(layers, row))
            for row in layers.rows[:LISTED_ROWS]
        ]
        timed = _timed_rows(layers, self._context.times)
        return self._context.render(
            "layers.html",
            headline=report.layers_headline(layers),
            typical=layers.typical,
            groups=list(_groups(layers)),
            rows=rows,
            unlisted=len(layers.rows) - len(rows),
            timed=timed,
            untimed=len(layers.repeats.layers) - len(timed),
            report=report,
            tones=TONES,
        )


def _groups(layers: Layers) -> Iterator[Group]:
    typical, scope_of = layers.typical, layers.why.run.scope_of
    pairs = zip(typical.kernels, typical.places, strict=True)
    for scope, members in groupby(pairs, key=lambda pair: pair[1].scope):
        kernels = [kernel for kernel, _ in members]
        if scope is None:
            yield from (Group(None, [kernel], layers.why_alone(kernel)) for kernel in kernels)
        else:
            yield Group(scope_of[kernels[0]], kernels, layers.why_last(kernels[-1]))


def _cells(layers: Layers, row: Row) -> Iterator[Cell]:
    why, typical = layers.why, layers.typical
    # A break at a kernel that the typical layer lacks is marked in the column before it.
    beside: dict[int, int] = {}
    column = 0
    for kernel, place, own in zip(row.kernels, row.places, row.columns, strict=True):
        column = column if own is None else own
        if own is None and (place.alone or place.ends):
            beside[column] = kernel
    for column, usual in enumerate(typical.places):
        if column not in row.by_column:
            classes_of_gap = "absent ends" if column in beside else "absent"  # not a message
            yield Cell(beside.get(column), classes_of_gap)
            continue
        kernel, place = row.kernels[row.by_column[column]], row.places[row.by_column[column]]
        classes = {
            "alone" if place.scope is None else f"scope-{place.scope % 2}": True,
            "ends": place.ends or column in beside,
            "odd": (place.alone, place.ends) != (usual.alone, usual.ends),
        }
        cause = layers.why_alone(kernel) or layers.why_last(kernel)
        hint = f"{place.operator}: {why.text(cause.title)}" if cause else place.operator
        yield Cell(kernel, " ".join(name for name, is_on in classes.items() if is_on), hint)


def _timed_rows(layers: Layers, times: Times) -> list[TimedRow]:
    """Not folded, since layers that split alike may differ in time. The slowest come first."""
    if not times.attached.has_times:
        return []
    timed = []
    for row in layers.rows:
        for layer in row.layers:
            found = [_time_of(times, kernel) for kernel in layer.kernels]
            if any(found):
                timed.append((sum(each[0] for each in found if each), layer, row, found))
    timed.sort(key=lambda each: -each[0])
    del timed[max(1, MOST_TIMED_CELLS // len(layers.typical.places)) :]
    longest = max((each[0] for *_, found in timed for each in found if each), default=0) or 1
    rows = []
    for total, layer, row, found in timed:
        cells = [Cell()] * len(layers.typical.places)
        for column, place in row.by_column.items():
            if time := found[place]:
                classes = "timed ends" if row.places[place].ends else "timed"  # not a message
                hint = f"{row.places[place].operator}: {time[1]}"
                cells[column] = Cell(layer.kernels[place], classes, hint, time[0] / longest)
        rows.append(TimedRow(layer, cells, total))
    return rows


def _time_of(times: Times, kernel: int) -> tuple[float, str] | None:
    """Its microseconds, and what they are. A super kernel's are shared out among its kernels."""
    launch = (times.on or times.off).get(kernel)
    if launch is None:
        return None
    whole = Sample(launch.durations).median
    if not launch.is_super_kernel:
        return whole, format_time(whole)
    weights = [times.inside(times.checked.run.graph.index_of[each]) for each in launch.kernels]
    own = times.inside(kernel)
    if own and all(weights) and (summed := sum(each.median for each in weights if each)):
        return whole * own.median / summed, tr(
            "{0}, in a super kernel of {1}", format_time(own.median), format_time(whole)
        )
    count = len(launch.kernels)
    return whole / count, tr(
        "one of {0:kernel/kernels} in a super kernel of {1}", count, format_time(whole)
    )
