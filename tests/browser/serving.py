"""A real `skviz serve` process, and a Chromium to point at it."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
QUIET_CHROMIUM = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def launch_chromium(playwright):
    """The one in SKVIZ_CHROMIUM, or on the PATH, or else Playwright's own."""
    on_path = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    executable = os.environ.get("SKVIZ_CHROMIUM") or on_path
    return playwright.chromium.launch(executable_path=executable, args=QUIET_CHROMIUM)


class Server:
    def __init__(self, *arguments, env=None):
        port = [] if "--port" in arguments else ["--port", "0"]
        command = [sys.executable, "-m", "skviz", "serve", "--no-browser", *port]
        self.process = subprocess.Popen(
            [*command, *map(str, arguments)],
            stdout=subprocess.PIPE,
            text=True,
            env={**os.environ, **(env or {})},
        )
        self.url = self.process.stdout.readline().strip()
        assert self.url.startswith("http"), "the server printed no address"

    def stop(self):
        self.process.terminate()
        self.process.wait(timeout=20)
        self.process.stdout.close()


@contextmanager
def serving(*arguments, env=None):
    server = Server(*arguments, env=env)
    try:
        yield server
    finally:
        server.stop()
