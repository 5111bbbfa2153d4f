"""OpenCode, Copilot CLI, Cursor, Cline and Aider."""

import json
import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from grove.capture import opencode_database
from grove.capture.logs import read_file
from grove.capture.reading import Position
from grove.core.errors import UnreadableFile
from tests.capture.log_samples import Tail, append, ids, read, said, stored, text, write
from tests.capture.other_agents import (
    AIDER,
    CLINE,
    COPILOT,
    CURSOR,
    MILLISECONDS,
    OPENCODE,
    opencode_message,
)


@pytest.mark.parametrize(
    ("agent", "log"), [("opencode", [OPENCODE]), ("copilot", COPILOT), ("cline", CLINE)]
)
@pytest.mark.parametrize("as_document", [False, True])
def test_speech_and_work_are_told_apart(tmp_path, agent, log, as_document):
    path = write(tmp_path / "log.json", log)
    if as_document:
        path.write_text(json.dumps(log, indent=2))

    tail = read(path)

    found = [message for message in tail.messages if message.detail.kind != "title"]
    speech = [(m.role, m.detail.question, m.text) for m in found if m.role != "tool"]
    assert speech == [
        ("human", "", "Fire it"),
        ("human", "Which clay?", "Red"),
        ("agent", "", "Fired."),
    ]
    assert [m.text for m in found if m.detail.picked] == ["Red"]
    assert [(m.detail.command, m.detail.failed) for m in found if m.detail.command] == [
        ("make", True)
    ]
    assert [file for m in found for file in m.detail.files] == ["a.py"]
    assert {(m.detail.agent, m.origin.folder) for m in found} == {(agent, "/src/kiln")}
    assert not any("clay is red" in m.text for m in found)
    assert (len(set(ids(found))), tail.broken) == (len(found), [])


def test_an_opencode_subagents_prompt_is_not_a_persons(tmp_path):
    child = OPENCODE | {"info": OPENCODE["info"] | {"parentID": "ses_0"}}

    found = read(write(tmp_path / "log.json", [child])).messages

    assert "Fire it" not in [message.text for message in found]
    assert {message.conversation for message in found} == {"ses_0:agent-ses_1"}


@pytest.mark.parametrize(
    "line",
    [
        {"type": "step_start", "sessionID": "ses_1", "part": {"snapshot": "4b82"}},
        {"type": "dump", "snapshot": "4b82", "messages": [{"who": "Ann", "said": "Hi"}]},
        {"role": "user", "sessionID": "ses_1", "time": {"created": 1}},
        {"role": "user", "message": {"kind": "note", "body": "Hi"}},
        {"speaker": "Ann", "said": "Hi"},
    ],
)
def test_an_unknown_format_is_refused_and_not_guessed(tmp_path, line):
    with pytest.raises(UnreadableFile, match="no conversation in a known format"):
        read(write(tmp_path / "log.jsonl", [line]))


class TestCursor:
    @pytest.fixture
    def transcripts(self, tmp_path):
        (tmp_path / "my.pots" / "big-kiln").mkdir(parents=True)
        flattened = re.sub(r"[^A-Za-z0-9]+", "-", f"{tmp_path}/my.pots/big-kiln").strip("-")
        return tmp_path / "projects" / flattened / "agent-transcripts"

    def test_the_path_gives_the_folder_and_the_text_gives_the_time(self, transcripts, tmp_path):
        asked, replied, edited = read(write(transcripts / "c1" / "c1.jsonl", CURSOR)).messages

        assert said([asked, replied]) == [("human", "Fire it"), ("agent", "Fired.")]
        assert (asked.conversation, asked.origin.folder) == ("c1", f"{tmp_path}/my.pots/big-kiln")
        assert asked.at.replace(microsecond=0) == datetime(2026, 3, 2, 9, tzinfo=UTC)
        assert edited.detail.files == ("a.py",)

    def test_two_chats_that_open_alike_stay_apart(self, transcripts):
        first, second = (read(write(transcripts / f"{n}.jsonl", CURSOR)).messages for n in "ab")

        assert set(ids(first)).isdisjoint(ids(second))


class TestAider:
    SAID = (
        ("human", "/ask Which clay?"),
        ("agent", "#### Red\n\n> It is said to fire well."),
        ("human", "Fire it\n\nslowly"),
        ("agent", "a.py\n<<<<<<< SEARCH\n=======\nfire()\n>>>>>>> REPLACE"),
        ("tool", "edit path: a.py\n→ Applied"),
        ("tool", "Commit 1a2b3c4 Fire it"),
        ("human", "Fire it"),
    )

    @pytest.fixture
    def path(self, tmp_path):
        (tmp_path / "kiln").mkdir()
        return tmp_path / "kiln" / ".aider.chat.history.md"

    @pytest.mark.parametrize("newline", ["\n", "\r\n"])
    def test_a_growing_history_reads_like_the_whole(self, path, newline):
        tail = Tail(path)
        for piece in AIDER:
            append(path, piece.replace("\n", newline).encode())
            tail.read()

        assert tuple(said(tail.messages)) == self.SAID
        assert tail.messages == read(path).messages
        assert len({message.conversation for message in tail.messages}) == 2

    @pytest.mark.parametrize("watched", [True, False])
    def test_it_is_a_log_and_no_document(self, open_sqlite, path, watched):
        path.write_text("".join(AIDER))
        grove = open_sqlite(watch=[path.parent] * watched)

        grove.run("update") if watched else grove.call("POST", "/v1/ingest", path=str(path))

        turns = list(grove.client.turns())
        assert tuple(said(turns)) == self.SAID
        assert {turn.project for turn in turns} == {"kiln"}


SCHEMA = """
    PRAGMA journal_mode = WAL;
    CREATE TABLE session (id PRIMARY KEY, parent_id, directory, title, time_created, time_updated);
    CREATE TABLE message (id PRIMARY KEY, session_id, time_created, time_updated, data);
    CREATE TABLE part (id PRIMARY KEY, message_id, session_id, time_created, time_updated, data);
"""


class TestOpenCodeDatabase:
    @pytest.fixture
    def path(self, tmp_path):
        (tmp_path / "opencode").mkdir()
        return tmp_path / "opencode" / "opencode.db"

    @pytest.fixture
    def save(self, path):
        """Writes messages as OpenCode does, with the database held open."""

        def save(*messages, at=MILLISECONDS):
            for message in messages:
                info = message["info"]
                row = (info["id"], "ses_1", info["time"]["created"], at, json.dumps(info))
                database.execute("REPLACE INTO message VALUES (?, ?, ?, ?, ?)", row)
                for part in message["parts"]:
                    row = (part["id"], info["id"], "ses_1", at, at, json.dumps(part))
                    database.execute("REPLACE INTO part VALUES (?, ?, ?, ?, ?, ?)", row)

        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            database.executescript(SCHEMA)
            session = ("ses_1", None, "/src/kiln", "Firing", MILLISECONDS, MILLISECONDS)
            database.execute("INSERT INTO session VALUES (?, ?, ?, ?, ?, ?)", session)
            save(*OPENCODE["messages"])
            yield save

    @pytest.mark.usefixtures("save")
    def test_it_gives_the_turns_of_the_export(self, path, tmp_path):
        assert read(path).messages == read(write(tmp_path / "a.json", [OPENCODE])).messages

    def test_a_reply_is_stored_once_it_is_whole(self, open_sqlite, path, save):
        grove = open_sqlite(watch=[path.parent])
        assert grove.memory.scanner.scan() > 0
        streaming = opencode_message(
            3, "assistant", text("It is") | {"time": {"start": MILLISECONDS}}
        )
        del streaming["info"]["time"]["completed"]

        save(streaming, at=MILLISECONDS + 5)
        assert grove.memory.scanner.scan() == 0
        save(opencode_message(3, "assistant", text("It is cold.")), at=MILLISECONDS + 9)
        grove.memory.scanner.touched([path.with_name("opencode.db-wal")])

        assert list(grove.client.turns())[-1].text == "It is cold."
        assert (grove.status().backlog.capture, grove.failures()) == (0, [])

    @pytest.mark.usefixtures("save")
    def test_reading_resumes_from_every_chunk(self, path, monkeypatch):
        whole = set(ids(read(path).messages))
        monkeypatch.setattr(opencode_database, "_MESSAGES_A_CHUNK", 1)
        found, position = set(), Position()

        while not position.offset:
            chunk = next(read_file(path, position, UTC))
            found, position = found | set(ids(chunk.messages)), stored(chunk.position)

        assert found == whole

    def test_another_database_is_refused(self, path):
        with closing(sqlite3.connect(path)) as database:
            database.execute("CREATE TABLE pots (name)")

        with pytest.raises(UnreadableFile, match="as OpenCode's database: no such table"):
            read(path)


def test_a_fault_at_the_very_end_of_an_export_is_not_taken_for_a_write_in_progress(tmp_path):
    path = tmp_path / "export.json"
    path.write_text(json.dumps(OPENCODE, indent=2).removesuffix("\n}") + ",\n}")

    with pytest.raises(UnreadableFile, match="not valid JSON at line"):
        read(path)
