"""A view's table as a sortable, filterable grid."""

from typing import TYPE_CHECKING, Any

import dash_ag_grid
from dash.development.base_component import Component

from skviz.text import msg
from skviz.text.language import translate_all
from skviz.text.width import text_width
from skviz.views.tables import Table

if TYPE_CHECKING:
    import pandas as pd

ROW_HEIGHT = 28
SAMPLED_ROWS = 200
CHARACTER_WIDTH = 6.6
CAPITAL_WIDTH = 9.5
HEADING_EXTRAS = 44
CELL_PADDING = 26
WIDEST_FIXED_COLUMN = 230
GRID_TEXT = {
    "noRowsToShow": msg("No Rows To Show"),
    "noMatchingRows": msg("No Matching Rows"),
    "filterOoo": msg("Filter..."),
    "equals": msg("Equals"),
    "notEqual": msg("Does not equal"),
    "contains": msg("Contains"),
    "notContains": msg("Does not contain"),
    "startsWith": msg("Begins with"),
    "endsWith": msg("Ends with"),
    "blank": msg("Blank"),
    "notBlank": msg("Not blank"),
    "lessThan": msg("Less than"),
    "lessThanOrEqual": msg("Less than or equal to"),
    "greaterThan": msg("Greater than"),
    "greaterThanOrEqual": msg("Greater than or equal to"),
    "inRange": msg("Between"),
    "inRangeStart": msg("From"),
    "inRangeEnd": msg("To"),
    "andCondition": msg("AND"),
    "orCondition": msg("OR"),
    "ariaLabelColumnFilter": msg("Column Filter"),
    "ariaFilterValue": msg("Filter Value"),
    "ariaFilterFromValue": msg("Filter from value"),
    "ariaFilterToValue": msg("Filter to Value"),
    "ariaFilteringOperator": msg("Filtering operator"),
}
"""What the grid itself shows, by its own keys."""


def grid(table: Table, component_id: str) -> Component:
    columns = [_column(table.frame[key], heading, key) for key, heading in table.headings.items()]
    component: Component = dash_ag_grid.AgGrid(
        id=component_id,
        rowData=table.plain_cells().to_dict("records"),
        columnDefs=columns,
        defaultColDef={"sortable": True, "filter": True, "resizable": True},
        dashGridOptions={
            "rowHeight": ROW_HEIGHT,
            "headerHeight": ROW_HEIGHT,
            "tooltipShowDelay": 400,
            "localeText": translate_all(GRID_TEXT),
            "animateRows": False,
        },
        style={"height": "100%"},
    )
    return component


def _column(values: "pd.Series[Any]", heading: str, field: str) -> dict[str, Any]:
    widest = max(map(_text_width, values.head(SAMPLED_ROWS).map(str)), default=0)
    least = _text_width(heading) + HEADING_EXTRAS
    width = max(least, widest + CELL_PADDING)
    column = {"field": field, "headerName": heading, "tooltipField": field, "flex": width}
    column["minWidth"] = min(width, max(least, WIDEST_FIXED_COLUMN))
    if values.dtype.kind in "iuf":
        column["filter"] = "agNumberColumnFilter"
    return column


def _text_width(text: str) -> int:
    capitals = sum(map(str.isupper, text))
    return round(CHARACTER_WIDTH * (text_width(text) - capitals) + CAPITAL_WIDTH * capitals)
