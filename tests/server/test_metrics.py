import re

import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families

from tests.support.grove import put
from tests.support.isolation import ROOT
from tests.support.model import error
from tests.support.serving import bearer, new_token, served, store_down

RULES = yaml.safe_load((ROOT / "ops/prometheus/alerts.yml").read_text())["groups"][0]["rules"]


@pytest.fixture
def grove(open_sqlite, model):
    return open_sqlite(model=model.settings)


@pytest.fixture
def http(grove):
    with served(grove) as client:
        yield client


def scrape(http, **options):
    response = http.get("/metrics", **options)
    assert response.status_code == 200, response.text
    return {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(response.text)
        for sample in family.samples
    }


def test_metrics_give_the_status_and_count_requests_by_route(grove, http, model):
    grove.direct(put("task:ship", title="Ship"))
    grove.say("one", "two")
    grove.clock.advance(seconds=40)
    model.always = error(503)
    grove.run("update")
    http.get("/v1/records/atlas/task:ship")

    found = scrape(http)

    expected = {
        ("grove_turns",): 2,
        ("grove_records",): 1,
        ("grove_interpret_backlog_turns",): 2,
        ("grove_interpret_lag_seconds",): pytest.approx(40, abs=0.01),
        ("grove_open_failures",): 1,
        ("grove_model_calls_today",): 1,
        ("grove_health", "degraded"): 1,
        ("grove_health", "ok"): 0,
        ("grove_phase_paused", "update"): 1,
        ("grove_phase_paused", "cleanup"): 0,
        ("grove_http_requests_total", "get_record", "200"): 1,
    }
    assert {key: found.get(key) for key in expected} == expected
    assert "atlas" not in str(found)


def test_metrics_need_a_token_for_all_projects(http):
    scoped = new_token(http, "ann", projects=["atlas"], access="admin")

    assert http.get("/metrics", headers={"Authorization": ""}).status_code == 401
    assert http.get("/metrics", headers=bearer(scoped)).status_code == 403


def test_with_the_store_down_a_known_token_still_gets_metrics_and_nothing_else(
    grove, http, monkeypatch
):
    known, revoked = (bearer(new_token(http, name, access="read")) for name in ("prom", "old"))
    scrape(http, headers=known)
    scrape(http, headers=revoked)
    http.delete("/v1/tokens/old")

    with store_down(grove, monkeypatch):
        found = scrape(http, headers=known)
        assert (found["grove_store_up",], found["grove_health", "failing"]) == (0, 1)
        assert ("grove_turns",) not in found
        assert http.get("/v1/schema", headers=known).status_code == 503
        for refused in (http.get("/metrics", headers=revoked), http.get("/readyz")):
            assert refused.status_code == 503
            assert "db.internal" not in refused.text


def test_every_metric_that_an_alert_names_exists(http):
    http.get("/healthz")
    named = {name for rule in RULES for name in re.findall(r"grove_\w+", rule["expr"])}

    assert len(named) > 5
    assert named <= {key[0] for key in scrape(http)}


def test_the_runbook_has_every_alert_and_every_metric(grove, http):
    grove.run("update")
    http.get("/healthz")
    runbook = (ROOT / "docs/runbook.md").read_text()
    metrics = {re.sub("_(bucket|count|sum|created)$", "", key[0]) for key in scrape(http)}
    names = [f"### {rule['alert']}" for rule in RULES]

    assert [n for n in (*names, *metrics) if n not in runbook and "process_" not in n] == []
