"""Every setting's live memory in one plot."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from skviz.ge.memory import Memory
from skviz.ge.ranking import Ranking
from skviz.ge.settings import Mode, Setting
from skviz.ge.sorts import Sort
from skviz.views.plots import Cursor, Plot
from skviz.words import format_bytes

_TONES = {Mode.BFS: "waiting", Mode.DFS: "cube", Mode.RDFS: "vector", Mode.STABLE_RDFS: "mix"}
_UNITS = (("GB", 10**9), ("MB", 10**6), ("kB", 10**3))


class Stroke(NamedTuple):
    tone: str
    dash: str


class _Curve(NamedTuple):
    """Settings with the same curve share a line, which is drawn and followed as the first."""

    sorts: list[Sort]
    memory: Memory


def stroke(setting: Setting) -> Stroke:
    """The mode gives the colour, and the switches the dashes."""
    if setting.reverse:
        return Stroke("outline", "dashdot" if setting.memory_priority else "dot")
    return Stroke(_TONES[setting.mode], "dash" if setting.memory_priority else "solid")


def switch_to(setting: Setting, present: Setting) -> dict[str, Any]:
    """The part of a link that changes to a setting."""
    if setting == present:
        return {}
    return {"set": {name: value or None for name, value in setting.as_settings().items()}}


def memory_plot(ranking: Ranking, present: Sort, hint: str) -> Plot:
    curves = _curves(ranking, present)
    highest = max((curve.memory.peak_bytes for curve in curves), default=0)
    unit, scale = next((each for each in _UNITS if highest >= 2 * each[1]), ("B", 1))
    best = ranking.best.setting if ranking.best else None
    # The present setting comes first in `curves`, and is drawn last, on top.
    data = [_line(curve, present.setting, unit, scale) for curve in reversed(curves)]
    data += _peaks(curves, present.setting, best, scale)
    layout = {
        "showlegend": False,
        "hovermode": "closest",
        "hoverdistance": 40,
        "xaxis": {"title": {"text": "position in the order"}, "showgrid": False},
        "yaxis": {"title": {"text": unit}, "range": [0, 1.15 * highest / scale or 1]},
    }
    return Plot("Live memory", hint, {"data": data, "layout": layout}, list(_cursor(present)))


def _curves(ranking: Ranking, present: Sort) -> list[_Curve]:
    sorts = [outcome.highest for outcome in ranking.outcomes]
    sorts.sort(key=lambda sort: (sort.setting != present.setting, not sort.setting.is_offered))
    curves: dict[tuple[int, ...], _Curve] = {}
    for sort in sorts:
        if sort.memory and sort.order:
            curve = curves.setdefault(tuple(sort.memory.live_bytes), _Curve([], sort.memory))
            curve.sorts.append(sort)
    return list(curves.values())


def _line(curve: _Curve, present: Setting, unit: str, scale: int) -> dict[str, Any]:
    sort = curve.sorts[0]
    tone, dash = stroke(sort.setting)
    is_present = sort.setting == present
    names = ", ".join(each.setting.label for each in curve.sorts)
    return {
        "type": "scatter",
        "mode": "lines",
        "name": names,
        "y": [round(amount / scale, 3) for amount in curve.memory.live_bytes],
        "customdata": list(range(sort.step_at(0), sort.step_at(len(sort.graph)))),
        "meta": switch_to(sort.setting, present),
        "line": {"color": f"var(--{tone})", "dash": dash, "width": 2.5 if is_present else 1.2},
        "hovertemplate": f"{names}<br>%{{y:,.1f}} {unit} at position %{{x}}<extra></extra>",
    }


def _peaks(
    curves: Sequence[_Curve], present: Setting, best: Setting | None, scale: int
) -> Iterator[dict[str, Any]]:
    """A dot on every peak. Only the present and the best are labelled, as peaks crowd."""
    for curve in reversed(curves):
        sort, position = curve.sorts[0], curve.memory.peak_position or 0
        named = [each.setting for each in curve.sorts if each.setting in (present, best)]
        peak = format_bytes(curve.memory.peak_bytes)
        colour = f"var(--{stroke(sort.setting).tone})"
        yield {
            "type": "scatter",
            "mode": "markers+text" if named else "markers",
            "x": [position],
            "y": [curve.memory.peak_bytes / scale],
            "text": [f"<b>{', '.join(each.label for each in named)} {peak}</b>"],
            "textposition": "top left" if position > len(sort.graph) / 2 else "top right",
            "textfont": {"color": colour},
            "marker": {"color": colour, "size": 8 if named else 5},
            "customdata": [sort.step_at(position)],
            "meta": switch_to(sort.setting, present),
            "hovertemplate": f"{sort.setting.label} peaks at {peak}<extra></extra>",
        }


def _cursor(sort: Sort) -> Iterator[Cursor]:
    """It shows only in the steps that follow the final order."""
    if sort.memory is None:
        return
    before = sort.step_at(0)
    live = sort.memory.live_bytes
    labels = [f"at {position}: {format_bytes(amount)}" for position, amount in enumerate(live)]
    yield Cursor("xy", [*[None] * before, *range(len(live)), None], [*[""] * before, *labels, ""])
