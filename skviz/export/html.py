"""A run as one page that needs neither Python nor a network: the app's own frame, player and
panels, with every answer that the server would give worked out in advance."""

import base64
import gzip
from typing import Any

from skviz.export.extras import Extras
from skviz.export.session import session
from skviz.text import tr
from skviz.views.base import STEPS_TAB, Details, RunView
from skviz.views.document import GRAPH_PROPERTIES, document, script_url
from skviz.views.libraries import graph_library_paths, plotly_path
from skviz.views.opened import SIDES_TAB, Opened
from skviz.views.page import page_data, tab_content, to_json
from skviz.views.panels import render
from skviz.work.progress import stage

_OF_THE_PLAYER = (STEPS_TAB.key, SIDES_TAB)


def page(opened: Opened, extras: Extras) -> bytes:
    opened.run.settle()
    data = _answers(opened, extras)
    libraries = graph_library_paths()
    if any(content["plots"] for content in data["tabs"].values()):
        libraries.append(plotly_path())
    return document(
        "templates/standalone.html",
        {"graph": GRAPH_PROPERTIES},
        title=data["page"]["title"],
        data=_base64(gzip.compress(to_json(data), compresslevel=6, mtime=0)),
        session=_base64(session(opened, extras)),
        libraries=[script_url(path.read_bytes()) for path in libraries],
    ).encode()


def _answers(opened: Opened, extras: Extras) -> dict[str, Any]:
    run = opened.run
    tabs = {
        tab.key: tab_content(tab, "")
        for tab in opened.tabs()
        if (tab.panel or tab.plots or tab.key in _OF_THE_PLAYER) and not tab.follows_selection
    }
    described = page_data(opened, extras.place, extras.notes)
    described["tabs"] = [
        tab | {"hasTable": False} for tab in described["tabs"] if tab["key"] in tabs
    ]
    described["crumbs"] = render("templates/crumbs.html", kind=opened.kind, name=opened.names[0])
    described["size"] = run.size()
    return {
        "page": described,
        "scene": run.scene(),
        "sides": opened.sides,
        "versus": opened.versus.run.scene() if opened.versus and opened.sides else None,
        "tabs": tabs,
        "details": _all_details(run),
    }


def _all_details(run: RunView) -> dict[str, Details | None]:
    selections = list(run.selections())
    details = {}
    with stage(tr("Rendering the panels"), len(selections)) as progress:
        for selection in selections:
            details[selection] = run.details(selection)
            progress.done += 1
    return details


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
