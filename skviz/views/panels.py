"""Read-only HTML, rendered once for the app and the exported page. Everything is escaped.

Templates are named by their path under `skviz/views`, such as `ge/templates/node.html`.
`templates/parts.html` has the shared pieces, and lists the CSS classes that panels use.
"""

import json
import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream
from markupsafe import Markup

from skviz.common.options import as_arguments
from skviz.text.language import Language, current_language, translate
from skviz.text.phrases import Text, Words, format_bytes
from skviz.views.jinja_private import QuickEnvironment, rendered
from skviz.views.markup import as_markup, escaped

_JSON_PARTS = ("set", "add")
_has_server = ContextVar("has_server", default=True)


def link_attributes(link: Mapping[str, Any]) -> Markup:
    """The attributes that make an element follow `link`.

    >>> str(link_attributes({"step": 3, "set": {"heap": None}}))
    'data-step="3" data-set="{&#34;heap&#34;: null}"'
    """
    attributes = []
    for part, value in link.items():
        text = escaped(json.dumps(value) if part in _JSON_PARTS else value)
        attributes.append(f'data-{part}="{text}"')
    return as_markup(" ".join(attributes))


@dataclass(frozen=True)
class _HtmlWords(Words):
    _node_links: dict[tuple[Language, int], Markup] = field(default_factory=dict)

    escape = staticmethod(escaped)

    def code(self, text: object) -> str:
        return f"<code>{escaped(str(text))}</code>"

    def link(self, role: str, target: object, text: str) -> str:
        return f'<a href="#" data-{role}="{escaped(target)}">{escaped(text)}</a>'  # not a message

    def node(self, index: int) -> Markup:
        key = current_language(), index
        link = self._node_links.get(key)
        if link is None:
            link = self._node_links[key] = as_markup(super().node(index))
        return link

    def say(self, phrase: Text) -> Markup:
        return as_markup(self.text(phrase))

    def tr(self, message: str, *arguments: object) -> Markup:
        html = self.fill(message, arguments) if arguments else escaped(translate(message))
        return as_markup(html)


class _FixedMessages(Extension):
    """Reads `tr("Copy")` as `"Copy" | tr`, which Jinja works out once, when it compiles."""

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        tokens: list[Token] = []
        for token in stream:
            tokens.append(token)
            if token.type != "rparen":
                continue
            is_call = [each.type for each in tokens[-4:]] == ["name", "lparen", "string", "rparen"]
            if is_call and tokens[-4].value == "tr":
                name, opening, message, closing = tokens[-4:]
                tokens[-4:] = opening, message, Token(name.lineno, "pipe", "|"), name, closing
        return iter(tokens)


@cache
def _environment(_: Language) -> Environment:
    """One for each language, since its compiled templates hold their messages."""
    environment = QuickEnvironment(
        loader=PackageLoader("skviz", "views"),
        extensions=[_FixedMessages],
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    tr = _HtmlWords({}, str).tr
    environment.filters.update(tr=tr, thousands="{:,}".format, bytes=format_bytes)
    environment.filters["arguments"] = lambda settings: shlex.join(as_arguments(settings))
    # As a filter, a heading of fixed messages is worked out once, when its template compiles.
    environment.filters["kicker"] = lambda *texts: _parts(environment).kicker(*texts)
    environment.globals.update(
        tr=tr, has_server=_has_server.get, to=lambda **link: link_attributes(link)
    )
    return environment


def _parts(environment: Environment) -> Any:
    return environment.get_template("templates/parts.html").module


@contextmanager
def without_server() -> Iterator[None]:
    """Templates can ask `has_server()`, and spare an exported page what it would only hide."""
    token = _has_server.set(False)
    try:
        yield
    finally:
        _has_server.reset(token)


def render(template: str, **context: Any) -> Markup:
    """Templates can use `tr`, `to(step=3)` and the filters `thousands`, `bytes` and `arguments`.

    An argument of `tr` may be HTML, such as a macro's link.
    """
    return rendered(_environment(current_language()).get_template(template), context)


class Panels:
    """Renders the templates of one run, which can also use `say(phrase)` and `node(index)`."""

    def __init__(self, folder: str, words: Words) -> None:
        self._folder = folder
        html = _HtmlWords(words.sentences, words.node_name)
        self.say, self.tr, self.node = html.say, html.tr, html.node

    def render(self, template: str, **context: Any) -> Markup:
        context.update(say=self.say, tr=self.tr, node=self.node)
        return render(f"{self._folder}/{template}", **context)
