"""Nothing grows with time alone, and status says what the store's bytes are."""

import os

import pytest

from grove.capture import unread
from grove.capture.files import Stamp
from grove.capture.tailer import CURSORS, LOG_ENDS, Cursor
from grove.features import store_bytes
from tests.capture.log_samples import LINE_LOGS, append, plain, write
from tests.support.costs import cost_of
from tests.support.grove import log_line, put


@pytest.fixture
def logs(tmp_path):
    (tmp_path / "logs").mkdir()
    return tmp_path / "logs"


@pytest.fixture
def grove(open_grove, logs):
    return open_grove(watch=[logs])


def cursors(grove):
    with grove.memory.store.read() as tx:
        return sorted(os.path.basename(each.path) for each in CURSORS.on(tx.session).all())  # noqa: PTH119


def let_pass(grove, days):
    grove.run("update")
    grove.run("cleanup")
    grove.clock.advance(days=days)
    grove.run("cleanup")


def test_logs_that_come_back_after_their_cursors_went_give_only_what_is_new(grove, logs, tmp_path):
    for name, records in LINE_LOGS.items():
        write(logs / f"{name}.jsonl", records)
    grove.run("update")
    turns = grove.client.turns
    grove.call("POST", "/v1/forget", ids=[next(iter(turns())).id], confirm=True)
    before = [turn.id for turn in turns()]

    logs.rename(tmp_path / "unmounted")
    let_pass(grove, days=29)
    assert len(cursors(grove)) == len(LINE_LOGS)
    let_pass(grove, days=2)
    assert cursors(grove) == []

    write(tmp_path / "unmounted" / "plain.jsonl", [*LINE_LOGS["plain"], plain("user", "Back.")])
    (tmp_path / "unmounted").rename(logs)
    grove.run("update")
    *old, new = turns()
    assert ([turn.id for turn in old], new.text) == (before, "Back.")
    assert (new.conversation in {turn.conversation for turn in old}, grove.failures()) == (True, [])


def test_a_log_that_was_back_meanwhile_keeps_its_cursor(grove, logs, tmp_path):
    log = write(logs / "a.jsonl", LINE_LOGS["codex"])
    grove.run("update")
    for _ in range(2):
        log.rename(tmp_path / "away")
        let_pass(grove, days=20)
        (tmp_path / "away").rename(log)
        let_pass(grove, days=2)

    assert cursors(grove) == ["a.jsonl"]


def test_the_cursor_of_a_cut_log_or_of_another_host_stays(open_grove, grove, logs, tmp_path):
    lines = [log_line(f"This is message number {number}.") for number in range(8)]
    (logs / "cut.jsonl").write_text("".join(lines[:6]))
    grove.run("update")
    (logs / "cut.jsonl").write_text("".join(lines[2:]))
    grove.run("update")
    theirs = write(tmp_path / "theirs.jsonl", LINE_LOGS["codex"])
    open_grove(capture={"host": "other"}).call("POST", "/v1/ingest", path=str(theirs))
    for log in (logs / "cut.jsonl", theirs):
        log.unlink()

    let_pass(grove, days=40)

    assert cursors(grove) == ["cut.jsonl", "theirs.jsonl"]


def log_ends(grove):
    with grove.memory.store.read() as tx:
        return len(LOG_ENDS.on(tx.session).all())


def test_a_log_leaves_one_end_however_often_it_grows_without_speech(grove, logs):
    log = logs / "a.jsonl"
    log.write_text("".join(log_line(f"Message {number}.") for number in range(3)))
    (logs / "short.jsonl").write_text(log_line("Too little to be recognised."))
    for number in range(4):
        grove.run("update")
        append(log, log_line(f"Heartbeat {number}", role="system").encode())

    assert log_ends(grove) == 1


def test_a_log_that_comes_back_without_its_start_is_known_after_its_cursor_went(grove, logs):
    lines = [log_line(f"This is message {number}.", conversation=None) for number in range(7)]
    (logs / "a.jsonl").write_text("".join(lines[:6]))
    grove.run("update")
    (logs / "a.jsonl").unlink()
    with grove.memory.store.write() as tx:
        LOG_ENDS.on(tx.session).put("too short", Cursor(host="here", path="/short.jsonl"))
    let_pass(grove, days=40)
    assert (cursors(grove), log_ends(grove)) == ([], 1)

    (logs / "a.jsonl").write_text("".join(lines[2:]))
    grove.run("update")

    assert grove.status().turns == 7


def test_the_report_of_a_run_that_wrote_goes_after_90_days_and_its_receipt_stays(grove):
    grove.state(put("system:kiln", title="The kiln"), put("system:oven", title="The kiln"))
    run = grove.run("cleanup")

    def is_kept():
        return run["id"] in [each["id"] for each in grove.call("GET", "/v1/runs")["runs"]]

    let_pass(grove, days=89)
    assert is_kept()
    let_pass(grove, days=2)
    assert not is_kept()
    receipts = grove.call("GET", "/v1/receipts")["receipts"]
    assert run["receipts"][0] in [receipt["id"] for receipt in receipts]


@pytest.fixture
def many_logs(grove, logs, monkeypatch):
    monkeypatch.setattr(unread, "_FEW_FILES", 3)
    for number in range(10):
        (logs / f"{number}.jsonl").write_text(log_line(f"Hello {number}."))
    grove.memory.scanner.scan()


def test_among_many_logs_status_looks_only_at_those_that_changed(
    grove, logs, many_logs, monkeypatch
):
    append(logs / "4.jsonl", b'{"role": "us')
    grove.memory.scanner.touched([logs / "4.jsonl"])
    looked_at, look = [], Stamp.of
    monkeypatch.setattr(Stamp, "of", lambda path: looked_at.append(path.name) or look(path))

    assert (grove.status().backlog.capture, looked_at) == (12, ["4.jsonl"])
    (logs / "4.jsonl").unlink()
    assert grove.status().backlog.capture == 0


def test_status_looks_at_every_log_once_the_scans_have_stopped(grove, logs, many_logs, monkeypatch):
    append(logs / "4.jsonl", line := log_line("Nobody reads this.").encode())
    later = unread.time.monotonic() + 3 * grove.memory.settings.capture.rescan_seconds
    monkeypatch.setattr(unread.time, "monotonic", lambda: later)

    assert grove.status().backlog.capture == len(line)


def test_status_says_what_the_bytes_hold(grove):
    grove.say(*(f"{number} " + "-" * 4_000 for number in range(100)))

    sizes = grove.status().store_bytes

    assert 400_000 < sizes["turns"] < 600_000
    assert sizes["turns"] > 3 * sizes["search"]
    if grove.status().store == "sqlite":
        with grove.memory.store.read() as tx:
            [extent] = tx.session.run("store_extent")
        held = sum(size for part, size in sizes.items() if part not in ("journal", "free"))
        assert held == pytest.approx(extent["bytes"], rel=0.05)


def test_a_large_store_is_measured_by_cleanup_and_never_by_status(grove, monkeypatch):
    grove.say(*(f"{number} " + "-" * 4_000 for number in range(100)))
    measuring = cost_of(grove.status)
    monkeypatch.setattr(store_bytes, "_QUICK_TO_MEASURE", 0)
    assert "turns" not in grove.status().store_bytes

    grove.run("cleanup")

    assert grove.status().store_bytes["turns"] > 400_000
    assert cost_of(grove.status).queries < measuring.queries
