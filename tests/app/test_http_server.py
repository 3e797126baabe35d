"""The real server, on a socket of this test's own."""

import socket
import threading
from contextlib import closing
from http.client import HTTPConnection

import pytest
from werkzeug.wrappers import Request, Response

from skviz.app.access import FORBIDDEN, Gate
from skviz.app.http_server import http_server

LARGE = 2_000_000


@Request.application
def measure_body(request):
    return Response(str(len(request.get_data())))


@pytest.fixture
def gate():
    return Gate(measure_body)


@pytest.fixture
def connection(gate):
    listener = socket.create_server(("127.0.0.1", 0))
    server = http_server(gate, listener)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    with closing(HTTPConnection(*listener.getsockname(), timeout=10)) as opened:
        yield opened
    server.task_dispatcher.shutdown()
    server.trigger.pull_trigger(server.close)
    thread.join(10)


@pytest.mark.parametrize(
    "headers",
    [
        {"Content-Length": LARGE},
        {"Content-Length": 10**12},
        {"Content-Length": LARGE, "Expect": "100-continue"},
        {"Content-Length": LARGE, "Cookie": "skviz=\xff"},
        {"Transfer-Encoding": "chunked"},
    ],
)
@pytest.mark.parametrize("query", ["", "?token=wrong", "?token=%ff"])
def test_a_stranger_is_refused_before_sending_a_large_body(connection, headers, query):
    connection.putrequest("PUT", f"/{query}")
    for name, value in headers.items():
        connection.putheader(name, value)
    connection.endheaders()

    answer = connection.getresponse()

    assert (answer.status, answer.read().decode().strip(), answer.will_close) == (
        403,
        FORBIDDEN,
        True,
    )


def test_a_stranger_with_a_small_body_reads_the_refusal(connection):
    connection.request("POST", "/", b"{}")

    assert connection.getresponse().read().decode().strip() == FORBIDDEN


def test_the_token_or_its_cookie_lets_a_large_body_in(connection, gate):
    connection.request("PUT", f"/?token={gate.token}", bytes(LARGE))
    by_token = connection.getresponse()
    assert int(by_token.read()) == LARGE

    cookie = by_token.headers["Set-Cookie"].partition(";")[0]
    connection.request("PUT", "/", iter([bytes(LARGE)]), {"Cookie": cookie})
    assert int(connection.getresponse().read()) == LARGE
