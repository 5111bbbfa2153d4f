"""Going through what a person has told their agents, in Chromium, with the real extractors."""

import pytest
from playwright.sync_api import expect

from tests.server.viewer.browsing import MONDAY, ZONE
from tests.support.grove import Clock, Grove

pytestmark = pytest.mark.xdist_group("viewer-told")

RULES = [
    "Always squash commits before a merge",
    "Always write dates in the ISO form",
    "Never delete a customer without asking",
]
HABIT = "Always test it, and update the changelog."
TASKS = ("Fix the login page", "Mend the export", "Speed up search")


def write_statements(home):
    """Each test has a project of its own."""
    with Grove(Clock(MONDAY), home=home, timezone=ZONE) as grove:
        for project in ("undo", "reword", "cut", "mouse", "old-name"):
            for rule in RULES:
                grove.say(rule, conversation=rule, project=project)
        grove.say("Hello", project="new-name")
        grove.say(HABIT, project="twins")
        for task in TASKS:
            grove.say(f"{task}, then update the changelog", conversation=task, project="twins")
        grove.run("update")
        grove.call("POST", "/v1/project-merges", **{"from": "old-name", "into": "new-name"})


@pytest.fixture(scope="module")
def history():
    return write_statements


def open_told(tab, project):
    page = tab.open(page="told", project=project)
    waiting = page.get_by_role("region", name="Noted").locator(".words")
    expect(waiting.first).to_be_visible()
    return page, waiting, page.get_by_role("region", name="Kept").get_by_role("listitem")


def noted(daemon, project):
    return daemon.http.get("/v1/noted", params={"project": project}).json()["total"]


def test_each_verdict_can_be_undone_and_given_again(tab, daemon):
    page, waiting, kept = open_told(tab, "undo")
    titles = waiting.all_inner_texts()

    for _ in range(2):
        page.keyboard.type("KsD")
        expect(kept).to_have_count(2)
        expect(page.get_by_text("0 statements to go through")).to_be_visible()
        page.keyboard.type("uuu")
        expect(waiting).to_have_text(titles)
        expect(kept).to_have_count(0)
        waiting.first.click()

    assert noted(daemon, "undo") == len(RULES)


def test_keys_around_a_rewording_judge_nothing_by_mistake(tab, daemon):
    page, waiting, kept = open_told(tab, "reword")
    last = waiting.last.inner_text()

    page.keyboard.press("r")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("dusk\n")
    expect(page.get_by_label("In better words")).to_have_count(0)
    page.keyboard.press("d")

    expect(waiting).to_have_text([last])
    expect(kept).to_have_text(["dusk"])
    assert noted(daemon, "reword") == 1


def test_a_verdict_that_failed_says_so_after_the_next_one_works(tab):
    page, waiting, _ = open_told(tab, "cut")
    first, _, last = waiting.all_inner_texts()
    failed = page.get_by_role("listitem").filter(has=page.get_by_role("alert"))
    tab.cut("statements")
    page.keyboard.press("k")
    expect(failed).to_contain_text(first)
    tab.mend()

    page.keyboard.press("d")

    expect(page.get_by_role("status")).to_contain_text("Dropped")
    expect(waiting).to_have_text([first, last])
    expect(failed).to_contain_text(first)


def test_a_list_that_could_not_be_read_is_not_called_empty(tab):
    tab.cut("noted")
    page = tab.open(page="told")

    expect(page.get_by_role("alert")).to_be_visible()
    expect(page.get_by_role("main")).not_to_contain_text("0 statements")
    tab.mend()


def test_a_recurring_request_shows_its_wordings_and_is_dropped_with_its_twin(tab, daemon):
    page, waiting, _ = open_told(tab, "twins")

    expect(page.get_by_text("2 statements to go through")).to_be_visible()
    expect(waiting).to_have_text([HABIT])
    expect(page.locator(".twin")).to_have_text("Also noted once more")
    expect(page.locator(".wording").filter(has_text=TASKS[1])).to_have_count(1)
    tab.press("Drop")

    expect(page.get_by_role("status")).to_contain_text("Dropped")
    brief = daemon.http.get("/v1/resume", params={"project": "twins"}).json()["text"]
    assert noted(daemon, "twins") == 0 and "said before" not in brief


def test_a_noted_record_is_called_so_everywhere_under_its_projects_present_name(tab):
    page = tab.open(page="list", project="new-name", type="convention")
    row = page.get_by_role("row").filter(has_text=RULES[0])
    expect(row.get_by_role("cell")).to_contain_text(["noted", "new-name"])

    row.get_by_role("link").click()

    expect(tab.panel.locator(".history")).to_contain_text("First noted")
    expect(tab.panel.locator(".kind")).to_contain_text("new-name")
    expect(tab.panel.locator("dl")).not_to_contain_text("agent concluded")
    expect(tab.panel.locator("dt")).to_have_text(["Status", "Standing", "Basis"])
    expect(page.get_by_label("Project", exact=True)).to_have_value("new-name")


def test_rules_of_several_projects_are_copied_under_their_names(tab):
    page, _, kept = open_told(tab, "mouse")
    project = page.get_by_label("Project", exact=True)
    page.get_by_role("button", name="Keep", exact=True).first.click()
    expect(kept).to_have_count(1)
    project.dispatch_event("pointerdown")
    project.focus()
    project.select_option("new-name")
    expect(kept).to_have_count(0)
    tab.settle()
    page.keyboard.press("k")
    expect(kept).to_have_count(1)

    project.select_option("")

    for name in ("mouse", "new-name"):
        expect(page.locator("pre")).to_contain_text(f"## {name}")
