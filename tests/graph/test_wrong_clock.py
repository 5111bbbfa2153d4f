"""Once a wrong clock is mended, what is said and what is due follow it. Recorded time does not."""

from datetime import UTC, datetime, timedelta

import pytest

from grove.graph.projection import refresh_due
from grove.phases.leases import Lease
from grove.server.scheduler import Background
from tests.support.grove import MONDAY, link, put
from tests.support.model import claims, error
from tests.support.waiting import until

steps = pytest.mark.parametrize("ahead", [timedelta(days=365), timedelta(hours=2)], ids=str)


@steps
def test_writes_follow_the_mended_clock_and_the_later_one_stands(grove, ahead):
    grove.clock.now = MONDAY + ahead
    wrong = grove.direct(
        put("task:a", title="A", status="open"),
        put("task:b", title="B"),
        link("task:a", "depends_on", "task:b"),
    )
    grove.clock.now = MONDAY
    refresh_due(grove.memory.store, grove.memory.ontology)
    grove.direct(put("task:a", status="in_progress"))
    mended = grove.direct(put("task:a", status="done"), put("task:c", title="C"))

    assert mended.recorded_at > wrong.recorded_at
    assert grove.get("task:c").state_from == MONDAY
    assert (grove.get("task:a").status, len(grove.get("task:b").links)) == ("done", 1)
    assert grove.get("task:b", valid_at=MONDAY).title == "B"
    assert any("ahead of the clock" in note for note in grove.status().notes)

    grove.clock.now = MONDAY + 2 * ahead
    refresh_due(grove.memory.store, grove.memory.ontology)
    assert (grove.get("task:a").status, grove.get("task:a").standing) == ("done", "current")


def test_a_step_back_hides_nothing_that_was_written_just_after_that_time(grove):
    grove.clock.advance(seconds=2)
    grove.direct(put("task:a", title="A"))
    grove.clock.advance(days=1)
    grove.direct(put("task:b", title="B"))
    grove.clock.now = MONDAY
    refresh_due(grove.memory.store, grove.memory.ontology)

    assert [grove.get(id).title for id in ("task:a", "task:b")] == ["A", "B"]


def test_a_clock_that_was_behind_for_a_while_leaves_other_records_past_alone(grove):
    grove.direct(put("task:a", title="A"))
    grove.clock.now = datetime(2001, 1, 1, tzinfo=UTC)
    refresh_due(grove.memory.store, grove.memory.ontology)
    grove.direct(put("task:b", title="B"))
    grove.clock.now = MONDAY + timedelta(hours=1)
    refresh_due(grove.memory.store, grove.memory.ontology)
    assert grove.get("task:a").state_from == MONDAY


@steps
def test_every_phase_runs_again_by_the_mended_clock(open_grove, model, ahead):
    grove = open_grove(model=model.settings, consolidate={"after_changes": 1})
    runner = grove.memory.runner
    grove.clock.now = MONDAY + ahead
    grove.say("Fire the kiln.")
    model.queued.append(error(503))
    assert grove.run("update")["outcome"] == "paused"
    grove.run("cleanup")
    grove.run("consolidate")
    lease = Lease(grove.memory.store, "cleanup", 30)
    assert lease.acquire()

    grove.clock.now = MONDAY
    model.always = claims()
    grove.direct(put("task:a", title="A"))
    runs = [runner.tick(name) for name in ("update", "cleanup", "consolidate")]
    lease.release()

    assert [run.started_at for run in runs] == [MONDAY] * 3
    assert grove.status().backlog.interpret == 0
    assert runner.tick("cleanup") is None


def test_the_scheduler_does_not_wait_for_a_time_that_a_wrong_clock_planned(open_sqlite):
    background = Background(open_sqlite().memory)
    background.start()
    try:
        jobs, next_year = background._scheduler.get_jobs, datetime.now(UTC) + timedelta(days=365)
        for job in jobs():
            job.modify(next_run_time=next_year)
        background.follow_the_clock()
        assert all(job.next_run_time < next_year - timedelta(days=364) for job in jobs())

        for job in jobs():  # as after a step forward, which must not be made up for run by run
            job.modify(next_run_time=datetime(2001, 1, 1, tzinfo=UTC))
        until(lambda: all(job.next_run_time.year > 2001 for job in jobs()))
    finally:
        background.stop(60)


def test_a_clock_that_runs_is_not_taken_for_one_that_stepped_back(grove, monkeypatch):
    def running():
        grove.clock.advance(microseconds=1)
        return grove.clock()

    monkeypatch.setattr(grove.memory.store, "clock", running)
    refresh_due(grove.memory.store, grove.memory.ontology)
    grove.direct(put("task:a", title="A"))
    grove.clock.advance(minutes=1)
    monkeypatch.setattr(grove.memory.store, "write", lambda **_: pytest.fail("It took the lock."))

    refresh_due(grove.memory.store, grove.memory.ontology)
