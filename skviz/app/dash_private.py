"""Every use of Dash's private parts in Python. `assets/js/private/dash.js` is the other half.

They are the names of its scripts, how it starts, and what a component class must have.
`pyproject.toml` bounds its version.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

import dash.dash
from dash import Dash
from dash.development.base_component import Component

from skviz.views.document import document

UNUSED_SCRIPTS = ("/deps/polyfill", "/dash_table/")
"""A browser that can run the player needs no polyfill."""
LATE_SCRIPTS = {"form": ("/dash/dcc/", "/dash/html/"), "grid": ("/dash_ag_grid/",)}
"""The player loads each group when it first shows such a thing."""


class Slot(Component):
    """Draws its children inside the element of the page's frame whose id is `into`."""

    _namespace = "skviz_components"
    _type = "Slot"

    def __init__(self, into: str, children: Any = None) -> None:
        self._prop_names = ["id", "into", "children"]
        self._valid_wildcard_attributes = []
        super().__init__(id=into, into=into, children=children)  # type: ignore[no-untyped-call]


class Holder(Component):
    """Draws only its children. Its `data` carries a value between the player and a callback.

    It stands in for `html.Div` and `dcc.Store`, whose scripts would hold up the first picture.
    """

    _namespace = "skviz_components"
    _type = "Holder"

    def __init__(self, name: str, children: Any = None) -> None:
        self._prop_names = ["id", "data", "children"]
        self._valid_wildcard_attributes = []
        super().__init__(id=name, children=children)  # type: ignore[no-untyped-call]


class FramedDash(Dash):
    """Dash inside skviz's own document, with only the scripts that a first picture needs."""

    def __init__(self, setup: Mapping[str, object], nonce: str, **settings: Any) -> None:
        self._player_setup = setup
        self._player_nonce = nonce
        # Dash would look through every loaded module for this name.
        dash.dash.get_caller_name = lambda: __name__  # type: ignore[attr-defined]
        super().__init__(__name__, **settings)
        self.renderer = ""  # the player starts Dash, once it has defined its components

    def interpolate_index(self, *_: Any, **parts: Any) -> str:
        sources = re.findall(r'<script src="([^"]+)"', parts["scripts"])  # not a message
        late = {group: _matching(sources, names) for group, names in LATE_SCRIPTS.items()}
        left_out = {*_matching(sources, UNUSED_SCRIPTS), *chain(*late.values())}
        page = document(
            "templates/app.html",
            {**self._player_setup, "lateScripts": late},
            title=parts["title"],
            nonce=self._player_nonce,
            dash=parts,
            scripts=[source for source in sources if source not in left_out],
        )
        return str(page)


def _matching(sources: Sequence[str], names: Sequence[str]) -> list[str]:
    return [source for source in sources if any(name in source for name in names)]
