"""The two plots with a lane for each pipe and one order above the other: by cycle, by position."""

from collections import defaultdict
from typing import Any, NamedTuple

from msgspec import Struct

from skviz.pypto.cost_model.latency import is_generic
from skviz.pypto.cost_model.scheduling import DEFAULT_ARCH, PROGRAM, Estimate
from skviz.pypto.model.graph import Node, Op
from skviz.pypto.model.hardware import Pipe
from skviz.pypto.reports.wording import lane_name, say
from skviz.text import msg, tr
from skviz.views.plots import Cursor, Patch, Plot, plot_text
from skviz.views.pypto.leaf import Leaf, colour_of
from skviz.views.pypto.steps import cycle_of

BAR_HEIGHT = 0.66
FRAME_HEIGHT = 0.94  # taller, so that a selection shows on a bar of its own colour
HEADING_LANES = 1.3  # the room above each order, in lanes
FAINT = 0.4
ROOMY_LANES = 12
LABELLED_BARS = 200
WIDE_SHARE = 0.006  # of the axis: about three pixels


class Bar(Struct, frozen=True):
    node: Node
    start: float
    end: float
    hover: str
    solid: bool = True
    hatched: bool = False


class Chart(NamedTuple):
    """One order's part of a plot."""

    estimate: Estimate
    bars: list[Bar]
    total: str
    notes: dict[Pipe, str]


def timeline_plot(leaf: Leaf) -> Plot:
    charts = [_by_cycle(leaf, estimate) for estimate in leaf.estimates]
    pipes = sorted({op.pipe for op in leaf.graph.ops})
    trace = leaf.estimate.trace if leaf.estimate else None
    cycles = [cycle_of(step) for step in trace.steps[:-1]] if trace else []
    hint = tr("estimated cycles, not a measurement · solid: critical path")
    if any(bar.hatched for chart in charts for bar in chart.bars):
        hint += " · " + tr("hatched: generic latency")
    figure, patches = _draw(leaf, charts, pipes, marks_tiles=True)
    return Plot(tr("Timeline"), hint, figure, [Cursor("xy", [*cycles, None])], patches, width=3)


def sequence_plot(leaf: Leaf) -> Plot:
    positions = [tr("position {0:count}", place + 1) for place in range(len(leaf.graph.nodes))]
    charts = [_by_position(estimate, positions) for estimate in leaf.estimates]
    pipes = sorted({node.pipe for node in leaf.graph.nodes})
    figure, patches = _draw(leaf, charts, pipes)
    trace = leaf.estimate.trace if leaf.estimate else None
    listed = len(leaf.emitted_at)
    places = [
        step + 1 if step < listed else None for step in range(len(trace.steps) if trace else 1)
    ]
    hint = tr("position in the sequence, not time · grey: tiles · coloured: ops")
    return Plot(tr("Tile sequence"), hint, figure, [Cursor("xy", places)], patches)


def _by_cycle(leaf: Leaf, estimate: Estimate) -> Chart:
    timeline, arch = estimate.timeline, leaf.settings.get("arch", DEFAULT_ARCH)
    critical = set(timeline.critical_path)
    bars = []
    for node, run in timeline.runs.items():
        if isinstance(node, Op):
            hover = tr("cycles {0:count} to {1:count}", run.start, run.end)
            bars.append(
                Bar(node, run.start, run.end, hover, node in critical, is_generic(node, arch))
            )
    total = msg("deadlock at cycle {0:count}") if timeline.deadlock else msg("{0:count} cycles")
    shares = {pipe: f"{share:.0%}" for pipe, share in timeline.utilisation.items()}
    return Chart(estimate, bars, tr(total, timeline.last_cycle), shares)


def _by_position(estimate: Estimate, positions: list[str]) -> Chart:
    sequence = estimate.order.sequence
    bars = [
        Bar(node, place - 0.4, place + 0.4, positions[place - 1])
        for place, node in enumerate(sequence, 1)
    ]
    return Chart(estimate, bars, tr("{0:count} tiles and ops", len(sequence)), {})


def _draw(
    leaf: Leaf, charts: list[Chart], pipes: list[Pipe], marks_tiles: bool = False
) -> tuple[dict[str, Any], list[Patch]]:
    """All lanes share one pair of axes, so that zooming keeps the two orders aligned."""
    data, patches, annotations = [], [], []
    names = [plot_text(name) for name in leaf.node_names]
    ticks: dict[float, str] = {}
    pitch = len(pipes) + HEADING_LANES
    for number, chart in enumerate(charts):
        top = number * pitch
        lanes = {pipe: top + HEADING_LANES + row for row, pipe in enumerate(pipes)}
        ticks |= {y: lane_name(pipe) for pipe, y in lanes.items()}
        annotations += _annotations(chart, top, lanes)
        # A bar of the other order opens that order, so that the inspector answers for it.
        switch = {} if chart.estimate is leaf.estimate else {"set": {"order": chart.estimate.name}}
        data += [trace | {"meta": switch} for trace in _traces(chart.bars, lanes, names)]
        appears = leaf.emitted_at if chart.estimate is leaf.estimate else {}
        frames = {pipe: (y - FRAME_HEIGHT / 2, y + FRAME_HEIGHT / 2) for pipe, y in lanes.items()}
        for bar in chart.bars:
            node, start, end = bar.node, bar.start, bar.end
            low, high = frames[node.pipe]
            link = {"node": node.id, **switch}
            patches.append(Patch(node.id, "xy", start, end, low, high, appears.get(node, 0), link))
            if marks_tiles and isinstance(node, Op):
                tiles = dict.fromkeys(node.inputs + node.outputs)
                patches += [Patch(tile.id, "xy", start, end, low, high) for tile in tiles]
    last = max((bar.end for chart in charts for bar in chart.bars), default=1)
    layout = {
        "barmode": "overlay",
        "showlegend": False,
        "uniformtext": {"mode": "hide", "minsize": 10},
        "margin": {"l": 84, "r": 44 if charts[0].notes else 12, "t": 4, "b": 24},
        "annotations": annotations,
        "xaxis": {"range": [0, last * 1.01], "tickformat": ",d", "showgrid": False},
        "yaxis": {
            "range": [len(charts) * pitch - 0.4, -0.5],
            "tickvals": list(ticks),
            "ticktext": list(ticks.values()),
            "fixedrange": True,
            "zeroline": False,
            "showgrid": True,
            "ticklabelstandoff": 6,
            "tickfont": {"size": 11 if len(ticks) <= ROOMY_LANES else 9},
        },
    }
    return {"data": data, "layout": layout}, patches


def _annotations(chart: Chart, top: float, lanes: dict[Pipe, float]) -> list[dict[str, Any]]:
    name = chart.estimate.name
    title = f"<b>{say((name,))}</b>"
    if name == PROGRAM:
        title = tr("{0} (the default)", title)
    common = {"xref": "paper", "showarrow": False, "borderpad": 0}
    heading = common | {"y": top + 0.15}
    return [
        heading | {"text": title, "x": 0, "xanchor": "left", "font": {"color": "var(--ink)"}},
        heading | {"text": chart.total, "x": 1, "xanchor": "right"},
        *(
            common | {"text": note, "x": 1, "y": lanes[pipe], "xanchor": "right", "xshift": 36}
            for pipe, note in chart.notes.items()
        ),
    ]


def _traces(bars: list[Bar], lanes: dict[Pipe, float], names: list[str]) -> list[dict[str, Any]]:
    groups = defaultdict(list)
    for bar in bars:
        groups[bar.node.pipe, bar.solid, bar.hatched].append(bar)
    labelled = len(bars) <= LABELLED_BARS
    wide = WIDE_SHARE * max((bar.end for bar in bars), default=0)
    return [
        _trace(group, lanes[pipe], names, labelled, wide) for (pipe, _, _), group in groups.items()
    ]


def _trace(
    bars: list[Bar], lane: float, names: list[str], labelled: bool, wide: float
) -> dict[str, Any]:
    """Bars of one lane and one style. Outlines separate wide bars, and keep thin ones visible."""
    first = bars[0]
    colour = f"var(--{colour_of(first.node.pipe)})"
    marker: dict[str, Any] = {"color": colour, "opacity": 1 if first.solid else FAINT}
    outlines = ["var(--surface)" if bar.end - bar.start > wide else colour for bar in bars]
    marker["line"] = {"color": outlines, "width": 1}
    if first.hatched:
        marker["pattern"] = {
            "shape": "/",
            "size": 5,
            "bgcolor": "var(--surface)",
            "fgcolor": colour,
        }
    return {
        "type": "bar",
        "orientation": "h",
        "base": [bar.start for bar in bars],
        "x": [bar.end - bar.start for bar in bars],
        "y": [lane] * len(bars),
        "width": BAR_HEIGHT,
        "marker": marker,
        "text": [str(bar.node.magic) for bar in bars] if labelled and not first.hatched else [],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"size": 10, "color": "var(--surface)" if first.solid else "var(--ink)"},
        "hovertext": [f"{names[bar.node.id]}<br>{bar.hover}" for bar in bars],
        "hoverinfo": "text",
        "customdata": [{"node": bar.node.id} for bar in bars],
    }
