"""Who may talk to the server: only a browser that has shown the token."""

import secrets
from collections.abc import Iterable
from typing import Any

from werkzeug.http import dump_cookie
from werkzeug.wrappers import Request, Response

from skviz.text import msg, tr

FORBIDDEN = msg("Open the address that skviz printed when it started, with its token.")
PRIVACY_HEADERS = (("Referrer-Policy", "no-referrer"), ("X-Content-Type-Options", "nosniff"))


class Gate:
    """WSGI middleware that checks the token or its cookie, and takes off a proxy's prefix."""

    def __init__(self, app: Any, base_path: str = "/") -> None:
        self._app = app
        self._prefix = base_path.rstrip("/")
        self.token = secrets.token_urlsafe(24)
        # Cookies ignore ports, so each server on a host needs a name of its own.
        self._cookie_name = f"skviz-{secrets.token_hex(4)}"
        self._tickets: dict[str, bool] = {}

    def ticket(self) -> str:
        """A token that works once, for a browser's command line, which other users can see."""
        ticket = secrets.token_urlsafe(24)
        self._tickets[ticket] = True
        return ticket

    def has_token(self, request: Request) -> bool:
        """In its address or in its cookie."""
        offers = request.args.get("token", ""), request.cookies.get(self._cookie_name, "")
        return any(map(self._is_token, offers))

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        request = Request(environ)
        offered = request.args.get("token", "")
        headers = list(PRIVACY_HEADERS)
        if self._is_token(offered) or self._tickets.pop(offered, False):
            headers.append(("Set-Cookie", self._cookie()))
        elif not self.has_token(request):
            refusal = Response(f"{tr(FORBIDDEN)}\n", 403, headers, mimetype="text/plain")
            return refusal(environ, start_response)

        # Some proxies pass their prefix on and some strip it.
        if f"{request.path}/".startswith(f"{self._prefix}/"):
            environ["PATH_INFO"] = request.path.removeprefix(self._prefix) or "/"

        def respond(status: str, own_headers: list[tuple[str, str]], error: Any = None) -> Any:
            return start_response(status, own_headers + headers, error)

        body: Iterable[bytes] = self._app(environ, respond)
        return body

    def _is_token(self, offered: str) -> bool:
        return secrets.compare_digest(offered.encode(), self.token.encode())

    def _cookie(self) -> str:
        path = self._prefix or "/"
        return dump_cookie(self._cookie_name, self.token, path=path, httponly=True, samesite="Lax")
