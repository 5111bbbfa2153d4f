"""The pages that show a person's own work, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.server.viewer.work import MARKUP, OTHER_RULES, PATH, RULE, write_work

pytestmark = pytest.mark.xdist_group("viewer-work")

EXPORT = "Add a CSV export for invoices"


@pytest.fixture(scope="module", params=["mouse", "keyboard"])
def hand(request):
    return request.param


@pytest.fixture(scope="module")
def history():
    return write_work


def test_the_first_screen_shows_projects_days_the_next_brief_and_one_step(tab):
    tab.page.goto(tab.link())
    page = tab.page

    projects = page.get_by_role("region", name="Projects")
    expect(projects.locator("b")).to_have_text(["beacon", "atlas"])
    tab.use(projects.get_by_role("link", name="atlas"))
    recent = page.get_by_role("region", name="Recent work")
    expect(recent.locator("h4")).to_contain_text(["24 Sep", "22 Sep"])
    expect(page.get_by_role("region", name="The next brief")).to_contain_text(RULE)
    tab.use(page.get_by_role("region", name="Next step").get_by_role("link"))
    expect(page.get_by_role("heading", level=2)).to_have_text("What you have told your agents")


def test_conversations_are_listed_by_project_agent_branch_and_day(tab):
    page = tab.open(page="conversations")
    titles = page.locator(".day li > a")
    expect(titles).to_have_count(3)

    for name, choice in (("Agent", "claude-code"), ("Branch", "csv")):
        page.get_by_label(name, exact=True).select_option(choice)
        expect(titles).to_have_text([EXPORT])
        page.go_back()
        expect(titles).to_have_count(3)
    page.get_by_label("Day", exact=True).fill("2025-09-22")
    expect(titles).to_have_text([EXPORT])
    page.get_by_label("Project", exact=True).select_option("beacon")
    expect(page.get_by_text("No conversation passes these filters.")).to_be_visible()


def test_a_conversation_folds_its_tool_work_and_a_file_opens_its_history(tab):
    page = tab.open(page="conversations")
    tab.use(page.get_by_role("link", name=EXPORT))
    summary = page.get_by_role("complementary", name="Summary")
    transcript = page.get_by_role("region", name="Transcript")

    for shown in ("the tests pass", "abc1234", RULE):
        expect(summary).to_contain_text(shown)
    expect(transcript.locator("summary")).to_have_text("3 tool calls · changed csv.py · 1 failed")
    expect(transcript).not_to_contain_text("pytest")
    tab.use(transcript.locator("summary"))
    expect(transcript).to_contain_text("pytest, which failed")

    tab.use(summary.get_by_role("region", name="Files").get_by_role("link"))
    expect(page.get_by_role("heading", level=2)).to_have_text(PATH)
    tab.use(page.get_by_role("main").locator("li > a").first)
    expect(transcript.locator(".wanted")).to_contain_text(f"Edit {PATH}")


def test_a_quote_opens_at_its_place_in_a_long_transcript(tab):
    page = tab.open(focus="beacon/task:needle")
    link = tab.panel.get_by_role("link", name="Open the conversation")
    expect(link).to_be_visible()
    assert link.bounding_box()["height"] < 20  # on one line
    tab.use(link)

    expect(page.locator(".wanted mark")).to_have_text("ship the needle on Friday")
    expect(page.locator(".wanted mark")).to_be_in_viewport()
    first = page.get_by_role("region", name="Transcript").get_by_role("article").first
    earlier = page.get_by_role("button", name="Show earlier turns")
    while earlier.count():
        before = first.inner_text()
        tab.use(earlier)
        expect(first).not_to_have_text(before, use_inner_text=True)
    expect(first).to_contain_text("Step 0 of")


@pytest.mark.parametrize("width", [1440, 390])
@pytest.mark.parametrize(
    "words", ["why was the grading view retired", '"grading view"', "doesn't use lodz"]
)
def test_search_takes_a_plain_question_and_gives_the_reason_for_each_hit(tab, words, width):
    tab.page.set_viewport_size({"width": width, "height": 800})
    page = tab.open(page="overview")
    page.keyboard.press("/")
    page.keyboard.type(words)
    page.keyboard.press("Enter")

    hit = page.locator(".hits li").filter(has_text="office doesn’t use it").last
    expect(hit).to_contain_text("Holds “")
    tab.use(hit.get_by_role("link"))
    expect(page.locator(".wanted")).to_contain_text("Łódź office")


def test_search_says_when_memory_holds_nothing_and_offers_no_model(tab):
    page = tab.open(page="search", q="zebra crossings")

    expect(page.get_by_text("Memory holds nothing on that.")).to_be_visible()
    expect(page.get_by_role("main").get_by_role("button")).to_have_count(0)


@pytest.mark.parametrize("view", ["overview", "conversations", "search"])
def test_markup_in_a_log_stays_text(tab, view):
    page = tab.open(page=view, q="grading")
    tab.use(page.get_by_role("link", name=MARKUP).first)

    expect(page.get_by_role("region", name="Transcript")).to_contain_text(MARKUP)
    expect(page.get_by_role("main").locator("img")).to_have_count(0)


def test_one_key_keeps_rewords_shares_or_drops_a_statement(tab, daemon):
    tab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page = tab.open(page="told")
    waiting = page.get_by_role("region", name="Noted").locator(".words")
    kept = page.get_by_role("region", name="Kept").get_by_role("listitem")
    expect(waiting).to_have_count(1 + len(OTHER_RULES))
    first, _, shared, dropped, last = waiting.all_inner_texts()
    assert first == RULE
    expect(page.locator("[aria-current=true] .sources")).to_contain_text("Said in 2 conversations")

    page.keyboard.press("k")
    expect(kept).to_have_count(1)
    page.keyboard.press("r")
    page.get_by_label("In better words").fill("Keep it short")
    page.keyboard.press("Enter")
    expect(kept).to_have_count(2)
    page.keyboard.press("s")
    expect(kept.filter(has_text=shared)).to_contain_text("all projects")
    page.keyboard.press("d")
    tab.press("Undo")
    expect(waiting).to_have_text([dropped, last])
    tab.use(page.get_by_role("button", name="Drop", exact=True).first)
    expect(page.get_by_role("status")).to_contain_text("Dropped")

    tab.press("Copy for AGENTS.md or CLAUDE.md")
    expect(page.get_by_role("status")).to_contain_text("Copied 3 lines")
    lines = page.evaluate("navigator.clipboard.readText()").splitlines()
    assert sorted(lines) == sorted([f"- {RULE}", "- Keep it short", f"- {shared}"])
    noted = daemon.http.get("/v1/noted").json()["statements"]
    assert [statement["record"]["title"] for statement in noted] == [last]
