import signal
import socket
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from skviz.app import listening
from tests.browser.serving import serving

fetch = build_opener(ProxyHandler({})).open


@pytest.fixture
def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        yield holder.getsockname()[1]


def test_a_busy_default_port_gives_way_to_the_next(busy_port, monkeypatch):
    monkeypatch.setattr(listening, "DEFAULT_PORT", busy_port)

    with listening.listen("127.0.0.1", None) as listener:
        assert busy_port < listener.getsockname()[1] < busy_port + listening.PORTS_TRIED


def test_a_busy_port_that_was_asked_for_is_refused(skviz, busy_port):
    assert f"port {busy_port} is in use" in skviz("serve", "--port", busy_port).refusal


def test_a_bad_dump_is_refused_before_anything_is_served(skviz, tmp_path):
    (tmp_path / "sk_graph_origin.json").write_text("{")

    assert "sk_graph_origin.json" in skviz("serve", tmp_path, "--port", 0).refusal


def test_a_bad_edit_is_refused_before_anything_is_served(skviz):
    assert "999" in skviz("serve", "--sample", "small", "--edit", "fusible:999").refusal


def test_it_serves_loopback_and_over_ssh_says_how_to_forward():
    with serving(env={"SSH_CONNECTION": "192.0.2.1 50000 192.0.2.7 2222"}) as server:
        address = urlsplit(server.url)
        advice = [server.process.stdout.readline() for _ in range(3)][-1]

        assert address.hostname == "127.0.0.1"
        assert fetch(server.url).status == 200
    assert advice.startswith(f"ssh -N -L {address.port}:127.0.0.1:{address.port} -p 2222 ")
    assert advice.endswith("@192.0.2.7\n")


def test_a_forwarded_port_of_another_number_works():
    with serving() as server:
        assert fetch(Request(server.url, headers={"Host": "localhost:9999"})).status == 200


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_however_it_is_ended_it_removes_the_uploads(tmp_path, ending):
    with serving(env={"TMPDIR": str(tmp_path)}) as server:
        upload = server.url.replace("?", "api/upload/batch/file?name=model.json&")
        fetch(Request(upload, data=b"confidential", method="PUT"))
        assert list(tmp_path.rglob("model.json"))

        server.process.send_signal(ending)

        assert server.process.wait(timeout=30) == 0
    assert list(tmp_path.iterdir()) == []
