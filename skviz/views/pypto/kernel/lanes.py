"""The timeline: a lane for each core, with the critical path and its gaps."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from math import ceil
from typing import Any, NamedTuple

from skviz.common.trace import Action, Trace
from skviz.pypto.model.task_record import NO_CORE
from skviz.pypto.reports import kernel_wording as wording
from skviz.text import tr
from skviz.views.plots import Cursor, Patch, Plot, plot_text
from skviz.views.pypto.kernel.colours import Colours, colour_name
from skviz.views.pypto.parts import Part

MOST_LABELS = 14
BAR_HEIGHT = 0.8
FAINT = 0.45
STRIP_SHARE = 0.12
"""Of the height, for the overview of all parts."""

Figure = dict[str, Any]


class _Lanes(NamedTuple):
    rows: dict[int, float]
    """By the core's position in the record."""
    labels: dict[float, str]
    height: float


def timeline_plot(part: Part, trace: Trace, colours: Colours) -> Plot:
    run, lanes = part.run, _lanes(part)
    record, origin = run.record, run.origin
    first, last = _shown_times(part)
    data = [*_bars(part, lanes, colours), _gaps(part, lanes)]
    layout: Figure = {
        "barmode": "overlay",
        "margin": {"l": 8, "r": 16, "t": 4, "b": 24},
        "xaxis": {"range": [first - origin, last - origin], "tickformat": ",d", "showgrid": False},
        "yaxis": {
            "range": [lanes.height, -1],
            "tickvals": list(lanes.labels),
            "ticktext": list(lanes.labels.values()),
            "showgrid": False,
            "ticklabelstandoff": 6,
            "tickfont": {"size": 10},
        },
    }
    hint = [wording.unit_name(record.unit)]
    if record.has_dependencies:
        hint.append(tr("solid: critical path · dotted: its gaps"))
    if len(part.parts) > 1:
        data.append(_overview(part))
        layout["yaxis"]["domain"] = [0, 1 - 2 * STRIP_SHARE]
        layout["xaxis2"] = {
            "anchor": "y2",
            "tickformat": ",d",
            "showgrid": False,
            "fixedrange": True,
        }
        layout["yaxis2"] = {
            "domain": [1 - STRIP_SHARE, 1],
            "range": [0, 1],
            "visible": False,
            "fixedrange": True,
        }
        hint.append(tr("above: all parts, by how busy the cores are"))
    cursor = Cursor("xy", [*(step.facts.time - origin for step in trace.steps[:-1]), None])
    figure = {"data": data, "layout": layout}
    return Plot(
        tr("Timeline"), " · ".join(hint), figure, [cursor], list(_patches(part, trace, lanes))
    )


def _shown_times(part: Part) -> tuple[float, float]:
    run = part.run
    if len(part.parts) == 1 or not part.timed:
        first, last = run.origin, max(run.total or 0, run.waits.last_end)
    else:
        first = min(run.record.starts[task] for task in part.timed)
        last = max(run.record.ends[task] for task in part.timed)
    return first, last + (last - first) / 100


def _lanes(part: Part) -> _Lanes:
    """The idle cores of a type share one lane. Only some lanes have room for a name."""
    cores, tasks = part.run.record.cores, part.run.waits.by_core
    stride = ceil(len(part.run.waits.cores) / MOST_LABELS)
    rows, labels, y = {}, {}, 0.0
    by_type = sorted(range(len(cores)), key=lambda core: cores[core].type)
    for core_type, members in groupby(by_type, key=lambda core: cores[core].type):
        same_type = list(members)
        used = [core for core in same_type if tasks[core]]
        for place, core in enumerate(used):
            rows[core] = y + place
            if place % stride == 0 and (place == 0 or place + stride <= len(used)):
                labels[y + place] = plot_text(cores[core].name)
        y += len(used)
        if idle := len(same_type) - len(used):
            y += stride / 2 if len(used) < stride else 0
            label = tr("{0} idle {1}", idle, core_type)
            labels[y + stride / 2] = f"<i>{plot_text(label)}</i>"
            y += stride
        y += stride / 2
    return _Lanes(rows, labels, y)


def _bars(part: Part, lanes: _Lanes, colours: Colours) -> Iterator[Figure]:
    run, record = part.run, part.run.record
    groups = defaultdict(list)
    for task in part.timed:
        is_solid = task in part.critical or not record.has_dependencies
        groups[is_solid, colours.tone(task)].append(task)
    for (is_solid, tone), tasks in sorted(groups.items()):
        outline = "var(--ink)" if is_solid and record.has_dependencies else "var(--surface)"
        yield {
            "type": "bar",
            "orientation": "h",
            "base": [record.starts[task] - run.origin for task in tasks],
            "x": [run.waits.duration(task) for task in tasks],
            "y": [lanes.rows[record.core_of[task]] for task in tasks],
            "width": BAR_HEIGHT,
            "marker": {
                "color": f"var(--{colour_name(tone)})",
                "opacity": 1 if is_solid else FAINT,
                "line": {"color": outline, "width": 1 if is_solid else 0},
            },
            "hovertext": [_hover(part, colours, task) for task in tasks],
            "hoverinfo": "text",
            "customdata": [part.link_to(task) for task in tasks],
        }


def _hover(part: Part, colours: Colours, task: int) -> str:
    record, origin = part.run.record, part.run.origin
    core = record.cores[record.core_of[task]].name
    times = (record.starts[task] - origin, record.ends[task] - origin)
    place = tr("{0} on {1}, {2:count} to {3:count}", wording.task_name(record, task), core, *times)
    return f"{plot_text(colours.group(task))}<br>{plot_text(place)}"


def _gaps(part: Part, lanes: _Lanes) -> Figure:
    """A line down from each blocker's end, and along to the start of the task that it held up."""
    run, record = part.run, part.run.record
    xs: list[int | None] = []
    ys: list[float | None] = []
    for task, _, blocker, gap in run.waits.critical_path if part.critical else ():
        if task in part.nodes:
            start, row = record.starts[task] - run.origin, lanes.rows[record.core_of[task]]
            earlier = row if blocker is None else lanes.rows[record.core_of[blocker]]
            xs += [start - gap, start - gap, start, None]
            ys += [earlier, row, row, None]
    line = {"color": "var(--problem)", "width": 1.5, "dash": "dot"}
    return {"type": "scatter", "mode": "lines", "x": xs, "y": ys, "line": line, "hoverinfo": "skip"}


def _overview(part: Part) -> Figure:
    """A bar for each part, as long as it lasts. A click opens it."""
    run, record = part.run, part.run.record
    numbers, starts, widths, shares = [], [], [], []
    for number in range(1, len(part.parts) + 1):
        tasks = [task for task in part.parts.tasks(number) if record.core_of[task] != NO_CORE]
        if tasks:
            begins, ends = (
                list(map(each.__getitem__, tasks)) for each in (record.starts, record.ends)
            )
            width = max(ends) - min(begins) or 1
            numbers.append(number)
            starts.append(min(begins) - run.origin)
            widths.append(width)
            shares.append((sum(ends) - sum(begins)) / width / run.idleness.cores)
    return {
        "type": "bar",
        "xaxis": "x2",
        "yaxis": "y2",
        "x": starts,
        "offset": 0,
        "width": widths,
        "y": shares,
        "marker": {
            "color": [
                "var(--link)" if each == part.number else "var(--outline)" for each in numbers
            ],
            "line": {"color": "var(--surface)", "width": 0.5},
        },
        "hovertext": [
            tr("part {0}: {1} busy", number, wording.percent(share))
            for number, share in zip(numbers, shares, strict=True)
        ],
        "hoverinfo": "text",
        "customdata": [{"set": {"part": number}, "step": -1} for number in numbers],
    }


def _patches(part: Part, trace: Trace, lanes: _Lanes) -> Iterator[Patch]:
    record, origin = part.run.record, part.run.origin
    for number, step in enumerate(trace.steps):
        if (
            step.action is Action.PICK
            and step.node is not None
            and record.core_of[step.node] != NO_CORE
        ):
            row = lanes.rows[record.core_of[step.node]]
            start, end = record.starts[step.node] - origin, record.ends[step.node] - origin
            node = part.nodes[step.node]
            yield Patch(node, "xy", start, end, row - 0.5, row + 0.5, number, {"node": node})
