"""One measured replay on a time axis: a lane for each stream, without fusion above with it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from skviz.superkernel.model.attached import Profile
from skviz.superkernel.profiles.times import Times
from skviz.superkernel.profiles.verdicts import Sample, TimeVerdict
from skviz.superkernel.reports.times import VERDICTS
from skviz.superkernel.sentences import node_name
from skviz.text import tr
from skviz.text.phrases import format_time
from skviz.views.base import Slice, Timeline
from skviz.views.plots import Patch, Plot, plot_text
from skviz.views.superkernel.bands import SCOPE
from skviz.views.superkernel.glyphs import ROOMY, glyph_of

BAR_HEIGHT = 0.7
LABELLED_BARS = 2500
TONES = {TimeVerdict.BENEFICIAL: "good", TimeVerdict.REGRESSED: "problem"}


class Lane(NamedTuple):
    order: tuple[int, int, int]
    label: str


class Bar(NamedTuple):
    lane: Lane
    start: float
    duration: float
    name: str
    tone: str
    nodes: list[int]
    link: dict[str, Any]
    remark: str = ""


def typical(profile: Profile) -> int:
    """The replay with the median span."""
    by_span = sorted(range(len(profile.spans)), key=profile.spans.__getitem__)
    return by_span[len(by_span) // 2]


def bars_of(times: Times) -> list[Bar]:
    return [*_launches(times, is_on=False), *_launches(times, is_on=True), *_members(times)]


def _kernel_bar(times: Times, lane: Lane, node: int, start: float, duration: float) -> Bar:
    graph = times.checked.run.graph
    tone = glyph_of(graph.nodes[node], ROOMY).tone
    return Bar(lane, start, duration, node_name(graph, node), tone, [node], {"node": node})


def _launches(times: Times, is_on: bool) -> Iterator[Bar]:
    profile = times.attached.profile if is_on else times.attached.baseline
    if profile is None:
        return
    graph, replay = times.checked.run.graph, typical(profile)
    for launch in profile.launches:
        node = graph.index_of.get(launch.node)
        if node is None:
            continue
        stream = graph.nodes[node].stream
        label = tr("on · stream {0}", stream) if is_on else tr("off · stream {0}", stream)
        lane = Lane((is_on, stream, 0), label)
        extent = launch.starts[replay] / 1000, launch.durations[replay] / 1000
        place = times.checked.place_of_node.get(node, -1)
        if launch.is_super_kernel and (scope := times.scopes.get(place)):
            link = {"step": -1, "select": f"{SCOPE}{place}"}
            tone, verdict = TONES.get(scope.verdict, "outline"), tr(VERDICTS[scope.verdict])
            remark = verdict if all(scope.time) else ""
            yield Bar(lane, *extent, f"S{place}", tone, list(scope.fused.kernels), link, remark)
        elif not launch.is_super_kernel:
            yield _kernel_bar(times, lane, node, *extent)


def _members(times: Times) -> Iterator[Bar]:
    """`sk_prof` has a clock and replays of its own, so its medians start with each super kernel."""
    graph, profile = times.checked.run.graph, times.attached.profile
    replay, origin = typical(profile) if profile else 0, 0.0
    for scope in times.scopes.values() if times.members else ():
        if launch := times.super_kernel_launch(scope.fused):
            origin = launch.starts[replay] / 1000
        stream, latest = graph.nodes[scope.fused.main].stream, origin
        for node in filter(times.members.__contains__, scope.fused.kernels):
            member, on_cube = times.members[node], graph.needs[node].cube > 0
            label = tr("inside · cube") if on_cube else tr("inside · vector")
            start, duration = origin + Sample(member.starts).median, Sample(member.durations).median
            bar = _kernel_bar(times, Lane((1, stream, 2 - on_cube), label), node, start, duration)
            yield bar._replace(remark=tr("median in sk_prof"))
            latest = max(latest, start + duration)
        origin = latest


def replay_plot(times: Times) -> Plot:
    bars = bars_of(times)
    lanes = sorted({bar.lane for bar in bars})
    has_both = len({lane.order[0] for lane in lanes}) > 1
    rows = {lane: row + 0.5 * lane.order[0] * has_both for row, lane in enumerate(lanes)}
    by_tone = defaultdict(list)
    for bar in bars:
        by_tone[bar.tone].append(bar)
    patches = [
        Patch(
            node,
            "xy",
            bar.start,
            bar.start + bar.duration,
            rows[bar.lane] - 0.45,
            rows[bar.lane] + 0.45,
        )
        for bar in bars
        for node in bar.nodes
    ]
    layout = {
        "barmode": "overlay",
        "uniformtext": {"mode": "hide", "minsize": 10},
        "xaxis": {"ticksuffix": " µs", "tickformat": ",", "rangemode": "tozero"},
        "yaxis": {
            "range": [max(rows.values(), default=0) + 0.6, -0.6],
            "tickvals": list(rows.values()),
            "ticktext": [lane.label for lane in lanes],
            "fixedrange": True,
            "ticklabelstandoff": 6,
        },
    }
    is_labelled = len(bars) <= LABELLED_BARS
    data = [_trace(group, rows, is_labelled) for group in by_tone.values()]
    hint = tr("measured · the replay with the median span · drag to zoom, double-click to return")
    if not any(times.span):
        hint = tr("measured by sk_prof · super kernels are set end to end, without their gaps")
    return Plot(tr("One replay"), hint, {"data": data, "layout": layout}, patches=patches)


def _trace(bars: list[Bar], rows: dict[Lane, float], is_labelled: bool) -> dict[str, Any]:
    hovers = (f"{plot_text(bar.name)}<br>{format_time(bar.duration)} {bar.remark}" for bar in bars)
    return {
        "type": "bar",
        "orientation": "h",
        "base": [bar.start for bar in bars],
        "x": [bar.duration for bar in bars],
        "y": [rows[bar.lane] for bar in bars],
        "width": BAR_HEIGHT,
        "marker": {"color": f"var(--{bars[0].tone})", "line": {"width": 0}},
        "text": [plot_text(bar.name) for bar in bars] if is_labelled else [],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"size": 10, "color": "var(--surface)"},
        "hovertext": list(hovers),
        "hoverinfo": "text",
        "customdata": [bar.link for bar in bars],
    }


def measured_timeline(times: Times) -> Timeline:
    """For trace viewers. Kernels of one side may overlap, so a lane may need several tracks."""
    graph = times.checked.run.graph
    tracks: list[str] = []
    ends: list[float] = []
    tracks_of: dict[Lane, list[int]] = defaultdict(list)
    slices = []
    for bar in sorted(bars_of(times), key=lambda bar: (bar.lane, bar.start)):
        track = next((each for each in tracks_of[bar.lane] if ends[each] <= bar.start), len(tracks))
        if track == len(tracks):
            tracks_of[bar.lane].append(track)
            tracks.append(bar.lane.label)
            ends.append(0)
        ends[track] = bar.start + bar.duration
        details = {"nodes": graph.ids(bar.nodes), "remark": bar.remark}
        slices.append(Slice(track, bar.name, bar.start, bar.duration, details))
    return Timeline("measured microseconds", tracks, slices)  # not a message
