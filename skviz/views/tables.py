"""The dock's tables, whose rows lead somewhere."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from skviz.text import tr

if TYPE_CHECKING:
    import pandas as pd

LINK_COLUMN = "link"
"""Holds each row's link, which a click follows. It is neither shown nor exported."""


@dataclass(frozen=True)
class Table:
    headings: Mapping[str, str]
    """For the id of each column that is shown, its heading in the reader's language."""
    frame: "pd.DataFrame"
    """Its columns are the ids, and `LINK_COLUMN`."""

    def without(self, *ids: str) -> "Table":
        headings = {key: heading for key, heading in self.headings.items() if key not in ids}
        return Table(headings, self.frame.drop(columns=list(ids)))

    def with_columns(
        self, columns: Mapping[str, str], rows: Iterable[Sequence[object]], after: str
    ) -> "Table":
        """More columns, after the one with that id. Those without any value are left out."""
        added = linked_table(columns, ([*row, None] for row in rows))
        cells = added.frame.dropna(axis="columns", how="all")
        ids = list(self.headings)
        ids[ids.index(after) + 1 : ids.index(after) + 1] = cells.columns
        headings = {**self.headings, **added.headings}
        frame = self.frame.join(cells)[[*ids, LINK_COLUMN]]
        return Table({key: headings[key] for key in ids}, frame)

    def plain_cells(self) -> "pd.DataFrame":
        """With Python's own values, and None for an empty cell."""
        return self.frame.astype(object).where(self.frame.notna(), None)


def linked_table(columns: Mapping[str, str], rows: Iterable[Sequence[object]]) -> Table:
    """`columns` gives each id its message. A row has a cell for each, and then its link."""
    # Imported here, because it takes longer than opening most dumps.
    import pandas as pd

    frame = pd.DataFrame(list(rows), columns=[*columns, LINK_COLUMN]).convert_dtypes()
    return Table({key: tr(heading) for key, heading in columns.items()}, frame)
