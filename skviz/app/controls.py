"""A run's options as a Dash form. The player turns a changed value into a new address."""

from collections.abc import Iterable, Mapping
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from skviz.common.options import Kind, Option
from skviz.text import tr
from skviz.text.width import text_width
from skviz.views.base import Control, Menu

BUTTONS_IN_A_ROW = 5
CHARACTER_WIDTH = 7
DROPDOWN_WIDTHS = (160, 360)


def form(items: Iterable[Control | Menu], options: Mapping[str, Option]) -> list[Component]:
    return [
        _menu(item, options) if isinstance(item, Menu) else _field(item, options[item.option])
        for item in items
    ]


def describe(control: Control) -> dict[str, Any]:
    """What the player needs to tell a change, and to make an address of it."""
    return {
        "value": control.value,
        "unset": control.unset,
        "clears": list(control.clears),
    }


def _menu(menu: Menu, options: Mapping[str, Option]) -> Component:
    fields = html.Div(form(menu.controls, options), className="popover")
    return html.Details([html.Summary(menu.title), fields], className="menu")


def _field(control: Control, option: Option) -> Component:
    if option.kind is Kind.SWITCH and not control.choices:
        switch = dcc.Checklist(
            id=_identity(control),
            options=[{"label": control.label, "value": True}],
            value=[True] if control.value else [],
        )
        return html.Div(switch, className="field", title=tr(option.help))
    if control.choices:
        children = [html.Span(control.label), _choice(control)]
        return html.Div(children, className="field", title=tr(option.help))
    entry = dcc.Input(id=_identity(control), value=control.value, debounce=True, type="text")
    return html.Label([html.Span(control.label), entry], className="field", title=tr(option.help))


def _choice(control: Control) -> Component:
    choices: list[Any] = [
        {"label": text, "value": value} for value, text in control.choices.items()
    ]
    if len(choices) <= BUTTONS_IN_A_ROW and not control.changes_graph:
        return dcc.RadioItems(choices, control.value, id=_identity(control), className="segments")
    narrowest, widest = DROPDOWN_WIDTHS
    longest = max(map(text_width, control.choices.values()))
    width = min(widest, max(narrowest, CHARACTER_WIDTH * longest + 48))
    labels: Any = {
        "search": tr("Search"),
        "clear_search": tr("Clear search"),
        "no_options_found": tr("No options found"),
    }
    return dcc.Dropdown(
        choices,
        control.value,
        id=_identity(control),
        clearable=False,
        labels=labels,
        style={"width": width},
    )


def _identity(control: Control) -> dict[str, str]:
    return {"option": control.option}
