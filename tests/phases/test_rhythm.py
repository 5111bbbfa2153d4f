"""The three phases under an injected clock."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from grove.phases.cleanup import Cleanup
from tests.phases.helpers import ledger, observe
from tests.support.grove import put, retract
from tests.support.model import claims, error

PHASES = ("update", "cleanup", "consolidate")


def tick(grove):
    runs = (grove.memory.runner.tick(name) for name in PHASES)
    return {run.phase: run for run in runs if run}


def tasks(count, start=0):
    return [put(f"task:t{n}", title=f"Chore {n}") for n in range(start, start + count)]


def test_each_phase_fires_at_its_own_rhythm(open_grove, model, clock):
    grove = open_grove(model=model.settings)
    grove.say("We ship on Friday.")
    grove.direct(*tasks(25))
    fired = []

    for minute in range(32):
        if minute == 20:
            grove.direct(*tasks(25, start=25))
        fired += [(minute, run.phase, run.trigger) for run in tick(grove).values()]
        clock.advance(seconds=61)

    assert fired == [
        (1, "update", "new turns"),
        (5, "consolidate", "changes"),
        (15, "cleanup", "schedule"),
        (20, "consolidate", "changes"),
        (30, "cleanup", "schedule"),
    ]


def test_a_few_changes_wait_a_day_and_upkeeps_own_writes_are_no_change(open_grove, clock):
    grove = open_grove(consolidate={"after_changes": 3})
    grove.direct(
        put("decision:a", title="Use retries"), put("decision:b", title="Never use retries")
    )
    clock.advance(hours=23)
    assert grove.memory.runner.tick("consolidate") is None

    clock.advance(hours=2)
    assert grove.memory.runner.tick("consolidate").counts["contradictions"] == 1

    clock.advance(days=9)
    assert grove.memory.runner.tick("consolidate") is None


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (retract("observation:slow"), "retraction"),
        (put("observation:slow", body="9 s", corrects=1), "correction"),
        (put("observation:slow", body="9 s"), "dispute"),
    ],
)
def test_consolidation_runs_at_once_for_a_reason(grove, change, reason):
    grove.direct(put("observation:slow", title="The export is slow", body="7 s"))
    grove.run("consolidate")
    grove.direct(change)

    assert grove.memory.runner.tick("consolidate").trigger == reason
    assert grove.memory.runner.tick("consolidate") is None


@pytest.mark.parametrize("phase", PHASES)
def test_a_phase_never_overlaps_itself_even_in_another_daemon(open_grove, model, clock, phase):
    grove, other = (open_grove(model=model.settings) for _ in range(2))
    for key in ("may", "june"):
        observe(grove, key, f"The export timed out in {key}")
    clock.advance(days=2)
    entered, release = threading.Event(), threading.Event()

    def slow(_):
        entered.set()
        release.wait(30)
        return claims()

    model.queued.append(slow)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(grove.memory.runner.tick, phase)
        assert entered.wait(30)
        overlapping = [grove.memory.runner.tick(phase), other.memory.runner.tick(phase)]
        others = [grove.memory.runner.tick(name).outcome for name in PHASES if name != phase]
        release.set()

    assert (overlapping, others, running.result().outcome) == ([None, None], ["ok", "ok"], "ok")


def test_a_crash_in_one_phase_stops_no_other(open_grove, model, clock, monkeypatch):
    grove = open_grove(model=model.settings)
    observe(grove, "may", "The export timed out")
    clock.advance(days=2)
    with monkeypatch.context() as broken:
        broken.setattr(Cleanup, "run", lambda *_: 1 / 0)
        outcomes = {name: run.outcome for name, run in tick(grove).items()}

    assert outcomes == {"update": "ok", "cleanup": "failed", "consolidate": "ok"}
    assert [failure["phase"] for failure in grove.failures()] == ["cleanup"]
    clock.advance(minutes=1)
    assert (tick(grove)["cleanup"].outcome, grove.failures()) == ("ok", [])


def test_the_rules_do_their_work_while_the_model_is_down(open_grove, model, clock):
    grove = open_grove(model=model.settings)
    for project in ("atlas", "birch"):
        grove.direct(
            put("decision:a", title="Use retries"),
            put("decision:b", title="Never use retries"),
            put("system:a", title="Billing service"),
            put("system:b", title="Biling service"),
            project=project,
        )
    model.always = error(503)

    runs = [grove.run("cleanup"), grove.run("consolidate")]

    assert [(run["outcome"], run["calls"]) for run in runs] == [("paused", 1)] * 2
    assert sorted(item["kind"] for item in grove.inbox()) == ["dispute"] * 2 + ["merge"] * 2
    model.always, written = claims(), ledger(grove)
    clock.advance(minutes=1)
    mended = [(run.outcome, run.calls) for run in tick(grove).values()]
    assert (mended, ledger(grove), grove.failures()) == ([("ok", 2)] * 2, written, [])


def test_a_spent_budget_does_not_hold_the_rules_up_until_midnight(open_sqlite, model, clock):
    grove = open_sqlite(model=model.settings | {"daily_tokens": 0})
    grove.direct(put("decision:a", title="Use retries"), put("task:a", title="Tune retries"))
    assert grove.run("consolidate")["outcome"] == "paused"
    grove.direct(put("decision:b", title="Never use retries"))

    clock.advance(minutes=16)

    assert grove.memory.runner.tick("consolidate").counts["contradictions"] == 1
    assert model.requests == []
