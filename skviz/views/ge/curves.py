"""Every setting's live memory in one plot."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from skviz.ge.memory.estimate import Memory
from skviz.ge.model.options import Mode, Setting
from skviz.ge.ranking import Ranking
from skviz.ge.sorting.sorts import Sort
from skviz.text import tr
from skviz.text.bilingual import changed_in_each
from skviz.text.phrases import format_bytes
from skviz.text.width import wrap
from skviz.views.ge.boards import LIVE_BOARD
from skviz.views.plots import Cursor, Plot, plot_text

MOST_EXACT_POINTS = 1500
ENVELOPE_POINTS = 300
NOTE_CHARACTERS = 70
FEW_POSITIONS = 20
"""Up to here, plotly would put ticks between positions."""
LABEL_HEIGHT = 0.1
"""As a share of the highest peak."""
HEADROOM = 1.32
"""Above the highest peak there is room for its label, and over that for the cursor's."""

_TONES = {Mode.BFS: "waiting", Mode.DFS: "cube", Mode.RDFS: "vector", Mode.STABLE_RDFS: "mix"}
_HALO = ", ".join(["0 0 3px var(--surface)"] * 4)
_UNITS = (("GB", 10**9), ("MB", 10**6), ("kB", 10**3))


class Stroke(NamedTuple):
    tone: str
    dashes: tuple[int, ...]


class _Curve(NamedTuple):
    """Settings with the same curve share a line, which is drawn and followed as the first."""

    sorts: list[Sort]
    memory: Memory


def stroke(setting: Setting) -> Stroke:
    """The mode gives the colour, and the switches the dashes."""
    if setting.reverse:
        return Stroke("outline", (6, 2, 2, 2) if setting.memory_priority else (2, 2))
    return Stroke(_TONES[setting.mode], (5, 3) if setting.memory_priority else ())


def switch_to(setting: Setting, present: Setting) -> dict[str, Any]:
    """The part of a link that changes to a setting."""
    if setting == present:
        return {}
    return {"set": {name: value or None for name, value in setting.as_settings().items()}}


def opening_step(sort: Sort) -> int:
    """The step of a sort's peak or, if it has a fault, that of the result."""
    peak = sort.memory.peak_position if sort.memory else None
    return -1 if peak is None or sort.violations else sort.step_at(peak)


def unit_for(highest: int) -> tuple[str, int]:
    """The unit of an axis, and its bytes."""
    return next((each for each in _UNITS if highest >= 2 * each[1]), ("B", 1))


def _wrapped(note: str) -> str:
    return "<br>".join(map(plot_text, wrap(note, NOTE_CHARACTERS)))


def empty_plot(why: str) -> Plot:
    hidden = {"visible": False}
    text = changed_in_each(why, _wrapped)
    note = {"text": text, "xref": "paper", "yref": "paper", "x": 0.5, "y": 0.5, "showarrow": False}
    layout = {"xaxis": hidden, "yaxis": hidden, "annotations": [note]}
    return Plot(tr("Live memory by position"), "", {"data": [], "layout": layout})


def memory_plot(ranking: Ranking, present: Sort, hint: str) -> Plot:
    curves = _curves(ranking, present)
    highest = max((curve.memory.peak_bytes for curve in curves), default=0)
    unit, scale = unit_for(highest)
    # The present setting comes first in `curves`, and is drawn last, on top.
    data = [_line(curve, present.setting, unit, scale) for curve in reversed(curves)]
    data += _peaks(curves, present.setting, _labelled(ranking, present, highest), scale)
    layout = {
        "hoverdistance": 40,
        "xaxis": {"showgrid": False, "dtick": 1 if len(present.graph) <= FEW_POSITIONS else None},
        "yaxis": {"ticksuffix": f" {unit} ", "range": [0, HEADROOM * highest / scale or 1]},
    }
    return Plot(
        tr("Live memory by position"),
        hint,
        {"data": data, "layout": layout},
        list(_cursor(present)),
    )


def shared_curves(ranking: Ranking, present: Sort) -> list[list[str]]:
    """The settings that one line stands for, where there are several."""
    groups = ([sort.setting.label for sort in curve.sorts] for curve in _curves(ranking, present))
    return [labels for labels in groups if len(labels) > 1]


def _curves(ranking: Ranking, present: Sort) -> list[_Curve]:
    sorts = [outcome.highest for outcome in ranking.outcomes]
    sorts.sort(key=lambda sort: (sort.setting != present.setting, not sort.setting.is_offered))
    curves: dict[tuple[int, ...], _Curve] = {}
    for sort in sorts:
        if sort.memory and sort.order:
            curve = curves.setdefault(tuple(sort.memory.live_bytes), _Curve([], sort.memory))
            curve.sorts.append(sort)
    return list(curves.values())


def positions_per_point(count: int) -> int:
    return 1 if count <= MOST_EXACT_POINTS else math.ceil(count / ENVELOPE_POINTS)


def _plotted_positions(live_bytes: Sequence[int]) -> list[int]:
    """A long curve would be drawn as a solid block, so only the top of each stretch is kept."""
    everywhere = range(len(live_bytes))
    stride = positions_per_point(len(everywhere))
    stretches = (everywhere[start : start + stride] for start in everywhere[::stride])
    return [max(stretch, key=live_bytes.__getitem__) for stretch in stretches]


def _line(curve: _Curve, present: Setting, unit: str, scale: int) -> dict[str, Any]:
    sort = curve.sorts[0]
    tone, dashes = stroke(sort.setting)
    dash = ",".join(f"{length}px" for length in dashes) or "solid"
    positions = _plotted_positions(curve.memory.live_bytes)
    is_present = sort.setting == present
    names = ", ".join(each.setting.label for each in curve.sorts)
    hover = tr("{0} at position {1}", "%{y:,.1f} " + unit, "%{x}")
    return {
        "type": "scatter",
        "mode": "lines",
        "name": names,
        "x": positions,
        "y": [round(curve.memory.live_bytes[position] / scale, 3) for position in positions],
        "customdata": [sort.step_at(position) for position in positions],
        "meta": {**switch_to(sort.setting, present), "board": LIVE_BOARD},
        "line": {"color": f"var(--{tone})", "dash": dash, "width": 2.5 if is_present else 1.2},
        "hovertemplate": f"{names}<br>{hover}<extra></extra>",
    }


def _labelled(ranking: Ranking, present: Sort, highest: int) -> set[Setting]:
    """Labels would overlap, so only the present peak gets one, and the best if it is far lower."""
    best = ranking.best
    if best is None:
        return {present.setting}
    gap = present.memory.peak_bytes - (best.peak_bytes or 0) if present.memory else highest
    return {present.setting, best.setting} if gap > highest * LABEL_HEIGHT else {present.setting}


def _peaks(
    curves: Sequence[_Curve], present: Setting, labelled: set[Setting], scale: int
) -> Iterator[dict[str, Any]]:
    for curve in reversed(curves):
        sort, position = curve.sorts[0], curve.memory.peak_position or 0
        named = [each.setting for each in curve.sorts if each.setting in labelled]
        peak = format_bytes(curve.memory.peak_bytes)
        side = "left" if position > len(sort.graph) / 5 else "right"
        colour = f"var(--{stroke(sort.setting).tone})"
        yield {
            "type": "scatter",
            "mode": "markers+text" if named else "markers",
            "x": [position],
            "y": [curve.memory.peak_bytes / scale],
            "text": [f"<b>{', '.join(each.label for each in named)} {peak}</b>"],
            "textposition": f"top {side}",
            "textfont": {"color": colour, "shadow": _HALO},
            "marker": {"color": colour, "size": 8 if named else 5},
            "customdata": [sort.step_at(position)],
            "meta": {**switch_to(sort.setting, present), "board": LIVE_BOARD},
            "hovertemplate": tr("{0} peaks at {1}", sort.setting.label, peak) + "<extra></extra>",
        }


def _cursor(sort: Sort) -> Iterator[Cursor]:
    """It shows only in the steps that follow the final order."""
    if sort.memory is None:
        return
    before = sort.step_at(0)
    live = sort.memory.live_bytes
    labels = [tr("at {0}: {1:bytes}", position, amount) for position, amount in enumerate(live)]
    yield Cursor("xy", [*[None] * before, *range(len(live)), None], [*[""] * before, *labels, ""])
