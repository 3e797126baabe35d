"""One of a run's tables as CSV."""

import csv
import io
from contextlib import suppress

from skviz.errors import SkvizError, UsageError
from skviz.export.extras import Extras
from skviz.text import tr
from skviz.views.base import view_named
from skviz.views.opened import Opened
from skviz.views.tables import LINK_COLUMN

FORMULA_STARTS = ("=", "+", "-", "@")


def table(opened: Opened, extras: Extras) -> bytes:
    tables = {tab.key: tab.table for tab in opened.tabs() if tab.table}
    key = extras.table or next(iter(tables), "")
    if key not in tables and (plain := view_named(opened.entry.engine.name).plain_settings):
        # The table may belong to the engine's other kind of view.
        with suppress(SkvizError):
            opened = Opened.of(opened.entry, opened.dump, {**opened.settings, **plain})
            tables |= {tab.key: tab.table for tab in opened.tabs() if tab.table}
    if key not in tables:
        raise UsageError(tr("there is no table {0}; there are {1}", repr(key), ", ".join(tables)))
    chosen = tables[key]()
    shown = chosen.plain_cells().drop(columns=LINK_COLUMN)
    # A file travels without the answer bar, so each row says what it rests on.
    shown["basis"] = opened.run.basis()
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*chosen.headings.values(), tr("Basis")])
    writer.writerows(map(as_text, row) for row in shown.to_numpy())
    # The byte order mark makes Excel read the file as UTF-8.
    return text.getvalue().encode("utf-8-sig")


def as_text(cell: object) -> object:
    """Keep a spreadsheet from running a cell.

    >>> [as_text(cell) for cell in ("=1+1", " @x", "Add", -3)]
    ["'=1+1", "' @x", 'Add', -3]
    """
    if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS):
        return f"'{cell}"
    return cell
