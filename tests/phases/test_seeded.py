"""A graph with planted faults and look-alike decoys, all invented."""

from itertools import permutations

import pytest

from tests.phases.helpers import due_tomorrow, ledger, observe, pattern, replying
from tests.support.grove import link, put

pytestmark = pytest.mark.slow

STALE_BLOCKERS = {"keys": ["done"], "quota": ["done", "done"], "review": ["done"]}
LIVE_BLOCKERS = {"vendor": ["open"], "budget": ["done", "open"], "legal": ["shelved"], "tax": []}
DUPLICATES = [
    ("system:billing", "Billing service", "system:payments", "billing-service"),
    ("task:flaky", "Fix the flaky login test", "task:zz-login", "Fix flaky login tests"),
    ("system:postgres", "Postgres", "system:postgresql", "PostgreSQL"),
    ("goal:onboard", "Shorten customer onboarding", "goal:signup", "Shorten custmer onboarding"),
]
CONTRADICTIONS = [
    ("convention:squash", "Always squash commits", "convention:keep", "Never squash commits"),
    ("decision:cache-on", "Enable the page cache", "decision:cache-off", "Disable the page cache"),
    ("observation:safe", "The job is idempotent", "observation:unsafe", "The job isn't idempotent"),
]
LOOK_ALIKES = [
    ("person:ann", "Ann Lee", "person:anne", "Anne Lee"),
    ("system:node-101", "Worker node-101", "system:node-102", "Worker node-102"),
    ("system:rack-1", "Storage rack", "system:rack-2", "Storage rack"),
    ("task:upgrade", "Upgrade Django to 4.2", "task:upgrade-next", "Upgrade Django to 5.2"),
    ("task:june", "Close the June books", "task:july", "Close the July books"),
    ("task:import", "Import the ledger", "task:export", "Export the ledger"),
    ("task:flag-on", "Enable the beta flag", "task:flag-off", "Disable the beta flag"),
    ("task:runbook", "Outage runbook", "document:runbook", "Outage runbook"),
    ("decision:retry", "Retry uploads", "decision:once", "Do not retry uploads of video"),
    ("decision:pool", "Use 10 connections", "decision:no-pool", "Do not use 50 connections"),
]
ISOLATED = {"question:fonts": "Which fonts may we ship?", "goal:hiring": "Hire a designer"}


def seed(grove):
    changes = [put("goal:root", title="Launch")]

    def add(id, title, **fields):
        changes.extend([put(id, title=title, **fields), link(id, "about", "goal:root")])

    for key, statuses in (STALE_BLOCKERS | LIVE_BLOCKERS).items():
        add(f"blocker:{key}", f"Waiting on {key}")
        for number, status in enumerate(statuses):
            add(f"task:{key}-{number}", f"Step {number} after {key}", status=status)
            changes.append(link(f"blocker:{key}", "blocks", f"task:{key}-{number}"))
    for first, title, second, other_title in (*DUPLICATES, *CONTRADICTIONS, *LOOK_ALIKES):
        add(first, title)
        add(second, other_title)
    for id, title, day in [
        ("event:failed-early", "The deploy failed", "2026-09-01"),
        ("event:failed-late", "The deploy failed", "2026-09-08"),
        ("observation:down", "The mirror is down", "2026-09-01"),
        ("observation:up", "The mirror is up", "2026-09-08"),
    ]:
        add(id, title, valid_from=day)
    grove.direct(*changes, *(put(id, title=title) for id, title in ISOLATED.items()))
    grove.direct(
        put("system:billing", title="Billing service"),
        put("convention:squash", title="Never squash commits"),
        link("convention:squash", "about", "system:billing"),
        project="birch",
    )


def everything(grove):
    with grove.memory.store.read() as tx:
        ids = tx.projections.record_ids(None)
    return {id: grove.get(id, project=None) for id in ids}


def pairs(items):
    return {frozenset((item["fields"]["from"], item["fields"]["to"])) for item in items}


def planted(rows):
    return {frozenset((f"atlas/{row[0]}", f"atlas/{row[2]}")) for row in rows}


def test_the_rules_find_every_planted_fault_and_change_no_decoy(grove):
    seed(grove)
    before = everything(grove)

    cleanup, consolidation = grove.run("cleanup"), grove.run("consolidate")

    assert cleanup["counts"] == {"stale_blockers": 3, "duplicates": 4, "isolated": 2, "proposed": 7}
    assert consolidation["counts"] == {"contradictions": 3, "disputed": 3}
    inbox = grove.inbox()
    assert pairs(item for item in inbox if item["kind"] == "merge") == planted(DUPLICATES)
    assert pairs(item for item in inbox if item["kind"] == "dispute") == planted(CONTRADICTIONS)
    assert {i["record"]: i["fields"] for i in inbox if i["kind"] == "proposal"} == {
        f"atlas/blocker:{key}": {"status": "cleared"} for key in STALE_BLOCKERS
    }
    after = everything(grove)
    assert {id for id in before if after[id] != before[id] and id != "atlas/goal:root"} == {
        *(f"atlas/blocker:{key}" for key in STALE_BLOCKERS),
        *(id for pair in planted(CONTRADICTIONS) for id in pair),
    }
    shown = {"title", "status", "standing", "basis"}
    assert all(
        after[id].model_dump(include=shown) == before[id].model_dump(include=shown) for id in after
    )


def settles(grove, model, order):
    seed(grove)
    sources = [observe(grove, key, f"The export timed out in {key}") for key in ("may", "june")]
    grove.direct(
        put(
            "event:audit",
            title="Audit of the Billing service",
            verify=due_tomorrow(grove.clock, "ask"),
        ),
        put("system:exporter", title="The export job"),
    )
    grove.clock.advance(days=40)
    grove.say("The June books are closed, and the billing audit still stands.")
    grove.run("update")
    conclude = replying("changed", pattern(*sources))
    model.always = lambda r: (
        conclude(r) if all(s in str(r) for s in sources) else replying("none")(r)
    )
    first = [grove.run(phase) for phase in order]
    written, calls = ledger(grove), len(model.requests)

    again = [grove.run(phase) for phase in (*order, *reversed(order))]

    assert {run["outcome"] for run in (*first, *again)} == {"ok"}
    assert all(run["receipts"] and run["calls"] for run in first if run["phase"] != "update")
    assert sum(run["counts"].get("patterns", 0) for run in first) == 1
    assert (ledger(grove), len(model.requests)) == (written, calls)


def test_a_second_run_of_each_phase_writes_nothing_and_calls_no_model(open_grove, model):
    settles(open_grove(model=model.settings), model, ("cleanup", "consolidate", "update"))


@pytest.mark.parametrize("order", list(permutations(("cleanup", "consolidate"))))
def test_the_loop_settles_in_curated_mode_too(open_sqlite, model, order):
    grove = open_sqlite(model=model.settings)
    seed(grove)
    grove.clock.advance(days=40)
    curated = open_sqlite(model=model.settings, review="curated")
    first = [curated.run(phase) for phase in order]
    written, calls = ledger(grove), len(model.requests)

    for phase in order * 2:
        curated.run(phase)

    assert all(run["receipts"] and "written" not in run["counts"] for run in first)
    assert (ledger(grove), len(model.requests)) == (written, calls)


def test_the_loop_settles_when_consolidation_goes_first(open_sqlite, model):
    settles(open_sqlite(model=model.settings), model, ("consolidate", "update", "cleanup"))


def test_what_a_person_rejected_is_not_proposed_again(grove):
    seed(grove)
    grove.run("cleanup"), grove.run("consolidate")
    for item in grove.inbox():
        grove.review(item, "reject")
    written = ledger(grove)

    grove.run("cleanup"), grove.run("consolidate")

    assert (grove.inbox(), ledger(grove)) == ([], written)
