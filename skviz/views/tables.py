"""The dock's tables, whose rows lead somewhere."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    import pandas as pd

Table: TypeAlias = "pd.DataFrame"

LINK_COLUMN = "link"
"""Holds each row's link, which a click follows. It is neither shown nor exported."""


def linked_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """Each row has a cell for each heading, and then its link."""
    # Imported here, because it takes longer than opening most dumps.
    import pandas as pd

    return pd.DataFrame(list(rows), columns=[*headings, LINK_COLUMN]).convert_dtypes()


def plain_cells(table: Table) -> Table:
    """With Python's own values, and None for an empty cell."""
    return table.astype(object).where(table.notna(), None)
