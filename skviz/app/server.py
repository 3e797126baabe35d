"""Puts the app together: Dash for the graph, forms and grids, and routes for the player."""

import secrets
from collections.abc import Callable
from typing import Any

from dash import ALL, ClientsideFunction, Dash, Input, Output, State
from dash.exceptions import PreventUpdate
from dash_cytoscape import Cytoscape
from flask import Flask, Response

from skviz.app import controls
from skviz.app.api import Api
from skviz.app.dash_private import FramedDash, Holder, Slot
from skviz.app.grid import grid
from skviz.app.languages import LanguageChooser, cookie_name
from skviz.app.library import Library
from skviz.app.uploads import Uploads
from skviz.errors import SkvizError
from skviz.text.language import NAMES, language_named, speaking
from skviz.views.base import Control
from skviz.views.document import GRAPH_PROPERTIES
from skviz.views.opened import Opened
from skviz.work.jobs import foreground

# Models are confidential: whatever a library might try, the browser talks to this server alone.
CONTENT_POLICY = (
    "default-src 'self'; script-src 'self' 'nonce-{nonce}' {hashes}; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; font-src 'self' data:; "
    "form-action 'none'; base-uri 'none'"
)


def create_app(
    library: Library, uploads: Uploads, base_path: str = "/", language: str | None = None
) -> Flask:
    """`language` is the code of one that comes before the browser's."""
    # Only scripts that carry it may load the player's modules, which are data URLs.
    nonce = secrets.token_urlsafe(16)
    app = FramedDash(
        {
            "api": f"{base_path}api/",
            "home": library.home,
            "languages": NAMES,
            "languageCookie": cookie_name(language),
        },
        nonce,
        title="skviz",
        update_title=None,
        routes_pathname_prefix="/",
        requests_pathname_prefix=base_path,
        suppress_callback_exceptions=True,
        add_log_handler=False,
    )
    server: Flask = app.server
    server.register_blueprint(Api(library, uploads).blueprint())
    stores = [Holder(name) for name in ("form-request", "form-state", "grid-request")]
    slots = [
        Slot("graph-holder", Cytoscape(**GRAPH_PROPERTIES)),
        Slot("controls"),
        Slot("graph-controls"),
        Slot("table"),
    ]
    app.layout = Holder("root", [*slots, *stores])
    _connect_form(app, library)
    _connect_grid(app, library)
    policy = CONTENT_POLICY.format(nonce=nonce, hashes=" ".join(app.csp_hashes()))

    @server.after_request
    def restrict(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = policy
        return response

    server.wsgi_app = LanguageChooser(server.wsgi_app, language)  # type: ignore[method-assign]
    return server


def _in_the_tabs_language(callback: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Dash's requests carry none of our headers, so the language is in their data."""

    def spoken(asked: dict[str, Any] | None) -> Any:
        if not asked or asked.get("language") not in NAMES:
            return callback(asked)
        with speaking(language_named(asked["language"])):
            return callback(asked)

    return spoken


def _connect_form(app: Dash, library: Library) -> None:
    @app.callback(
        Output("controls", "children"),
        Output("graph-controls", "children"),
        Output("form-state", "data"),
        Input("form-request", "data"),
        prevent_initial_call=True,
    )
    @_in_the_tabs_language
    def show_form(asked: dict[str, Any]) -> tuple[Any, ...]:
        opened = _open(library, asked["address"])
        options = {option.name: option for option in opened.entry.engine.options}
        items = opened.run.controls()
        in_header = [item for item in items if isinstance(item, Control) and item.changes_graph]
        in_bar = [item for item in items if item not in in_header]
        described = {control.option: controls.describe(control) for control in opened.controls}
        state = {"serial": asked["serial"], "controls": described}
        return controls.form(in_bar, options), controls.form(in_header, options), state

    app.clientside_callback(
        ClientsideFunction("skviz", "formChanged"),
        Input({"option": ALL}, "value"),
        State({"option": ALL}, "id"),
        State("form-state", "data"),
        prevent_initial_call=True,
    )


def _connect_grid(app: Dash, library: Library) -> None:
    @app.callback(
        Output("table", "children"), Input("grid-request", "data"), prevent_initial_call=True
    )
    @_in_the_tabs_language
    def show_grid(asked: dict[str, str] | None) -> Any:
        if asked is None:
            return None
        table = _open(library, asked["address"]).tab(asked["tab"]).table
        with foreground():
            return grid(table(), asked["id"]) if table else None


def _open(library: Library, address: str) -> Opened:
    try:
        return library.open(library.parse(address))
    except SkvizError as refusal:
        # The player asks for the same run, and shows the message.
        raise PreventUpdate from refusal
