"""A run as one page that needs neither Python nor a network: the app's own frame, player and
panels, with every answer that the server would give worked out in advance."""

import base64
import gzip
from typing import Any

from markupsafe import Markup, escape

from skviz.export.extras import Extras
from skviz.export.session import session
from skviz.views import bundles
from skviz.views.base import STEPS_TAB, Details, RunView, view_named
from skviz.views.opened import Opened
from skviz.views.page import page_data, tab_content, to_json
from skviz.views.panels import render
from skviz.work.progress import stage

ENTRY_MODULE = "standalone.js"


def page(opened: Opened, extras: Extras) -> bytes:
    # Imported here, because the other formats do not need Dash.
    from skviz.app import shell

    opened.run.settle()
    data = _answers(opened, extras)
    data["graph"] = shell.GRAPH_PROPERTIES
    libraries = bundles.graph_library_paths()
    if any(content["plots"] for content in data["tabs"].values()):
        libraries.append(bundles.plotly_path())
    return render(
        "templates/standalone.html",
        title=data["page"]["title"],
        styles=Markup(bundles.styles()),
        frame=_static(shell.frame(None)),
        data=_base64(gzip.compress(to_json(data), compresslevel=6, mtime=0)),
        session=_base64(session(opened, extras)),
        libraries=[_script_url(path.read_bytes()) for path in libraries],
        player=_script_url(bundles.script(ENTRY_MODULE).encode()),
    ).encode()


def _answers(opened: Opened, extras: Extras) -> dict[str, Any]:
    run, entry = opened.run, opened.entry
    tabs = {
        tab.key: tab_content(tab, "")
        for tab in opened.tabs()
        if (tab.panel or tab.plots or tab == STEPS_TAB) and not tab.follows_selection
    }
    described = page_data(opened, extras.place, extras.notes)
    described["tabs"] = [
        tab | {"hasTable": False} for tab in described["tabs"] if tab["key"] in tabs
    ]
    kind = view_named(entry.engine.name).title
    described["crumbs"] = render("templates/crumbs.html", kind=kind, name=entry.short_name)
    described["size"] = run.size()
    return {
        "page": described,
        "scene": run.scene(),
        "tabs": tabs,
        "details": _all_details(run),
    }


def _all_details(run: RunView) -> dict[str, Details | None]:
    selections = list(run.selections())
    details = {}
    with stage("Rendering the panels", len(selections)) as progress:
        for selection in selections:
            details[selection] = run.details(selection)
            progress.done += 1
    return details


def _static(component: Any) -> Markup:
    """Plain HTML for a tree of Dash's HTML components."""
    if isinstance(component, list):
        return Markup("").join(map(_static, component))
    if component is None or isinstance(component, str):
        return escape(component or "")
    described = component.to_plotly_json()
    properties = dict(described["props"])
    children = _static(properties.pop("children", None))
    attributes = Markup("").join(
        Markup(' {}="{}"').format(name.removesuffix("Name"), value)
        for name, value in properties.items()
    )
    return Markup("<{0}{1}>{2}</{0}>").format(described["type"].lower(), attributes, children)


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _script_url(source: bytes) -> str:
    """As a URL, a script needs no escaping, whatever it contains."""
    return f"data:text/javascript;charset=utf-8;base64,{_base64(source)}"
