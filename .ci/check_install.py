"""Check that an installed skviz, with no checkout in reach, finds its assets and its samples."""

import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from skviz.common.engine import ENGINE_NAMES
from skviz.common.resources import ASSETS, DATA
from skviz.samples import samples_of

SKVIZ = str(Path(sys.executable).with_name("skviz"))


def check_exports() -> None:
    """A page needs a sample, its view's templates, and the player."""
    with tempfile.TemporaryDirectory() as folder:
        for engine in ENGINE_NAMES:
            sample = samples_of(engine)[0].name
            page = Path(folder, f"{sample}.html")
            subprocess.run([SKVIZ, "export", "--sample", sample, "-o", page], check=True)


def check_server() -> None:
    command = [SKVIZ, "serve", "--sample", "small", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            address = server.stdout.readline().strip()
            browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
            assert b"#player/player.js" in browser.open(address).read()
            for route in ("api/plotly.js", "api/start"):
                assert browser.open(address.partition("?")[0] + route).read()
        finally:
            server.terminate()


if __name__ == "__main__":
    assert ASSETS.is_relative_to(sys.prefix), ASSETS
    assert DATA.is_relative_to(sys.prefix), DATA
    check_exports()
    check_server()
    print("The installed package finds its assets and samples.")
