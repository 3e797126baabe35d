import pytest
from werkzeug.test import Client

ROUTES = [
    "/",
    "/_dash-layout",
    "/_dash-dependencies",
    "/api/plotly.js",
    "/api/start",
    "/api/scene?address=dump%3Dsample-small",
    "/no/such/route",
]


@pytest.mark.parametrize("route", ROUTES)
def test_every_route_is_forbidden_without_the_token(gate_at, route):
    stranger = Client(gate_at("/"))

    assert {stranger.open(route, method=m).status_code for m in ("GET", "POST", "PUT")} == {403}


@pytest.mark.parametrize("token", ["", "wrong", "名字"])
def test_another_token_is_forbidden(gate_at, token):
    assert Client(gate_at("/")).get("/", query_string={"token": token}).status_code == 403


def test_the_token_becomes_a_cookie_that_scripts_cannot_read(gate_at):
    gate = gate_at("/")
    browser = Client(gate)

    assert "HttpOnly" in browser.get(f"/?token={gate.token}").headers["Set-Cookie"]
    assert browser.get("/api/start").status_code == 200


def test_the_ticket_on_a_browsers_command_line_works_once(gate_at):
    gate = gate_at("/")
    address = f"/?token={gate.ticket()}"

    assert [Client(gate).get(address).status_code for _ in range(2)] == [200, 403]


def test_a_proxy_may_keep_its_prefix_or_strip_it(gate_at):
    gate = gate_at("/user/me/")
    page = Client(gate).get(f"/user/me/?token={gate.token}")

    assert '"api": "/user/me/api/"' in page.text
    assert "Path=/user/me" in page.headers["Set-Cookie"]
    assert Client(gate).get(f"/api/start?token={gate.token}").status_code == 200


def test_the_page_may_talk_to_no_other_origin(client):
    assert client.get("/").headers["Content-Security-Policy"].startswith("default-src 'self';")
