"""Which language each request is answered in."""

from collections.abc import Iterable
from typing import Any

from werkzeug.wrappers import Request

from skviz.text.language import NAMES, Language, language_for, language_named, speaking

TAB_HEADER = "X-Skviz-Language"
"""A loaded page names its own, so that a switch in one tab does not mix languages in another."""


def cookie_name(default: str | None) -> str:
    """The switch sets this. A choice made without `--lang` does not overrule a later `--lang`."""
    return f"skviz-language-{default or 'any'}"


class LanguageChooser:
    """WSGI middleware. The tab decides, then the switch, then `--lang`, and then the browser."""

    def __init__(self, app: Any, default: str | None) -> None:
        self._app = app
        self._default = default

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        with speaking(self._language(Request(environ))):
            body: Iterable[bytes] = self._app(environ, start_response)
        return body

    def _language(self, request: Request) -> Language:
        switched = request.cookies.get(cookie_name(self._default))
        for code in (request.headers.get(TAB_HEADER), switched, self._default):
            if code in NAMES:
                return language_named(code)
        preferred = (tag for tag, _ in request.accept_languages if tag.lower()[:2] in NAMES)
        return language_for(next(preferred, ""))
