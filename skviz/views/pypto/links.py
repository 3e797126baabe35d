"""Links to a leaf's ops, tiles and names, which are plain text where the graph lacks them.

They are no macros, since a page of a large leaf has a hundred thousand of them.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import islice
from typing import TypeVar

from markupsafe import Markup

from skviz.pypto.model.graph import Node
from skviz.views.markup import as_markup, escaped
from skviz.views.panels import Panels
from skviz.views.pypto.names import Names

T = TypeVar("T")

LISTED = 12
_NAME = '<a href="#" class="mono" data-select="{}"{}{}</a>'  # not a message


class Links:
    """It keeps what it has written, and so serves one language."""

    def __init__(self, panels: Panels, names: Names) -> None:
        self._panels, self._names = panels, names
        self.inexact = "" if names.exact else panels.render("inexact.html")
        self._hint = panels.tr("The number may differ in your kernel")
        self._of_name: dict[str, Markup] = {}

    @staticmethod
    def more(count: int, limit: int = LISTED) -> str:
        return f" +{count - limit:,}" if count > limit else ""

    def nodes(self, ids: Iterable[int], limit: int = LISTED) -> Markup:
        return self._listed(dict.fromkeys(ids), self._panels.node, limit)

    def by_magic(self, magics: Collection[int], table: Mapping[int, Node]) -> Markup:
        def link(magic: int) -> str:
            return self._panels.node(table[magic].id) if magic in table else f"{magic:d}"

        return self._listed(magics, link)

    def names(self, texts: Collection[str], limit: int = LISTED) -> Markup:
        return self._listed(texts, self.name, limit)

    def name(self, text: str) -> Markup:
        if text not in self._of_name:
            name = self._names.by_name[text]
            rest = ">" if name.exact else f' title="{self._hint}">≈'
            self._of_name[text] = as_markup(
                _NAME.format(escaped(name.selection), rest, escaped(text))
            )
        return self._of_name[text]

    def _listed(
        self, items: Collection[T], link: Callable[[T], str], limit: int = LISTED
    ) -> Markup:
        """`link` gives HTML."""
        if len(items) <= limit:
            return as_markup(", ".join(map(link, items)))
        return as_markup(", ".join(map(link, islice(items, limit))) + self.more(len(items), limit))
