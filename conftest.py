"""Settings for the tests and the doctests alike."""

import signal

import pytest
from hypothesis import settings

settings.register_profile("skviz", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("skviz")


@pytest.fixture(autouse=True, scope="session")
def _signals_reach_children():
    """Under nohup or `&`, processes inherit that signals are ignored, and tests send some."""
    for name in ("SIGINT", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.fixture(autouse=True, scope="session")
def _private_state_folder(tmp_path_factory):
    """Keep notes that tests write out of the user's own state folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LANGUAGE", "en")  # the tests read English, whatever the user does
        patch.setenv("SKVIZ_STATE_DIR", str(tmp_path_factory.mktemp("state")))
        yield
