"""The page's layout. The player fills the empty elements; an exported page has the same frame."""

import dash_cytoscape
from dash import html
from dash.development.base_component import Component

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


def frame(graph: Component | None) -> Component:
    return html.Div(
        id="app",
        children=[
            _header(),
            html.Div(id="answer-bar", children=[html.Div(id="answer"), html.Div(id="controls")]),
            html.Main(
                [
                    html.Div(id="workspace", children=[_canvas(graph), _dock()]),
                    html.Aside(id="inspector"),
                ]
            ),
            html.Footer(id="transport"),
            html.Div(id="start"),
            html.Div(id="notices", role="status"),
        ],
    )


def graph() -> Component:
    component: Component = dash_cytoscape.Cytoscape(**GRAPH_PROPERTIES)
    return component


def _header() -> Component:
    return html.Header(
        [
            html.B("skviz", className="brand"),
            html.Div(id="crumbs"),
            html.Div(id="graph-controls"),
            html.Span(id="size", className="muted"),
            html.Div(id="search"),
            html.Div(id="menus"),
            html.Div(id="commands"),
        ]
    )


def _canvas(graph: Component | None) -> Component:
    layers = [
        html.Canvas(id="underlay"),
        html.Div(id="graph-holder", children=graph),
        html.Canvas(id="overlay"),
    ]
    return html.Section(
        id="canvas",
        children=[
            html.Div(id="stage", children=layers),
            html.Canvas(id="overview"),
            html.Div(id="legend"),
        ],
    )


def _dock() -> Component:
    panes = [html.Div(id=pane) for pane in ("grid", "plots", "panel", "steps", "notes")]
    return html.Section(
        id="dock",
        children=[
            html.Div(id="dock-handle"),
            html.Div(id="tabs"),
            html.Div(id="dock-body", children=panes),
        ],
    )
