"""Measuring the app in Chromium, with real key presses and clicks."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.measuring import Figures, Probe
from tests.browser.serving import serving

STOPWATCH = Path(__file__).with_name("stopwatch.js")
VIEWPORT = {"width": 1440, "height": 900}
OTHER_HEAP = "#controls .segments label:not(:has(:checked))"
STEPS, JUMPS = 21, 9
FRAME_SECONDS = 1 / 60
TIMEOUT_MS = 120_000
SETTLING_SECONDS = 1
"""Chromium goes on opening or closing a window, which would slow whatever is measured next."""


def stepping(browser: Browser, *arguments: object) -> Probe:
    """Open a dump in a new server and a tab without a cache, and at once move about in it."""

    def probe() -> Figures:
        with _opened(browser, arguments) as (page, load):
            return {"load": load, **_moves(page)}

    return probe


def what_if(browser: Browser, dump: Path) -> Probe:
    """Open a dump, and choose the other heap as soon as that is offered."""

    def probe() -> Figures:
        with _opened(browser, (dump,)) as (page, load):
            return {"load": load, "what-if": _timed_what_if(page)}

    return probe


def early_what_if(browser: Browser, dump: Path) -> Probe:
    """Open a dump, at once go to its first step, and choose the other heap there."""

    def probe() -> Figures:
        with _opened(browser, (dump,)) as (page, load):
            _timed(page, partial(page.keyboard.press, "Home"))
            waited = page.evaluate("stopwatch.sinceFirstPicture()")
            return {"load": load, "first step": load + waited, "what-if": _timed_what_if(page)}

    return probe


@contextmanager
def _opened(browser: Browser, arguments: tuple[object, ...]) -> Iterator[tuple[Page, float]]:
    with browser.new_context(viewport=VIEWPORT) as context:
        context.set_default_timeout(TIMEOUT_MS)
        context.add_init_script(path=STOPWATCH)
        page = context.new_page()
        time.sleep(SETTLING_SECONDS)
        start = time.time()
        with serving(*arguments) as server:
            page.goto(server.url)
            yield page, page.evaluate("stopwatch.firstPicture") - start
    time.sleep(SETTLING_SECONDS)


def _moves(page: Page) -> Figures:
    chance = random.Random(0)

    def click_on(selector: str, share: float) -> float:
        box = page.locator(selector).first.bounding_box()
        point = (box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        return _timed(page, partial(page.mouse.click, *point))

    def press(key: str) -> float:
        return _timed(page, partial(page.keyboard.press, key))

    # A large model opens zoomed out, and these keys redraw all of it.
    home_and_end = [(press("Home"), press("End")) for _ in range(JUMPS)]
    click_on(".slider .segment", 0.5)
    return {
        "ends": max(map(median, zip(*home_and_end, strict=True))),
        "step": median(press("ArrowRight") for _ in range(STEPS)),
        "slider": median(click_on(".slider", chance.random()) for _ in range(JUMPS)),
    }


def _timed_what_if(page: Page) -> float:
    seconds = _timed(page, page.locator(OTHER_HEAP).first.click)
    if not page.locator("#answer .whatif").count():
        raise SystemExit("the picture that was timed is not the what-if's")
    return seconds


def _timed(page: Page, act: Callable[[], None]) -> float:
    page.evaluate("stopwatch.start()")
    # A hand is not in time with the display.
    time.sleep(FRAME_SECONDS * (1 + random.random()))
    act()
    return page.evaluate("stopwatch.seconds")
