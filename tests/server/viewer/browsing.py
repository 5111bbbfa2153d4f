"""An invented week of work, a real daemon that serves it, and a tab in real Chromium."""

import shutil
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.support.grove import Clock, Grove, link, put

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
MONDAY, _, WEDNESDAY, THURSDAY, FRIDAY = (
    datetime(2025, 9, 22 + n, 9, tzinfo=UTC) for n in range(5)
)
IDLE = {"every_seconds": 86_400}
BLOCKER = "atlas/blocker:vendor-api"
# A zone where it is about noon, so that no run can straddle midnight.
ZONE = f"Etc/GMT{min(9, datetime.now(UTC).hour - 12):+d}"

expect.set_options(timeout=30_000)


def write_week(home):
    """12 records and 8 links. Of these, 2 records, 1 link and 1 revision are today's."""
    clock = Clock(MONDAY)
    with Grove(clock, home=home, timezone=ZONE) as grove:
        grove.direct(
            put("organization:acme", title="Acme"),
            put("project:atlas", title="Atlas"),
            put("person:ann", title="Ann Lee"),
            put("system:gateway", title="Gateway"),
            put("task:ship", title="Ship billing"),
            put("task:audit", title="Audit fees"),
            put("blocker:vendor-api", title="Vendor is down", status="open"),
            put("event:timeout", title="A timeout"),
            put("pattern:slow", title="Slow nights"),
            link("project:atlas", "part_of", "organization:acme"),
            link("person:ann", "member_of", "organization:acme"),
            link("person:ann", "owns", "system:gateway"),
            link("blocker:vendor-api", "blocks", "task:ship"),
            link("task:ship", "uses", "system:gateway"),
            link("event:timeout", "about", "system:gateway"),
            link("pattern:slow", "derived_from", "event:timeout"),
        )
        grove.direct(put("system:board", title="Dashboard"), project="beacon")
        clock.now = FRIDAY
        grove.say("Any news?", "Yes. It has been\nback since Wednesday, they say.", "Good to hear.")
        cited = {"basis": "stated", "evidence": [{"quote": "been back since Wednesday"}]}
        grove.direct(put("blocker:vendor-api", status="cleared", valid_from=WEDNESDAY, **cited))
        clock.now = datetime.now(UTC) - timedelta(minutes=1)
        grove.direct(
            put("task:refunds", title="Add refunds"),
            put("question:tax", title="Which tax?"),
            link("task:refunds", "about", "system:gateway"),
            put("task:audit", status="done"),
        )


class Tab:
    """Notes every console error, and every request that leaves the daemon."""

    def __init__(self, context, daemon, hand):
        self.daemon, self.hand = daemon, hand
        self.page = page = context.new_page()
        self.errors, self.requests = [], []
        page.on("console", lambda m: m.type == "error" and self.errors.append(m.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))
        self.panel = page.get_by_role("complementary", name="Record")
        self.titles = page.locator(".labels .record")
        self.verbs = page.locator(".labels .verb")

    def link(self, token=None, **view):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        made = self.daemon.http.post("/v1/viewer/tickets", headers=headers).json()["link"]
        return self.daemon.url + made.replace("#", f"?{urlencode(view)}#" if view else "#")

    def open(self, token=None, **view):
        self.page.goto(self.link(token, **{"page": "map"} | view))
        self.settle()
        return self.page

    def settle(self):
        expect(self.page.locator(".app")).to_have_attribute("aria-busy", "false")

    def press(self, name):
        self.use(self.page.get_by_role("button", name=name, exact=True))

    def use(self, control):
        if self.hand == "mouse":
            control.click()
        else:
            expect(control).to_be_visible()
            expect(control).to_be_enabled()
            assert control.evaluate("control => control.tabIndex") >= 0
            control.press("Enter")

    def expect_titles(self, *titles):
        expect(self.titles).to_have_count(len(titles))
        for title in titles:
            expect(self.titles.filter(has_text=title)).to_have_count(1)

    def cut(self, route):
        self.page.route(f"**/v1/{route}*", lambda request: request.abort())

    def mend(self):
        self.page.unroute_all()
        self.errors[:] = [error for error in self.errors if "ERR_FAILED" not in error]

    def boxes(self):
        return self.page.locator(".labels > *").evaluate_all(
            "labels => labels.map(label => label.getBoundingClientRect().toJSON())"
        )
