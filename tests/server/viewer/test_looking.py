"""The map, the list and a record's page, in Chromium. Nothing here writes."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.server.viewer.browsing import BLOCKER, THURSDAY

pytestmark = pytest.mark.xdist_group("viewer-looking")


def test_selecting_a_record_shows_its_neighbours_and_verbs_and_back_undoes_it(tab):
    page = tab.open()
    expect(page.locator(".totals span")).to_have_text(["12 records", "8 links", "10 active"])

    tab.titles.filter(has_text="Ship billing").click()

    expect(tab.panel.get_by_role("heading", level=2)).to_have_text("Ship billing")
    tab.expect_titles("Ship billing", "Vendor is down", "Gateway")
    assert sorted(tab.verbs.all_inner_texts()) == ["blocks", "uses"]
    page.reload()
    tab.expect_titles("Ship billing", "Vendor is down", "Gateway")
    page.go_back()
    expect(tab.panel).to_have_count(0)


def test_hovering_over_a_shape_shows_its_verbs_and_clicking_selects_it(tab):
    page = tab.open(active="true")
    label = tab.titles.filter(has_text="Ann Lee").bounding_box()
    above_its_label = label["x"] + label["width"] / 2, label["y"] - 12

    page.mouse.move(*above_its_label)

    expect(page.locator(".peek")).to_contain_text("Ann Lee")
    expect(tab.verbs).to_have_count(2)
    assert sorted(tab.verbs.all_inner_texts()) == ["member of", "owns"]
    page.mouse.click(*above_its_label)
    expect(tab.panel).to_contain_text("Ann Lee")


def test_zooming_in_shows_verbs(tab):
    page = tab.open()
    page.get_by_role("button", name="Zoom out").click()
    expect(tab.verbs).to_have_count(0)

    page.get_by_role("button", name="Atlas 9").click()

    expect(tab.verbs.filter(has_text="blocks")).to_have_count(1)


def test_filters_narrow_the_map_and_the_list_alike(tab):
    page = tab.open()
    rows = page.locator("tbody .record-link")

    page.get_by_role("button", name="Task 3").click()
    tab.expect_titles("Ship billing", "Audit fees", "Add refunds")
    page.get_by_role("button", name="Event 1").click()
    page.get_by_label("Active only").check()
    tab.expect_titles("Ship billing", "Add refunds")
    page.get_by_role("link", name="List").click()
    expect(rows).to_have_text(["Add refunds", "Ship billing"])

    tab.press("Clear filters")
    page.get_by_label("Project", exact=True).select_option("beacon")
    expect(rows).to_have_text(["Dashboard"])
    tab.press("Clear filters")
    page.get_by_label("Search").fill("VENDOR down")
    page.get_by_role("link", name="Highlight these words on the map").click()
    page.get_by_role("link", name="List").click()
    expect(rows).to_have_text(["Vendor is down"])


def test_each_growth_counter_highlights_what_it_counts(tab):
    tab.open()

    tab.press("+2 records")
    tab.expect_titles("Add refunds", "Which tax?")
    tab.press("1 revision")
    tab.expect_titles("Audit fees")
    tab.press("+1 link")
    tab.expect_titles("Add refunds", "Gateway")
    expect(tab.verbs).to_have_text(["about"])


def test_on_thursday_the_blocker_had_cleared_but_was_believed_open(tab):
    page = tab.open(focus=BLOCKER)
    status, on_map = tab.panel.locator("dd .tag").first, page.locator(".labels .centre")
    true_at, known_at = (page.get_by_label(name, exact=True) for name in ("True at", "Known at"))

    true_at.fill(THURSDAY.date().isoformat())
    expect(page.locator(".totals")).to_contain_text("10 records")
    expect(status).to_have_text("cleared")
    expect(on_map).to_contain_text("(cleared)")

    known_at.fill(THURSDAY.date().isoformat())
    expect(status).to_have_text("open")
    expect(on_map).to_contain_text("(open)")
    expect(tab.panel.get_by_text("not yet known")).to_have_count(1)

    page.get_by_label("Known at, by days").press("ArrowRight")  # Friday
    expect(status).to_have_text("cleared")
    for _ in range(2):  # back to Tuesday
        page.get_by_label("True at, by days").press("ArrowLeft")
    expect(status).to_have_text("open")
    expect(page.locator(".time > p")).to_contain_text(
        "How things stood on Tue 23 Sep 2025, as far as Grove knew on Fri 26 Sep 2025."
    )

    page.get_by_label("True at, by days").press("Home")
    expect(tab.panel).to_contain_text("had not begun")
    tab.press("Back to now")
    expect(status).to_have_text("cleared")


def test_a_records_page_gives_both_times_the_quote_in_its_turns_and_its_lineage(tab):
    tab.open(focus=BLOCKER)

    latest = tab.panel.locator(".history li").last
    expect(latest).to_contain_text("True from Wed 24 Sep 2025")
    expect(latest).to_contain_text("2 days later")
    expect(tab.panel.locator("mark")).to_have_text("been back since Wednesday")
    expect(tab.panel.locator(".turns p")).to_contain_text(["Any news?", "they say", "Good to hear"])

    tab.open(focus="atlas/pattern:slow")
    tab.panel.get_by_label("What it rests on").get_by_role("link", name="A timeout").click()
    expect(tab.panel.get_by_label("What rests on it")).to_contain_text("Slow nights")


def test_the_list_works_by_keyboard_alone(tab):
    page = tab.open(page="list", sort="title")
    expect(page.locator("tbody tr")).to_have_count(12)

    page.get_by_role("button", name="Task 3").press("Enter")
    expect(page.locator("tbody tr")).to_have_count(3)
    page.get_by_role("button", name="Last learned").focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")

    expect(tab.panel).to_be_focused()
    expect(tab.panel).to_contain_text("Audit fees")
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="Audit fees")).to_be_focused()


@pytest.mark.parametrize("width", [1440, 380])
def test_labels_never_overlap_and_are_where_they_were_on_the_next_visit(tab, width):
    tab.page.set_viewport_size({"width": width, "height": 800})
    page = tab.open()
    expect(page.locator(".labels .area")).to_have_count(3)
    boxes = tab.boxes()

    for a, b in combinations(boxes, 2):
        apart = a["right"] <= b["left"] or b["right"] <= a["left"]
        assert apart or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]
    assert page.evaluate("document.documentElement.scrollWidth") == width
    page.reload()
    expect(page.locator(".labels .area")).to_have_count(3)
    assert tab.boxes() == boxes


def test_a_map_too_large_to_draw_opens_a_region_on_demand(tab):
    tab.page.route("**/v1/map*", lambda route: route.continue_(url=_limited(route.request.url)))
    page = tab.open()
    expect(page.get_by_text("Select a region to open it")).to_be_visible()
    tab.expect_titles()

    page.get_by_role("button", name="Beacon 1").click()

    tab.expect_titles("Dashboard")


def _limited(url):
    return f"{url}{'&' if '?' in url else '?'}limit=5"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_and_marks_have_enough_contrast(tab, scheme):
    tab.page.emulate_media(color_scheme=scheme)
    page = tab.open()
    expect(page.locator("html")).to_have_attribute("data-theme", scheme)

    def luminance(name):
        code = page.evaluate(f"() => getComputedStyle(document.body).getPropertyValue('--{name}')")
        digits = code[1:] if len(code) == 7 else "".join(digit * 2 for digit in code[1:])
        parts = [value / 255 for value in bytes.fromhex(digits)]
        linear = [p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    def contrast(*names):
        darker, lighter = sorted(map(luminance, names))
        return lighter / darker

    for text in ("ink", "muted", "accent", "warn", "bad"):
        for ground in ("paper", "ground", "wash", "glow", "warn-ground", "bad-ground"):
            assert contrast(text, ground) >= 4.5, (text, ground)
    for hue in ("green", "blue", "teal", "amber", "red", "violet", "rose", "brown", "slate"):
        assert contrast(hue, "area") >= 3, hue


def test_a_link_signs_in_once_and_leaves_no_secret_in_the_address_or_the_log(tab, processes):
    home = tab.daemon.folder / "home"
    url = processes.json("view", BLOCKER, home=home)["url"]
    ticket = url.partition("#ticket=")[2]

    tab.page.goto(url)

    expect(tab.panel).to_contain_text("Vendor is down")
    assert "#" not in tab.page.url
    token = tab.page.evaluate("() => sessionStorage.getItem('grove-token')")
    told = tab.daemon.log.read_text() + " ".join(tab.requests)
    assert ticket not in told and token not in told
    assert tab.page.context.cookies() == []
    second = tab.page.context.new_page()
    second.goto(url)
    expect(second.get_by_role("alert")).to_contain_text("used already")
    expect(second.locator("pre")).to_have_text("grove view")


def test_the_page_has_a_strict_policy_and_the_api_invites_no_other_site(daemon):
    policy = daemon.http.get("/viewer/").headers["content-security-policy"]
    asked = {"Origin": "http://localhost:1", "Access-Control-Request-Method": "GET"}

    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy and "*" not in policy
    assert daemon.http.get("/v1/map", headers={"Authorization": ""}).status_code == 401
    for method in ("GET", "OPTIONS"):
        answer = daemon.http.request(method, "/v1/map", headers=asked)
        assert "access-control-allow-origin" not in answer.headers
    assert "preact" in daemon.http.get("/viewer/licences.txt").text
