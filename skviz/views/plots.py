"""Plotly figures that follow the player.

A figure is a plain dict, `{"data": [...], "layout": {...}}`. The player fills in fonts, margins,
backgrounds and axis colours, and resolves colours written as `var(--cube)`, so that one figure
serves both themes. A click on a point follows a link: the trace's `meta`, plus the point's
`customdata`, which is either a link or a step's number.
"""

import html
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct


class Patch(Struct, frozen=True, gc=False, omit_defaults=True):
    """Where a node is in a plot, in data coordinates on linear axes.

    It is outlined while the node is selected or is the step's, and veiled before step `appears`.
    """

    node: int
    subplot: str
    """Such as `xy` or `x2y2`."""
    x0: float
    x1: float
    y0: float
    y1: float
    appears: int = 0
    link: Mapping[str, object] | None = None
    """Followed on a click on or near it, however thin it is. More clicks reach its neighbours."""


class Cursor(Struct, frozen=True):
    """A vertical line that moves with the step."""

    subplot: str
    x: Sequence[float | None]
    """For each step."""
    labels: Sequence[str] = ()
    """For each step, or for none."""


class Plot(Struct, frozen=True):
    title: str
    hint: str
    figure: Mapping[str, Any]
    cursors: Sequence[Cursor] = ()
    patches: Sequence[Patch] = ()
    width: float = 1
    """Relative to the other plots of its tab."""


def plot_text(text: str) -> str:
    """Plotly reads tags in all text, so names from a dump go through this.

    >>> plot_text("<b>x</b>")
    '&lt;b&gt;x&lt;/b&gt;'
    """
    return html.escape(text, quote=False)
