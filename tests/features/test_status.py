import shutil

import pytest

from grove.core.errors import InvalidInput, NotFound
from grove.phases.leases import Lease
from grove.server.scheduler import Background
from tests.support.grove import log_line
from tests.support.model import claims, error, message
from tests.support.waiting import until


def verdict(grove):
    status = grove.status()
    return status.health, status.failures, " ".join(status.problems)


def test_turns_that_nothing_interprets_turn_health_bad_with_no_error(open_grove, model):
    grove = open_grove(model=model.settings)
    grove.say("Use Postgres.")
    grove.clock.advance(minutes=30)
    assert verdict(grove) == ("ok", 0, "")

    grove.clock.advance(minutes=30)
    assert verdict(grove) == (
        "failing",
        0,
        "Update has got nowhere for 3600 s, with turns waiting.",
    )

    grove.run("update")
    assert verdict(grove) == ("ok", 0, "")


def test_with_no_model_waiting_turns_are_no_fault(open_sqlite):
    grove = open_sqlite()
    grove.say("Use Postgres.")
    grove.clock.advance(days=30)

    assert verdict(grove) == ("ok", 0, "")
    assert grove.status().lag_seconds == 30 * 86_400


def test_one_long_run_that_keeps_moving_is_not_stuck(open_sqlite, model):
    grove, seen = open_sqlite(model=model.settings, update={"batch_turns": 1}), []
    grove.say(*"abcde")

    def slowly(_):
        grove.clock.advance(minutes=20)
        seen.append(grove.status().health)
        return claims()

    model.always = slowly
    grove.run("update")

    assert seen == ["ok"] * 5


def test_a_log_that_nothing_reads_turns_health_bad(open_sqlite, tmp_path):
    (tmp_path / "a.jsonl").write_text(log_line("Use Postgres."))
    grove = open_sqlite(watch=[tmp_path / "a.jsonl"], update={"stuck_seconds": 0.05})

    until(lambda: grove.status().health == "failing")
    assert "Capture has read nothing" in verdict(grove)[2]
    grove.run("update")
    assert verdict(grove) == ("ok", 0, "")


def test_a_daemon_whose_cleanup_never_runs_is_failing(open_sqlite):
    grove = open_sqlite()
    grove.memory.health.serving_since = grove.clock()
    grove.clock.advance(hours=2)
    assert verdict(grove) == ("failing", 0, "Cleanup has finished no run for 7200 s.")

    grove.run("cleanup")
    assert verdict(grove) == ("ok", 0, "")


def test_a_consolidation_that_never_ends_is_failing(open_sqlite):
    grove = open_sqlite()
    lease = Lease(grove.memory.store, "consolidate", 10_000)
    lease.acquire()
    grove.clock.advance(hours=1)
    assert verdict(grove) == ("failing", 0, "A consolidation has run for 3600 s.")

    lease.release()
    assert verdict(grove) == ("ok", 0, "")


def test_a_background_job_that_keeps_crashing_shows_until_it_recovers(open_sqlite, monkeypatch):
    grove = open_sqlite(capture={"rescan_seconds": 0.05})
    background = Background(grove.memory)
    with monkeypatch.context() as patch:
        patch.setattr(grove.memory.scanner, "scan", lambda: 1 / 0)
        background.start()
        until(lambda: grove.status().health == "degraded")
        assert "capture job keeps failing: ZeroDivisionError" in verdict(grove)[2]

    until(lambda: grove.status().health == "ok")
    assert background.stop(60)


def test_a_full_disk_is_failing_although_reads_work(open_sqlite, monkeypatch, tmp_path):
    grove, full = open_sqlite(), shutil.disk_usage(tmp_path)._replace(free=4_096)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)

    assert verdict(grove)[0] == "failing"
    assert "only 4,096 bytes free" in verdict(grove)[2]


def remedy(grove, failure, action):
    return grove.call("POST", "/v1/failures/{id}", failure["id"], action=action)


@pytest.fixture
def parked(open_grove, model):
    """A Grove whose one turn has failed three times."""
    grove = open_grove(model=model.settings)
    grove.say("Use Postgres.")
    model.queued.extend([message("Nice weather.")] * 3)
    for _ in range(3):
        grove.run("update")
    return grove


def test_repeats_are_one_failure_that_says_where_why_and_what_to_do(parked):
    [failure] = parked.failures()

    assert [failure[name] for name in ("phase", "source", "line", "attempts", "next_retry")] == [
        *("update", "/logs/c1.jsonl", 1, 3, None)
    ]
    assert "prose" in failure["error"]
    assert "retry or skip" in failure["next_step"]
    assert parked.status().health == "degraded"


def test_a_parked_conversation_waits_for_a_retry_and_success_closes_its_failure(parked):
    parked.clock.advance(days=1)
    assert parked.memory.runner.tick("update") is None

    remedy(parked, parked.failures()[0], "retry")

    assert parked.memory.runner.tick("update").outcome == "ok"
    assert verdict(parked) == ("ok", 0, "")
    assert parked.status().backlog.interpret == 0


def test_a_retry_after_a_long_wait_is_not_taken_for_stuck_work(parked):
    parked.clock.advance(days=1)

    remedy(parked, parked.failures()[0], "retry")

    assert parked.status().health == "degraded"


def test_a_skip_is_recorded_and_the_turns_stay_searchable(parked):
    [failure] = parked.failures()

    remedy(parked, failure, "skip")

    assert verdict(parked) == ("ok", 0, "")
    assert parked.status().backlog.interpret == 0
    assert [f["skipped_by"] for f in parked.failures(skipped=True)] == ["owner"]
    assert [turn.text for turn in parked.recall("Postgres").turns] == ["Use Postgres."]
    with pytest.raises(NotFound):
        remedy(parked, failure, "skip")


def test_a_paused_phase_cannot_be_skipped_and_a_retry_ends_its_wait(open_sqlite, model):
    grove = open_sqlite(model=model.settings, update={"quiet_seconds": 0})
    grove.say("Use Postgres.")
    model.queued.append(error(429, retry_after="3600"))
    grove.run("update")
    [failure] = grove.failures()
    assert grove.memory.runner.tick("update") is None

    with pytest.raises(InvalidInput, match="nothing to skip"):
        remedy(grove, failure, "skip")
    remedy(grove, failure, "retry")

    assert grove.memory.runner.tick("update").outcome == "ok"
    assert verdict(grove) == ("ok", 0, "")


def test_a_broken_line_stays_a_failure_until_it_is_mended(open_grove, tmp_path):
    log = tmp_path / "a.jsonl"
    log.write_text(log_line("one") + "{broken\n" + log_line("three"))
    grove = open_grove(watch=[log])
    grove.run("update")
    [failure] = grove.failures()
    assert (failure["source"], failure["line"]) == (str(log), 2)
    assert remedy(grove, failure, "retry")["failure"]["line"] == 2

    log.write_text(log_line("one") + log_line("two") + log_line("three"))

    assert remedy(grove, failure, "retry")["failure"] is None
    assert grove.status().turns == 3
