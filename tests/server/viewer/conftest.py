from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from tests.server.viewer.browsing import CHROMIUM, FLAGS, IDLE, ZONE, Tab, write_week
from tests.support.processes import Processes


# Playwright keeps an event loop running, which must not outlast these tests.
@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("The viewer's tests need Chromium on PATH (apt-get install chromium).")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture(scope="module")
def history():
    """Writes the home that a module's daemon serves."""
    return write_week


@pytest.fixture(scope="module")
def hand():
    """What works the buttons and links. A module overrides it to run once with each."""
    return "mouse"


@pytest.fixture(scope="module")
def daemon(tmp_path_factory, history, hand):
    """A new one for each hand. Its phases stay idle, so that it holds only what tests write."""
    folder = tmp_path_factory.mktemp("viewer")
    history(folder / "home")
    (folder / "logs").mkdir()
    with Processes(folder) as processes:
        served = processes.serve(
            home=folder / "home", timezone=ZONE, cleanup=IDLE, consolidate=IDLE
        )
        served.folder = folder
        yield served


@pytest.fixture
def open_tab(browser, hand):
    """Opens a tab on a daemon. It must end with no error, and with no request to elsewhere."""
    tabs, size = [], {"width": 1440, "height": 900}
    with ExitStack() as stack:

        def opening(daemon):
            context = browser.new_context(viewport=size, reduced_motion="reduce")
            tabs.append(Tab(stack.enter_context(context), daemon, hand))
            return tabs[-1]

        yield opening
    for tab in tabs:
        assert tab.errors == []
        assert [url for url in tab.requests if not url.startswith(f"{tab.daemon.url}/")] == []


@pytest.fixture
def tab(open_tab, daemon):
    return open_tab(daemon)
