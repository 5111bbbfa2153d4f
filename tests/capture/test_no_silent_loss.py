"""What people do to logs either works, or shows in the status with its remedy."""

import gzip
import json
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from grove.capture.readers.values import as_time
from tests.support.grove import log_line
from tests.support.model import claims


def lines(*texts):
    """A plain log that names no conversation, and has no times or ids."""
    return "".join(json.dumps({"role": "user", "content": text}) + "\n" for text in texts)


def numbered(start, end):
    return [
        f"This is message number {number} of the log about the kiln."
        for number in range(start, end)
    ]


def append(path, text):
    with path.open("a") as file:
        file.write(text)


def turns(grove):
    grove.memory.scanner.scan()
    return grove.call("GET", "/v1/turns", limit=1_000)["turns"]


def texts(grove):
    return [turn["text"] for turn in turns(grove)]


def retry(grove, failure):
    return grove.call("POST", "/v1/failures/{id}", failure["id"], action="retry")["failure"]


@pytest.fixture
def log(tmp_path):
    (tmp_path / "logs").mkdir()
    return tmp_path / "logs" / "a.jsonl"


@pytest.fixture
def watching(open_grove, log):
    return open_grove(watch=[log.parent])


@pytest.mark.parametrize("watched", ["folder", "file"])
@pytest.mark.parametrize("suffix", [".1", "-20260921", ".2026-09-21", ".old", ".2.gz"])
def test_a_line_written_just_before_a_rotation_is_stored_in_order(
    open_sqlite, log, watched, suffix
):
    grove = open_sqlite(watch=[log if watched == "file" else log.parent])
    log.write_text(log_line("first"))
    assert texts(grove) == ["first"]

    append(log, log_line("second"))
    rotated = log.rename(f"{log}{suffix}")
    if suffix.endswith(".gz"):
        rotated.write_bytes(gzip.compress(rotated.read_bytes()))
    log.write_text(log_line("third"))

    assert texts(grove) == ["first", "second", "third"]
    assert (grove.status().health, grove.status().backlog.capture) == ("ok", 0)


def test_a_linked_folder_is_read_and_a_loop_of_links_ends(watching, log, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "b.jsonl").write_text(log_line("linked"))
    (tmp_path / "above.jsonl").write_text(log_line("not watched"))
    (log.parent / "link").symlink_to(tmp_path / "outside")
    (tmp_path / "outside" / "back").symlink_to(log.parent)
    (log.parent / "up").symlink_to(tmp_path)
    assert texts(watching) == ["linked"]


@pytest.mark.parametrize("cut", [1, 5, 17, 19])
def test_a_log_whose_start_is_cut_stays_the_same_conversation(watching, log, cut):
    log.write_text(lines(*numbered(0, 20)))
    turns(watching)
    log.write_text(lines(*numbered(cut, 22)))

    assert texts(watching) == numbered(0, 22)
    assert len({turn["conversation"] for turn in turns(watching)}) == 1


def test_a_repeat_after_a_cut_is_no_copy_even_once_the_log_has_moved(watching, log):
    said = ["ok", *numbered(0, 5), "ok", *numbered(5, 10)]
    log.write_text(lines(*said))
    turns(watching)
    log.write_text(lines(*said[3:], "ok"))
    assert texts(watching) == [*said, "ok"]

    append(log, lines("ok"))
    log.rename(log.with_name("elsewhere.jsonl"))
    assert texts(watching) == [*said, "ok", "ok"]
    assert len({turn["conversation"] for turn in turns(watching)}) == 1


def test_a_cut_copy_under_another_name_adds_only_what_is_new(watching, log):
    log.write_text(lines(*numbered(0, 20)))
    turns(watching)
    log.with_name("b.jsonl").write_text(lines(*numbered(5, 21)))
    assert texts(watching) == numbered(0, 21)


def test_another_log_that_starts_as_this_one_ended_is_another_conversation(watching, log):
    log.write_text(lines("Fire the kiln?", "ok"))
    turns(watching)
    log.write_text(lines("ok", "Glaze the mugs."))
    assert texts(watching) == ["Fire the kiln?", "ok", "ok", "Glaze the mugs."]


@pytest.mark.parametrize("broken", [0, 7, 18, 19])
@pytest.mark.parametrize("by_retry", [False, True])
def test_a_mended_line_takes_its_place_and_doubles_nothing(watching, log, broken, by_retry):
    whole = lines(*numbered(0, 20)).splitlines(keepends=True)
    log.write_text("".join([*whole[:broken], whole[broken][:-5] + "\n", *whole[broken + 1 :]]))
    assert len(turns(watching)) == 19
    [failure] = watching.failures()

    log.write_text(lines(*numbered(0, 21)))
    if by_retry:
        assert retry(watching, failure) is None

    assert texts(watching) == numbered(0, 21)
    times = [turn["at"] for turn in turns(watching)]
    assert times == sorted(times)
    assert (watching.status().health, watching.status().backlog.interpret) == ("ok", 21)


@pytest.mark.parametrize("by_retry", [False, True])
def test_a_broken_line_whose_file_has_gone_is_closed_as_lost(watching, log, by_retry):
    log.write_text(log_line("kept") + "{broken\n")
    turns(watching)
    [failure] = watching.failures()
    log.unlink()
    if by_retry:
        assert retry(watching, failure)["skipped_at"]
    else:
        turns(watching)

    [closed] = watching.failures(skipped=True)
    assert (closed["skipped_by"], "never stored" in closed["next_step"]) == ("grove", True)
    assert watching.status().health == "ok"


@pytest.mark.parametrize(
    "fault", [{"turn": ""}, {"quote": "Can't ship"}], ids=["no turn", "a tidied quote"]
)
def test_a_declined_claim_shows_and_can_be_tried_again(open_grove, model, fault):
    grove = open_grove(model=model.settings)
    grove.say("we cant ship on friday")
    claim = {
        "op": "put",
        "id": "blocker:ship",
        "title": "No ship",
        "turn": "t1",
        "quote": "cant ship",
    }
    model.queued += [claims(claim | fault), claims(claim)]
    grove.run("update")

    [failure] = grove.failures()
    assert ("declined" in failure["error"], grove.status().health) == (True, "degraded")
    receipts = grove.call("GET", "/v1/receipts", project="atlas")["receipts"]
    assert "declined" in [item["outcome"] for receipt in receipts for item in receipt["items"]]

    retry(grove, failure)
    grove.run("update")
    assert (grove.get("blocker:ship").title, grove.status().health) == ("No ship", "ok")


@pytest.mark.parametrize(
    "written",
    [
        *("0001-01-01T00:00:00Z", "9999-12-31T23:59:59Z", "1970-01-01T00:00:00Z", "09/10/2026"),
        *(20260921, 20260921093000, 46_286.4, 639_255_816_000_000_000, -1, True),
        *("Mon, 21 Sep 2026 09:00:00 CEST", "21 Sep 2026 3:00 PM EST", "21 Sep 2026 09:00 +2"),
    ],
)
def test_an_odd_timestamp_is_reported_and_its_message_kept(open_sqlite, log, written):
    grove = open_sqlite(watch=[log], timezone="America/New_York")
    log.write_text(log_line("Fire the kiln.", timestamp=written))

    assert [turn["at"][:10] for turn in turns(grove)] == ["2026-09-21"]
    assert "timestamp" in grove.failures()[0]["error"]
    assert "kiln" in grove.recall("kiln").text
    grove.call("GET", "/v1/resume", project="atlas")


@pytest.mark.parametrize(
    "written",
    [
        "Mon, 21 Sep 2026 07:00:00 -0000",
        "Mon Sep 21 2026 09:00:00 GMT+0200 (Central European Summer Time)",
        "Mon Sep 21 07:00:00 UTC 2026",
        "Mon Sep 21 03:00:00 2026",
        1_789_974_000_000,
    ],
)
def test_a_usual_timestamp_is_read_in_its_own_zone(written):
    assert as_time(written, ZoneInfo("America/New_York")) == datetime(2026, 9, 21, 7, tzinfo=UTC)


def test_a_turn_that_the_last_release_dated_in_the_year_1_can_be_read(open_grove):
    grove = open_grove(timezone="America/New_York")
    [id] = grove.say("Fire the kiln.")
    with grove.memory.store.write() as tx:
        turn = tx.turns.by_id([id])[id].model_copy(update={"at": datetime(1, 1, 1, tzinfo=UTC)})
        tx.search.drop_turns([turn.seq])
        tx.turns.delete([turn.seq])
        tx.turns.add([turn])
        tx.search.index_turns([turn])
    assert "kiln" in grove.recall("kiln").text
    grove.call("GET", "/v1/resume", project="atlas")


def test_an_agents_log_that_loses_its_header_keeps_its_project_and_its_open_call(watching, log):
    def item(**payload):
        return json.dumps({"type": "response_item", "payload": payload}) + "\n"

    def said(text):
        return item(type="message", role="user", content=[{"type": "input_text", "text": text}])

    header = json.dumps({"type": "session_meta", "payload": {"id": "s1", "cwd": "/work/kiln"}})
    call = item(type="function_call", name="shell", call_id="c", arguments='{"command": "ls"}')
    kept = "".join(map(said, numbered(0, 3))) + call
    log.write_text(f"{header}\n{said('ok')}{kept}")
    turns(watching)
    log.write_text(kept + item(type="function_call_output", call_id="c", output="mugs"))
    turns(watching)
    append(log, said("ok"))
    log.rename(f"{log}.1")

    found = turns(watching)
    assert [turn["speaker"] for turn in found] == [*["user"] * 4, "shell", "user"]
    assert {(turn["project"], turn["conversation"]) for turn in found} == {("kiln", "s1")}
