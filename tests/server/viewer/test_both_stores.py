"""Review, correction, and a provider's refusal and recovery, in Chromium on each store.

`open_tab` is asked for last, so that its tabs close before their daemon stops.
"""

from playwright.sync_api import expect

from tests.server.viewer.browsing import IDLE
from tests.support.grove import log_line, put
from tests.support.model import ScriptedModel, claims, error, message


def test_a_claim_is_accepted_and_then_corrected(processes, store, open_tab):
    daemon = processes.serve(store=store, cleanup=IDLE, consolidate=IDLE)
    change = put("decision:queue", title="Use a qeueu", status="accepted")
    daemon.client.direct({"project": "atlas", "changes": [change]})
    tab = open_tab(daemon)

    page = tab.open(page="inbox")
    tab.press("Accept")
    expect(page.get_by_role("article")).to_have_count(0)
    tab.open(focus="atlas/decision:queue")
    tab.press("Correct…")
    tab.panel.get_by_label("Title").fill("Use a queue")
    tab.press("Save")

    expect(tab.panel.get_by_role("heading", level=2)).to_have_text("Use a queue")
    expect(tab.panel.locator(".history")).to_contain_text("accepted")
    record = daemon.client.get("atlas/decision:queue")
    assert (record.title, record.status, record.basis) == ("Use a queue", "accepted", "stated")


def test_a_providers_refusal_shows_and_a_retry_recovers(processes, store, tmp_path, open_tab):
    with ScriptedModel() as model:
        model.always = error(401, "invalid key")
        daemon = processes.serve(store=store, model=model.settings, cleanup=IDLE, consolidate=IDLE)
        log = tmp_path / "work.jsonl"
        log.write_text(log_line("The exporter is slow."))
        daemon.http.post("/v1/ingest", json={"path": str(log)}).raise_for_status()
        daemon.http.post("/v1/phases/update", json={})
        tab = open_tab(daemon)

        page = tab.open(page="activity")
        expect(page.locator(".figure").first).to_have_text("Degraded")
        expect(page.get_by_role("button", name="Skip…")).to_have_count(0)
        model.always = claims()
        tab.press("Retry")
        expect(page.get_by_role("status")).to_have_text("It will be tried in the next update run.")
        daemon.http.post("/v1/phases/update", json={}).raise_for_status()
        expect(page.locator(".figure")).to_contain_text(["OK", "0"])

        tab.open(page="search", q="is the exporter slow?")
        asked = len(model.requests)
        model.always = message("It is slow.")
        expect(page.locator(".hits").last).to_contain_text("The exporter is slow.")
        assert len(model.requests) == asked
        tab.press("Ask scripted")
        expect(page.get_by_role("region", name="Answer")).to_be_visible()
        assert len(model.requests) > asked


def test_a_noted_statement_is_dropped_with_its_twin_and_brought_back(
    processes, store, tmp_path, open_tab
):
    daemon = processes.serve(store=store, cleanup=IDLE, consolidate=IDLE)
    said = ["Always test it, and update the changelog."]
    said += [f"Mend the {part}, then update the changelog" for part in ("login", "export")]
    log = tmp_path / "work.jsonl"
    log.write_text("".join(log_line(text, conversation=text) for text in said))
    daemon.http.post("/v1/ingest", json={"path": str(log)}).raise_for_status()
    daemon.http.post("/v1/phases/update", json={}).raise_for_status()
    tab = open_tab(daemon)
    page = tab.open(page="told")
    expect(page.locator(".twin")).to_have_count(1)

    tab.press("Drop")
    expect(page.get_by_role("status")).to_contain_text("Dropped")
    assert daemon.http.get("/v1/noted").json()["total"] == 0
    tab.press("Undo")

    expect(page.get_by_text("2 statements to go through")).to_be_visible()
