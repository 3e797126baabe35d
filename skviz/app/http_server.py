"""Waitress, made to check the token before it takes a request's body.

Waitress stores a whole body, on disk if it is large, before it calls the application, and has no
public hook in between. So this file, and no other, uses its private parser and channel classes,
and `pyproject.toml` bounds its version.
"""

import logging
import socket

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import TcpWSGIServer, create_server
from werkzeug.wrappers import Request

from skviz.app.access import Gate
from skviz.inputs import limits

THREADS = 12
STRANGER_BYTES = 16_000
"""A body this small is still read, into memory, so that a tab of an earlier server gets its 403."""


def http_server(gate: Gate, listener: socket.socket) -> TcpWSGIServer:
    class Parser(HTTPRequestParser):
        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            may_be_large = self.chunked or self.content_length > STRANGER_BYTES
            if may_be_large and not gate.has_token(_credentials(self)):
                _leave_body_unread(self)

    class Channel(HTTPChannel):
        parser_class = Parser

    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(
        gate, sockets=[listener], threads=THREADS, max_request_body_size=limits.UPLOAD_BYTES
    )
    assert isinstance(server, TcpWSGIServer)
    server.channel_class = Channel
    return server


def _credentials(parser: HTTPRequestParser) -> Request:
    query, cookies = vars(parser)["query"], parser.headers.get("COOKIE", "")
    return Request({"QUERY_STRING": query, "HTTP_COOKIE": cookies})


def _leave_body_unread(parser: HTTPRequestParser) -> None:
    """The gate then refuses the request at once, and the connection closes behind its answer."""
    parser.body_rcv = None
    parser.chunked = parser.expect_continue = False
    parser.content_length = 0
    parser.headers = {**parser.headers, "CONTENT_LENGTH": "0", "CONNECTION": "close"}
