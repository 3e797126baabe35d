"""Remake the manual's pictures: `python -m scripts.screenshots`."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, sync_playwright

from tests.browser.debugger import Debugger
from tests.browser.serving import launch_chromium, serving

PICTURES = Path(__file__).parent.parent / "docs" / "pictures"
SETTLE_MS = 1500


class Shot(NamedTuple):
    name: str
    arguments: str
    keys: Sequence[str] = ()
    clicks: Sequence[str] = ()
    locale: str = "en-US"


SHOTS = (
    Shot("time", "--sample timed"),
    Shot("time-zh", "--sample timed", locale="zh-CN"),
    Shot("hang", "--sample hang"),
    Shot("step", "--sample small --heap custom", ["Home", "c", "c", "c"], ["[data-tab=steps]"]),
    Shot("findings", "--sample decoder"),
    Shot("break", "--sample small", clicks=["[data-tab=scopes]", ".ag-row[row-index='3']"]),
    Shot("what-if", "--sample decoder", clicks=["#panel >> text=Try it"]),
    Shot("layers", "--sample decoder", clicks=["[data-tab=layers]"]),
    Shot("kernel", "--sample attention-small-tiles"),
    Shot("tiles", "--sample matmul --order sort-tile", ["Home", *["ArrowRight"] * 30]),
    Shot("topo", "--sample branchy"),
)


def take(browser: Browser, shot: Shot, state: str) -> None:
    with serving(*shot.arguments.split(), env={"SKVIZ_STATE_DIR": state}) as server:
        page = browser.new_page(viewport={"width": 1440, "height": 900}, locale=shot.locale)
        page.goto(server.url)
        Debugger(page).wait_until_loaded().press(*shot.keys)
        for selector in shot.clicks:
            page.wait_for_timeout(SETTLE_MS)
            page.locator(selector).first.click()
        page.mouse.move(0, 0)
        page.wait_for_timeout(2 * SETTLE_MS)
        page.screenshot(path=PICTURES / f"{shot.name}.png")
        page.close()


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as state_folder:
        chromium = launch_chromium(playwright)
        for each in SHOTS:
            take(chromium, each, state_folder)
