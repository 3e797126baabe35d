"""The HTML document around the player, for the app and for an exported page.

The player is native JavaScript modules, which import one another as `#player/...`. An import map
gives each module as a data URL, unchanged. So all arrive with the document, and need no server.
"""

import base64
from collections.abc import Mapping
from functools import cache

from markupsafe import Markup

from skviz.common.resources import ASSETS
from skviz.text.language import current_language
from skviz.views.panels import render

GRAPH_PROPERTIES = {
    "id": "graph",
    "elements": [],
    "layout": {"name": "preset", "fit": False},
    "autoRefreshLayout": False,
    # The player owns the viewport, so that cytoscape and the canvases around it move as one.
    "userPanningEnabled": False,
    "userZoomingEnabled": False,
    "autoungrabify": True,
    "autounselectify": True,
    "style": {"position": "absolute", "inset": 0},
}
"""Of the dash-cytoscape component."""


def document(template: str, setup: Mapping[str, object], **context: object) -> Markup:
    """`template` extends `templates/document.html`. The player reads `setup` when it starts."""
    language = current_language()
    return render(
        template,
        language=language.code,
        setup={**setup, "catalogue": dict(language.of_player)},
        styles=_styles(),
        import_map={"imports": _modules()},
        **context,
    )


def read_assets() -> None:
    _styles()
    _modules()


def script_url(source: bytes) -> str:
    """As a URL, a script needs no escaping, whatever it contains."""
    return f"data:text/javascript;charset=utf-8;base64,{base64.b64encode(source).decode()}"


@cache
def _styles() -> Markup:
    paths = sorted((ASSETS / "css").glob("*.css"))
    return Markup("\n".join(path.read_text("utf-8") for path in paths))


@cache
def _modules() -> dict[str, str]:
    folder = ASSETS / "js"
    urls = {}
    for path in sorted(folder.rglob("*.js")):
        name = path.relative_to(folder).as_posix()
        # The comment gives the module its name in stack traces and the browser's debugger.
        source = path.read_bytes() + f"//# sourceURL=skviz/{name}".encode()
        urls[f"#player/{name}"] = script_url(source)
    return urls
