"""A compiler's placement of tensors as rectangles: address against time, for any engine."""

from collections.abc import Iterator, Mapping, Sequence
from heapq import nlargest
from typing import Any, NamedTuple

from skviz.views.plots import Patch

LAYOUT = {"barmode": "overlay", "showlegend": False, "uniformtext": {"mode": "hide", "minsize": 10}}
"""What a figure of such rectangles needs."""
LABELLED = 100
"""Plotly lays the page out again for each label, which for thousands takes minutes."""


class Rectangle(NamedTuple):
    born: float
    dies: float
    start: float
    end: float
    """Addresses, in the unit of the axis."""
    label: str
    hover: str
    """Both go to plotly as they are; see `plot_text`."""
    link: Mapping[str, Any]
    users: Sequence[int]
    """It is outlined while one of these nodes is selected."""


def bars(
    rectangles: Sequence[Rectangle], suffix: str = "", tone: str = "outline"
) -> dict[str, Any]:
    """One trace, on the axes `x<suffix>` and `y<suffix>`."""
    return {
        "type": "bar",
        "orientation": "h",
        "xaxis": f"x{suffix}",
        "yaxis": f"y{suffix}",
        "base": [each.born for each in rectangles],
        "x": [each.dies - each.born for each in rectangles],
        "y": [(each.start + each.end) / 2 for each in rectangles],
        "width": [each.end - each.start for each in rectangles],
        "marker": {
            "color": f"var(--{tone})",
            "opacity": 0.65,
            "line": {"color": "var(--surface)", "width": 0.5},
        },
        "text": _labels(rectangles),
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"size": 10, "color": "var(--ink)"},
        "hovertext": [each.hover for each in rectangles],
        "hoverinfo": "text",
        "customdata": [each.link for each in rectangles],
    }


def _labels(rectangles: Sequence[Rectangle]) -> list[str]:
    """Only the largest have one."""
    areas = [(each.dies - each.born) * (each.end - each.start) for each in rectangles]
    largest = set(nlargest(LABELLED, range(len(areas)), key=areas.__getitem__))
    return [each.label if place in largest else "" for place, each in enumerate(rectangles)]


def patches(rectangles: Sequence[Rectangle], suffix: str = "") -> Iterator[Patch]:
    for each in rectangles:
        for user in each.users:
            yield Patch(user, f"x{suffix}y{suffix}", each.born, each.dies, each.start, each.end)
