"""Every use of Dash's private parts in Python. `assets/js/private/dash.js` is the other half.

They are the names of its scripts, how it starts, and what a component class must have.
`pyproject.toml` bounds its version.
"""

from collections.abc import Mapping
from typing import Any

from dash import Dash
from dash.development.base_component import Component

from skviz.views.document import document

UNUSED_SCRIPTS = ("/deps/polyfill", "/dash_table/")
"""A browser that can run the player needs no polyfill."""
GRID_SCRIPT = "/dash_ag_grid/"
"""The player loads it when a table is first shown."""


class Slot(Component):
    """Draws its children inside the element of the page's frame whose id is `into`."""

    _namespace = "skviz_components"
    _type = "Slot"

    def __init__(self, into: str, children: Any = None) -> None:
        self._prop_names = ["id", "into", "children"]
        self._valid_wildcard_attributes = []
        super().__init__(id=into, into=into, children=children)  # type: ignore[no-untyped-call]


class FramedDash(Dash):
    """Dash inside skviz's own document, with only the scripts that a first picture needs."""

    def __init__(self, setup: Mapping[str, object], nonce: str, **settings: Any) -> None:
        self._player_setup = setup
        self._player_nonce = nonce
        super().__init__(__name__, **settings)
        self.renderer = ""  # the player starts Dash, once it has defined `Slot`

    def interpolate_index(self, *_: Any, **parts: Any) -> str:
        tags = parts["scripts"].split("\n")
        left_out = (*UNUSED_SCRIPTS, GRID_SCRIPT)
        page = document(
            "templates/app.html",
            self._player_setup,
            title=parts["title"],
            nonce=self._player_nonce,
            dash=parts,
            scripts=[tag for tag in tags if not any(name in tag for name in left_out)],
            grid_script=next(tag for tag in tags if GRID_SCRIPT in tag),
        )
        return str(page)
