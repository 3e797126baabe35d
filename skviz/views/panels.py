"""Read-only HTML, rendered once for the app and the exported page. Everything is escaped.

Templates are named by their path under `skviz/views`, such as `ge/templates/node.html`.
`templates/parts.html` has the shared pieces, and lists the CSS classes that panels use.
"""

import json
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from skviz.common.options import as_arguments
from skviz.text.phrases import WITHOUT_GRAPH, Piece, Text, Words, format_bytes

_JSON_PARTS = ("set", "add")


def link_attributes(link: Mapping[str, Any]) -> Markup:
    """The attributes that make an element follow `link`.

    >>> str(link_attributes({"step": 3, "set": {"heap": None}}))
    'data-step="3" data-set="{&#34;heap&#34;: null}"'
    """
    values = {part: json.dumps(link[part]) if part in _JSON_PARTS else link[part] for part in link}
    return Markup(" ".join(f'data-{part}="{escape(value)}"' for part, value in values.items()))


_environment = Environment(
    loader=PackageLoader("skviz", "views"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_environment.filters.update(thousands="{:,}".format, bytes=format_bytes)
_environment.filters["arguments"] = lambda settings: shlex.join(as_arguments(settings))
_environment.globals["to"] = lambda **link: link_attributes(link)
_environment.globals["tr"] = lambda message, *arguments: _markup(
    WITHOUT_GRAPH.fill(message, arguments)
)


def render(template: str, **context: Any) -> Markup:
    """Templates can use `tr`, `to(step=3)` and the filters `thousands`, `bytes` and `arguments`.

    An argument of `tr` may be HTML, such as a macro's link.
    """
    return Markup(_environment.get_template(template).render(context))


@dataclass(frozen=True)
class Panels:
    """Renders the templates of one run, which can also use `say(phrase)` and `node(index)`."""

    folder: str
    words: Words

    def render(self, template: str, **context: Any) -> Markup:
        helpers = {"say": self.say, "tr": self.tr, "node": self.node}
        return render(f"{self.folder}/{template}", **helpers, **context)

    def say(self, phrase: Text) -> Markup:
        return _markup(self.words.pieces(phrase))

    def tr(self, message: str, *arguments: object) -> Markup:
        return _markup(self.words.fill(message, arguments))

    def node(self, index: int) -> Markup:
        return Markup(_html(Piece(self.words.node_name(index), "node", index)))


def _markup(pieces: Iterable[Piece]) -> Markup:
    return Markup("".join(map(_html, pieces)))


def _html(piece: Piece) -> str:
    # An export comes here a million times, for which `Markup.format` is too slow.
    text = escape(piece.text)
    if piece.role == "text":
        return text
    if piece.role == "code":
        return f"<code>{text}</code>"
    return f'<a href="#" data-{piece.role}="{escape(piece.target)}">{text}</a>'  # not a message
