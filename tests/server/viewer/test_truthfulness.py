"""A page says what happened: when a request fails, when nothing changes, when others act."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.server.viewer.browsing import BLOCKER
from tests.support.grove import link, log_line, put, retract

pytestmark = pytest.mark.xdist_group("viewer-truth")


@pytest.fixture(scope="module", params=["mouse", "keyboard"])
def hand(request):
    return request.param


def direct(daemon, *changes, project="atlas"):
    daemon.client.direct({"project": project, "changes": list(changes)})


def state(daemon, *changes):
    body = {"project": "atlas", "changes": list(changes)}
    daemon.http.post("/v1/statements", json=body).raise_for_status()


def decided(title):
    return put(f"decision:{title}", title=title, status="accepted")


def days_ago(days):
    return (datetime.now(UTC) - timedelta(days=days)).isoformat()


def test_a_drag_or_a_typed_date_is_one_step_back(tab):
    page = tab.open(valid_at="2025-09-25")
    date = page.get_by_label("True at", exact=True)
    slider = page.get_by_label("True at, by days").bounding_box()
    middle = slider["y"] + slider["height"] / 2

    page.mouse.move(slider["x"] + slider["width"] * 0.3, middle)
    page.mouse.down()
    page.mouse.move(slider["x"] + slider["width"] * 0.6, middle, steps=5)
    page.mouse.up()
    expect(date).not_to_have_value("2025-09-25")
    page.go_back()
    expect(date).to_have_value("2025-09-25")

    date.press_sequentially("10112025")
    expect(date).to_have_value("2025-10-11")
    page.go_back()
    expect(date).to_have_value("2025-09-25")


def test_a_failed_request_leaves_the_page_and_can_be_tried_again(tab):
    page = tab.open(page="list")
    rows = page.locator("tbody tr")
    expect(rows.first).to_be_visible()
    tab.cut("map/records")

    tab.use(page.get_by_role("button", name="Blocker"))
    expect(page.get_by_role("alert")).to_be_visible()
    expect(rows.first).to_be_visible()
    tab.mend()
    tab.press("Try again")

    expect(rows.filter(has_text="Ship billing")).to_have_count(0)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_network_cut_during_save_keeps_what_was_typed(tab, daemon):
    direct(daemon, put("task:typed", title="Before"))
    tab.open(focus="atlas/task:typed")
    tab.press("Correct…")
    tab.panel.get_by_label("Title").fill("After")
    tab.cut("**/")

    tab.press("Save")
    expect(tab.panel.locator("form").get_by_role("alert")).to_be_visible()
    tab.settle()
    expect(tab.panel.get_by_label("Title")).to_have_value("After")
    tab.mend()
    tab.panel.get_by_label("Title").press("Enter")

    expect(tab.panel.get_by_role("heading", level=2)).to_have_text("After")


def test_rejecting_what_another_has_just_accepted_does_not_look_like_success(tab, daemon):
    direct(daemon, put("decision:raced", title="Raced", status="accepted"))
    page = tab.open(page="inbox")
    page.route("**/v1/receipts*", lambda request: None)  # so that the page does not hear of it
    tab.use(page.get_by_role("article").filter(has_text="Raced").get_by_text("Reject…"))
    [item] = [i for i in daemon.http.get("/v1/inbox").json()["items"] if "raced" in i["record"]]
    daemon.http.post(f"/v1/inbox/{item['id']}", json={"decision": "accept"}).raise_for_status()

    tab.press("Reject")

    expect(
        page.get_by_text("Nothing was done").or_(page.get_by_text("Nothing changed"))
    ).to_be_visible()
    assert daemon.client.get("atlas/decision:raced").status == "accepted"
    tab.errors[:] = [error for error in tab.errors if "404" not in error]


def test_a_card_says_when_a_later_word_will_still_hold(tab, daemon):
    first = {"title": "Dated", "body": "First", "status": "accepted"}
    state(daemon, put("decision:dated", **first, valid_from=days_ago(9)))
    state(daemon, put("decision:dated", body="Latest", valid_from=days_ago(1)))
    direct(daemon, put("decision:dated", body="Between", valid_from=days_ago(5)))
    card = tab.open(page="inbox").get_by_role("article").filter(has_text="Dated")

    expect(card).to_contain_text("The claim is true from")
    expect(card).to_contain_text("Still Latest. It was Between until")
    tab.use(card.get_by_role("button", name="Accept"))
    expect(card).to_have_count(0)
    assert daemon.client.get("atlas/decision:dated").body == "Latest"


def test_a_card_that_could_not_be_read_promises_nothing(tab, daemon):
    state(daemon, put("decision:unread", title="Unread", body="Old", status="accepted"))
    direct(daemon, put("decision:unread", body="New"))
    tab.cut("history/*")
    card = tab.open(page="inbox").get_by_role("article").filter(has_text="Unread")

    expect(card.get_by_role("alert")).to_be_visible()
    expect(card).not_to_contain_text("If you accept")
    tab.mend()
    tab.use(card.get_by_role("button", name="Try again"))
    expect(card.get_by_role("row").last).to_contain_text("OldNew")
    tab.use(card.get_by_role("button", name="Accept"))
    expect(card).to_have_count(0)


def test_typing_outlasts_the_end_of_a_visit(tab, daemon):
    made = daemon.http.post("/v1/tokens", json={"name": "brief", "access": "write"}).json()
    direct(daemon, put("task:outlast", title="Before"))
    page = tab.open(made["token"], focus="atlas/task:outlast")
    tab.press("Correct…")
    tab.panel.get_by_label("Title").fill("After")
    daemon.http.delete("/v1/tokens/brief")

    page.keyboard.press("Enter")
    expect(page.locator("pre")).to_have_text("grove view")
    expect(page.locator(".app")).to_be_hidden()
    other = page.context.new_page()
    other.goto(tab.link(page="inbox"))
    expect(other.locator(".app")).to_be_visible()
    page.evaluate("dispatchEvent(new Event('focus'))")

    tab.press("Save")
    expect(tab.panel.get_by_role("heading", level=2)).to_have_text("After")
    tab.errors[:] = [error for error in tab.errors if "401" not in error]


def test_history_tells_an_accepted_claim_from_a_rejected_one(tab, daemon):
    state(daemon, decided("Judged"))
    for body, decision in (("Good", "accept"), ("Bad", "reject")):
        direct(daemon, put("decision:judged", body=body))
        items = daemon.http.get("/v1/inbox").json()["items"]
        [item] = [each for each in items if "judged" in each["record"]]
        daemon.http.post(f"/v1/inbox/{item['id']}", json={"decision": decision}).raise_for_status()

    tab.open(focus="atlas/decision:judged")

    expect(tab.panel.locator(".history .tag")).to_have_text(["accepted", "rejected"])


def test_a_change_that_changes_nothing_does_not_look_like_success(tab, daemon):
    direct(daemon, put("task:twice", title="Twice"))
    state(daemon, retract("task:twice"))
    page = tab.open(focus="atlas/task:twice")
    receipt = {"items": [{"op": "reinstate", "outcome": "unchanged"}]}
    page.route("**/v1/statements", lambda request: request.fulfill(json=receipt))

    tab.use(page.get_by_role("button", name="Reinstate"))

    expect(tab.panel.get_by_role("alert")).to_have_text("Nothing changed.")


def test_the_days_counters_are_read_again_at_midnight(tab):
    tab.page.clock.install()
    page = tab.open()
    with page.expect_request("**/v1/receipts*"):  # so the first look at the day is over
        page.clock.run_for(6_000)

    with page.expect_request("**/v1/map"):
        page.clock.fast_forward("24:00:00")


def test_a_merge_names_its_survivor_and_can_be_undone(tab, daemon):
    state(daemon, decided("PG"), decided("Postgres"))
    direct(daemon, link("decision:pg", "same_as", "decision:postgres"))
    card = tab.open(page="inbox").get_by_role("article").filter(has_text="survives")

    expect(card).to_contain_text("Postgres survives")
    tab.use(card.get_by_role("button", name="Accept"))
    expect(card).to_have_count(0)
    tab.open(focus="atlas/decision:pg")
    tab.press("Undo the merge")

    expect(tab.page.get_by_role("status")).to_contain_text("two records again")
    assert "merged" not in daemon.client.get("atlas/decision:pg").flags


def test_a_side_of_a_contradiction_can_be_chosen(tab, daemon):
    state(daemon, put("decision:retry", title="Retry failed payments", status="accepted"))
    direct(daemon, put("decision:once", title="Never retry failed payments"))
    daemon.http.post("/v1/phases/consolidate", json={}).raise_for_status()
    tab.open(focus="atlas/decision:retry")
    expect(tab.panel).to_contain_text("Check it before relying on it")
    page = tab.open(page="inbox")

    tab.press("Keep “Retry failed payments”")

    expect(page.get_by_role("article").filter(has_text="failed payments")).to_have_count(0)
    kept, other = (daemon.client.get(f"atlas/decision:{key}") for key in ("retry", "once"))
    assert (kept.standing, kept.flags, other.standing) == ("current", [], "superseded")
    tab.errors[:] = [error for error in tab.errors if "404" not in error]


def test_a_record_whose_source_went_is_not_called_reliable(tab, daemon):
    direct(daemon, put("event:cause", title="Cause"), put("pattern:effect", title="Effect"))
    direct(daemon, link("pattern:effect", "derived_from", "event:cause"))
    tab.open(focus="atlas/pattern:effect")
    expect(tab.panel).to_contain_text("May be relied on")

    state(daemon, retract("event:cause", reason="It never happened."))
    tab.open(focus="atlas/pattern:effect")

    expect(tab.panel).to_contain_text("Check it before relying on it")


def test_a_blocker_that_has_ended_is_not_listed_as_open(tab, daemon):
    dates = {"valid_from": days_ago(9), "valid_to": days_ago(2)}
    direct(daemon, put("blocker:freeze", title="Freeze", status="open", **dates))

    row = tab.open(page="list", type="blocker").get_by_role("row").filter(has_text="Freeze")

    expect(row).to_contain_text("ended")
    expect(row).not_to_contain_text("open")


def test_finishing_the_last_row_of_a_list_leads_back_a_page(tab, daemon):
    direct(daemon, *(put(f"task:t{n}", title=f"Chore {n:03}") for n in range(100)), project="many")
    direct(daemon, put("task:last", title="Zip it up"), project="many")
    page = tab.open(page="list", project="many", type="task", active="true", sort="title")
    tab.press("Next")
    expect(page.locator("footer")).to_contain_text("101–101 of 101")

    direct(daemon, put("task:last", status="done"), project="many")

    expect(page.locator("footer")).to_contain_text("1–100 of 100")
    expect(page.locator("tbody tr")).to_have_count(100)


def test_the_table_is_one_tab_and_one_key_away(tab):
    page = tab.open(page="list")
    expect(page.locator("tbody a").first).to_be_visible()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")

    expect(page.locator("tbody a").first).to_be_focused()


def test_a_used_link_is_refused_in_a_signed_in_tab_and_a_new_tab_is_signed_in(tab):
    used = tab.link(page="list")
    tab.page.goto(used)
    tab.settle()

    tab.page.goto(used)
    expect(tab.page.get_by_text("This tab is signed in as before")).to_be_visible()
    tab.errors.pop()
    with tab.page.context.expect_page() as opened:
        tab.page.get_by_role("link", name="Activity").click(modifiers=["ControlOrMeta"])

    expect(opened.value.get_by_role("heading", level=2)).to_have_text("Activity")


def test_a_blank_title_is_refused_in_plain_words(tab):
    tab.open(focus=BLOCKER)
    tab.press("Correct…")
    tab.panel.get_by_label("Title").fill("   ")
    tab.press("Save")

    expect(tab.panel.get_by_role("alert")).to_contain_text("must not be blank")
    tab.errors[:] = [error for error in tab.errors if "400" not in error and "422" not in error]


def test_a_teammate_is_not_told_ok_while_a_log_fails(tab, daemon):
    log = daemon.folder / "logs" / "private-name.jsonl"
    log.write_text(log_line("One.") + "{broken\n" + log_line("Three."))
    daemon.http.post("/v1/ingest", json={"path": str(log)}).raise_for_status()
    made = daemon.http.post("/v1/tokens", json={"name": "mate", "projects": ["atlas"]})

    page = tab.open(made.json()["token"], page="activity")

    expect(page.locator(".figure").first).to_have_text("Degraded")
    expect(page.get_by_role("main")).to_contain_text("A log that may be your project's")
    expect(page.get_by_role("main")).not_to_contain_text("private-name")
