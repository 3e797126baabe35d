"""The short HTML form in which a notebook shows a result of the Python API.

Each engine has a module `notebooks`, which is imported only when a notebook asks. Its
`summary(result)` gives a `Summary`, and its `source(result)` the dump and the settings that
`skviz.show` opens, or None.
"""

from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from skviz.text import tr

LISTED_ROWS = 8


class Summary(NamedTuple):
    headline: str
    lines: Sequence[str] = ()
    headings: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = ()

    def html(self) -> str:
        parts = [f"<p><b>{_escape(self.headline)}</b></p>"]
        parts += [f"<p>{_escape(line)}</p>" for line in self.lines]
        if self.rows:
            rows = [
                _row("th", self.headings),
                *(_row("td", row) for row in self.rows[:LISTED_ROWS]),
            ]
            parts.append(f"<table>{''.join(rows)}</table>")
        if unlisted := len(self.rows[LISTED_ROWS:]):
            rest = tr("… and {0:count} more.", unlisted)
            parts.append(f"<p>{_escape(rest)}</p>")
        # Without these classes, Jupyter would take text between two dollar signs for a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'  # not a message


def _escape(text: str) -> str:
    # Imported here, because every command imports this module.
    from html import escape

    return escape(text)


def _row(tag: str, cells: Sequence[object]) -> str:
    texts = ("" if cell is None else _escape(str(cell)) for cell in cells)
    return (
        "<tr>"
        + "".join(f'<{tag} style="text-align:left">{text}</{tag}>' for text in texts)
        + "</tr>"
    )


def notebook_module(result: object) -> ModuleType:
    """That of the engine whose result this is."""
    engine = type(result).__module__.split(".")[1]
    return import_module(f"skviz.{engine}.notebooks")


class HasHtmlForm:
    """A result of an engine, which that engine's `summary` knows."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        summary: Summary = notebook_module(self).summary(self)
        return summary.html()
