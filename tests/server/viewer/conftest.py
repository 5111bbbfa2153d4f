import pytest
from playwright.sync_api import sync_playwright

from tests.server.viewer.browsing import CHROMIUM, FLAGS, ZONE, Tab, write_week
from tests.support.processes import Processes


# Playwright keeps an event loop running, which must not outlast these tests.
@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("The viewer's tests need Chromium on PATH (apt-get install chromium).")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    """Its phases stay idle, so that the graph holds only what the tests write."""
    folder = tmp_path_factory.mktemp("viewer")
    write_week(folder / "home")
    (folder / "logs").mkdir()
    idle = {"every_seconds": 86_400}
    with Processes(folder) as processes:
        served = processes.serve(
            home=folder / "home", timezone=ZONE, cleanup=idle, consolidate=idle
        )
        served.folder = folder
        yield served


@pytest.fixture
def tab(browser, daemon):
    size = {"width": 1440, "height": 900}
    with browser.new_context(viewport=size, reduced_motion="reduce") as context:
        tab = Tab(context, daemon)
        yield tab
    assert tab.errors == []
    assert [url for url in tab.requests if not url.startswith(f"{tab.daemon.url}/")] == []
