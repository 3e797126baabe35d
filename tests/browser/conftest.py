"""Every browser test also checks that the page logs no error and calls no other origin."""

import os
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.debugger import Debugger
from tests.browser.serving import launch_chromium, serving

LOCAL_SCHEMES = ("data", "blob", "file")
expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        try:
            browser = launch_chromium(playwright)
        except Error as fault:
            if os.environ.get("CI"):
                raise
            cause = fault.message.splitlines()[0]
            pytest.skip(f"no Chromium ({cause}); install one, or name it in SKVIZ_CHROMIUM")
        yield browser
        browser.close()


@pytest.fixture
def serve(tmp_path):
    """`serve(*arguments)` starts `skviz serve`, with a state folder of this test's own."""
    with ExitStack() as servers:
        state = {"SKVIZ_STATE_DIR": str(tmp_path / "state")}
        yield lambda *arguments: servers.enter_context(serving(*arguments, env=state))


@pytest.fixture
def expected_faults():
    """A test that provokes a console error adds a part of its text here."""
    return []


@pytest.fixture
def faults(expected_faults):
    found = []
    yield found
    assert [fault for fault in found if not any(part in fault for part in expected_faults)] == []


@pytest.fixture
def visit(chromium, serve, faults):
    """`visit(url)` opens a tab; the tabs of one test share their cookies."""
    context = chromium.new_context(viewport={"width": 1440, "height": 900})

    def open_tab(url):
        def check_origin(request):
            target = urlsplit(request.url)
            if target.scheme not in LOCAL_SCHEMES and target.netloc != urlsplit(url).netloc:
                faults.append(f"request to {request.url}")

        page = context.new_page()
        page.on("request", check_origin)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.goto(url)
        return Debugger(page)

    yield open_tab
    context.close()


@pytest.fixture
def debug(serve, visit):
    """`debug("--sample", "small")` serves that, and gives the loaded page."""
    return lambda *arguments: visit(serve(*arguments).url).wait_until_loaded()
