"""A view's table as a sortable, filterable grid."""

from typing import TYPE_CHECKING, Any

import dash_ag_grid
from dash.development.base_component import Component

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


def grid(table: Table, key: str) -> Component:
    columns = [_column(table.frame[key], heading, key) for key, heading in table.headings.items()]
    component: Component = dash_ag_grid.AgGrid(
        id={"table": key},
        rowData=table.plain_cells().to_dict("records"),
        columnDefs=columns,
        defaultColDef={"sortable": True, "filter": True, "resizable": True},
        dashGridOptions={
            "rowHeight": ROW_HEIGHT,
            "headerHeight": ROW_HEIGHT,
            "rowSelection": {
                "mode": "singleRow",
                "checkboxes": False,
                "enableClickSelection": True,
            },
            "tooltipShowDelay": 400,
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
    return round(sum(CAPITAL_WIDTH if letter.isupper() else CHARACTER_WIDTH for letter in text))
