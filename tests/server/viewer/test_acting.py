"""Review, corrections and remedies, in Chromium. Each test writes records of its own."""

import pytest
from playwright.sync_api import expect

from tests.support.grove import link, log_line, put

pytestmark = pytest.mark.xdist_group("viewer-acting")

MARKUP = "<img src=x onerror=alert(1)><b>bold"


def direct(daemon, *changes):
    daemon.client.direct({"project": "atlas", "changes": list(changes)})


def get(daemon, id):
    return daemon.client.get(id, project="atlas")


def ingest(daemon, path):
    daemon.http.post("/v1/ingest", json={"path": str(path)}).raise_for_status()


def test_proposals_are_accepted_edited_and_rejected_as_a_persons_word(tab, daemon):
    names = ("Plain", "Edited", "Refused")
    direct(daemon, *(put(f"decision:{name}", title=name, status="accepted") for name in names))
    page = tab.open(page="inbox")
    plain, edited, refused = (page.get_by_role("article").filter(has_text=name) for name in names)

    plain.get_by_role("button", name="Accept").click()
    expect(plain).to_have_count(0)
    edited.get_by_role("button", name="Edit…").click()
    edited.get_by_label("Body").fill("Only on weekdays.")
    tab.press("Accept with edits")
    expect(edited).to_have_count(0)
    refused.get_by_role("button", name="Reject…").click()
    refused.get_by_label("Reason").fill("Too dear.")
    tab.press("Reject")
    expect(refused).to_have_count(0)

    first, second, third = (get(daemon, f"decision:{name}") for name in names)
    assert (first.status, first.basis, first.standing) == ("accepted", "stated", "current")
    assert (second.status, second.body) == ("accepted", "Only on weekdays.")
    assert (third.active, third.reason) == (False, "Too dear.")


def test_a_record_is_corrected_verified_retracted_and_reinstated(tab, daemon):
    direct(daemon, put("system:cache", title="Cahce"))
    direct(daemon, put("system:cache", status="down"))
    page = tab.open(focus="atlas/system:cache")

    tab.press("Correct…")
    tab.panel.get_by_label("Title").fill("Cache")
    tab.panel.get_by_label("Status").select_option("degraded")
    tab.press("Save")
    expect(tab.panel.get_by_role("heading", level=2)).to_have_text("Cache")
    tab.press("Verify")
    expect(tab.panel.locator(".history")).to_contain_text("Checked")
    tab.press("Retract…")
    tab.panel.get_by_label("Reason").fill("There is no cache.")
    tab.press("Retract")
    tab.press("Reinstate")
    expect(page.get_by_role("button", name="Verify")).to_be_visible()

    revisions = daemon.client.history("atlas/system:cache").revisions[2:]
    assert [(r.op, r.fields, r.corrects, r.basis) for r in revisions] == [
        ("put", {"title": "Cache"}, 1, "stated"),
        ("put", {"status": "degraded"}, 2, "stated"),
        ("verify", {}, None, "stated"),
        ("retract", {}, None, "stated"),
        ("reinstate", {}, None, "stated"),
    ]


def test_a_change_made_while_a_form_is_open_is_not_overwritten_and_the_typing_is_kept(tab, daemon):
    direct(daemon, put("task:race", title="First"))
    tab.open(focus="atlas/task:race")
    tab.press("Correct…")
    tab.panel.get_by_label("It has changed since").check()
    tab.panel.get_by_label("Title").fill("Mine")
    direct(daemon, put("task:race", title="Theirs"))

    tab.press("Save")

    expect(tab.panel.get_by_role("alert")).to_contain_text("changed since you opened")
    expect(tab.panel.get_by_role("heading", level=2)).to_have_text("Theirs")
    expect(tab.panel.get_by_label("Title")).to_have_value("Mine")
    assert "409" in tab.errors.pop()
    tab.press("Save")
    expect(tab.panel.get_by_role("heading", level=2)).to_have_text("Mine")


def test_a_retry_says_that_it_failed_until_the_file_is_mended(tab, daemon):
    log = daemon.folder / "logs" / "broken.jsonl"
    log.write_text(log_line("One.") + "{broken\n" + log_line("Three."))
    ingest(daemon, log)
    page = tab.open(page="activity")
    card = page.get_by_role("article").filter(has_text="broken.jsonl")

    card.get_by_role("button", name="Retry").click()
    expect(card.get_by_role("alert")).to_contain_text("still fails")
    log.write_text(log_line("One.") + log_line("Two, mended.") + log_line("Three."))
    card.get_by_role("button", name="Retry").click()

    expect(card).to_have_count(0)
    assert "Two, mended." in daemon.http.get("/v1/turns").text


def test_markup_in_a_title_a_quote_or_a_file_name_stays_text(tab, daemon):
    log = daemon.folder / "logs" / f"{MARKUP}.jsonl"
    log.write_text(log_line(f"I said {MARKUP} then", conversation="markup") + "{broken\n")
    ingest(daemon, log)
    cited = {"basis": "stated", "evidence": [{"quote": f"I said {MARKUP}"}]}
    direct(
        daemon,
        put("task:a/<b>?#%", title=MARKUP, body=MARKUP, **cited),
        put("document:markup", title=MARKUP, status="signed"),
        link("task:a/<b>?#%", "about", "system:gateway"),
    )
    page = tab.open(focus="atlas/task:a/<b>?#%")
    injected = page.locator("main img, main b:text-is('bold')")

    expect(tab.panel.get_by_role("heading", level=2)).to_have_text(MARKUP)
    expect(tab.panel.locator("mark")).to_have_text(f"I said {MARKUP}")
    expect(tab.panel.locator("figcaption")).to_contain_text(f"{MARKUP}.jsonl:1")
    expect(page.locator(".labels .centre")).to_contain_text("<img src=x")
    expect(injected).to_have_count(0)
    for name in ("List", "Inbox", "Activity"):
        page.get_by_role("navigation").get_by_role("link", name=name).click()
        expect(page.locator(".list, .sheet")).to_contain_text(MARKUP)
        expect(injected).to_have_count(0)


def test_a_read_token_sees_its_projects_and_no_button_that_writes_until_revoked(tab, daemon):
    direct(daemon, put("convention:tabs", title="Use tabs", status="active"))
    wanted = {"name": "reader", "access": "read", "projects": ["atlas"]}
    token = daemon.http.post("/v1/tokens", json=wanted).json()["token"]
    page = tab.open(token, focus="atlas/task:ship", page="list")
    writers = page.locator(".buttons")

    expect(tab.panel).to_contain_text("Ship billing")
    expect(page.locator("tbody")).to_contain_text("Gateway")
    expect(page.locator("body")).not_to_contain_text("Dashboard")
    expect(writers).to_have_count(0)
    for name, shown in (("Inbox", "Use tabs"), ("Activity", "signed in as reader")):
        page.get_by_role("navigation").get_by_role("link", name=name).click()
        expect(page.get_by_role("main")).to_contain_text(shown)
        expect(writers).to_have_count(0)

    assert tab.errors == []
    daemon.http.delete("/v1/tokens/reader")
    page.reload()
    expect(page.locator("pre")).to_have_text("grove view")
    tab.errors[:] = [error for error in tab.errors if "401" not in error]


def test_an_empty_store_says_what_to_do_first_and_fills_by_itself(processes, tab):
    tab.daemon = processes.serve()
    tab.page.clock.install()
    page = tab.open()
    expect(page.get_by_role("main")).to_contain_text("grove setup")

    direct(tab.daemon, put("task:first", title="The first task"))

    page.clock.run_for(6_000)
    tab.expect_titles("The first task")


def test_regions_keep_their_arrangement_when_one_is_added_and_obey_their_pins(processes, tab):
    tab.daemon = processes.serve(viewer={"anchors": '{"p0": [2, 0], "p1": [-2, 0]}'})

    def arrangement(projects):
        for number in projects:
            tasks = [put(f"task:t{n}", title=f"Task {n}") for n in range(4)]
            tab.daemon.client.direct({"project": f"p{number}", "changes": tasks})
        page = tab.open()
        expect(page.locator(".labels .area")).to_have_count(projects[-1] + 1)
        boxes = {n: page.locator(f"[data-id='project:p{n}']").bounding_box() for n in range(4)}
        return sorted(boxes, key=lambda n: boxes[n]["x"])

    before = arrangement([0, 1, 2, 3])

    assert (before[0], before[-1]) == (1, 0)
    assert arrangement([4]) == before


def test_a_long_inbox_is_fetched_a_page_at_a_time(tab, daemon):
    direct(
        daemon, *(put(f"decision:lot-{n}", title=f"Lot {n}", status="accepted") for n in range(25))
    )
    waiting = [item["id"] for item in daemon.http.get("/v1/inbox").json()["items"]]
    page = tab.open(page="inbox")

    expect(page.get_by_role("article")).to_have_count(20)
    tab.press(f"Show more of the other {len(waiting) - 20}")
    expect(page.get_by_role("article")).to_have_count(len(waiting))
    daemon.http.post("/v1/inbox", json={"ids": waiting, "decision": "reject"}).raise_for_status()
