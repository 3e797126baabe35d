import pytest
from werkzeug.test import Client

from skviz.app.access import Gate
from skviz.app.library import Library
from skviz.app.server import create_app
from skviz.app.uploads import Uploads


@pytest.fixture
def library():
    made = Library()
    yield made
    made.close()


@pytest.fixture
def gate_at(library):
    """The whole app in this process, under a base path."""
    uploads = Uploads(library)
    yield lambda base_path: Gate(create_app(library, uploads, base_path), base_path)
    uploads.close()


@pytest.fixture
def client(gate_at):
    """Has shown the token."""
    gate = gate_at("/")
    admitted = Client(gate)
    admitted.get(f"/?token={gate.token}")
    return admitted
