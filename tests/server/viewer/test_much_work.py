"""Months of work in several projects, which Grove read all at once, in Chromium."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.server.viewer.browsing import MONDAY, ZONE
from tests.support.grove import Clock, Grove

pytestmark = pytest.mark.xdist_group("viewer-much")

CHATS = 110  # more than a page
LONG = 210  # turns, which is more than a stretch


def write_months(home):
    clock = Clock(datetime.now(UTC) - timedelta(hours=1))
    with Grove(clock, home=home, timezone=ZONE) as grove:
        for number in range(CHATS):
            at = MONDAY + timedelta(hours=number)
            grove.say(f"Chat {number}", conversation=f"c{number}", project=f"p{number % 6}", at=at)
        for project in ("p0", "p1"):
            for number in range(3):
                talk = {"conversation": f"work-{number}", "project": project, "at": MONDAY}
                grove.say(f"Mend part {number} of the exporter", **talk)
                grove.say("Edit", role="tool", detail={"files": [f"src/{number}.py"]}, **talk)
                grove.say("It is mended.", role="agent", **talk)
        steps = (f"Step {number}" for number in range(LONG))
        grove.say(*steps, role="agent", conversation="long", project="p0", at=MONDAY)
        relayed = {"role": "tool", "detail": {"kind": "relayed"}, "at": MONDAY}
        grove.say("Reply with PASS", conversation="relayed", project="p0", **relayed)
        clock.advance(minutes=55)
        grove.run("update")


@pytest.fixture(scope="module")
def history():
    return write_months


def test_many_projects_leave_the_recent_work_in_sight(tab):
    page = tab.open(page="overview")
    tiles = page.get_by_role("region", name="Projects").get_by_role("link")

    expect(tiles).to_have_count(5)
    tab.press("Show all 6 projects")
    expect(tiles).to_have_count(6)


def test_back_from_a_conversation_returns_to_its_page_of_the_list(tab):
    page = tab.open(page="conversations")
    chat = page.get_by_role("link", name="Chat 9", exact=True)
    page.get_by_role("button", name="Older").press("Enter")
    expect(chat).to_be_in_viewport()

    chat.click()
    expect(page.get_by_role("heading", level=2)).to_have_text("Chat 9")
    page.go_back()

    expect(chat).to_be_visible()


def test_a_list_of_conversations_outlasts_a_failed_request(tab):
    page = tab.open(page="conversations")
    tab.cut("conversations")

    tab.press("Older")

    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(page.locator(".day li")).to_have_count(100)
    tab.mend()


def test_the_keys_scroll_a_page_that_a_link_opened(tab):
    page = tab.open(page="overview")
    page.get_by_role("navigation").get_by_role("link", name="Conversations").press("Enter")
    expect(page.locator(".day li")).to_have_count(100)

    page.keyboard.press("End")

    expect(page.get_by_role("button", name="Older")).to_be_in_viewport()


def test_a_conversation_of_nothing_but_relayed_text_shows_it(tab):
    page = tab.open(page="conversations", conversation="relayed")

    expect(page.get_by_role("region", name="Transcript")).to_contain_text("Reply with PASS")


def test_a_long_conversation_that_goes_on_is_followed(tab, daemon):
    tab.page.clock.install()
    page = tab.open(page="conversations", conversation="long")
    last = page.get_by_role("region", name="Transcript").get_by_role("article").last
    tab.press("Show later turns")
    expect(last).to_contain_text(f"Step {LONG - 1}")

    turn = {"id": "f" * 32, "conversation": "long", "project": "p0", "role": "agent"}
    turn |= {"text": "One more", "at": MONDAY.isoformat(), "source": {"path": "long", "line": 1}}
    daemon.http.post("/v1/turns", json={"turns": [turn]}).raise_for_status()

    page.clock.run_for(6_000)
    expect(last).to_contain_text("One more")


def test_folders_name_their_project_when_there_are_several(tab):
    page = tab.open()
    folders = page.locator(".labels .area bdi").filter(has_text="src/")

    expect(folders).to_have_text(["p0: src/", "p1: src/"])
    page.get_by_label("Project", exact=True).select_option("p1")
    expect(folders).to_have_text(["src/"])


def test_the_slider_reaches_work_that_was_read_long_after(tab):
    page = tab.open()

    page.get_by_label("True at, by days").press("Home")

    expect(page.get_by_label("True at", exact=True)).to_have_value("2025-09-21")
