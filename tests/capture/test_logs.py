import copy
import json
import tracemalloc
import zipfile
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC
from pathlib import Path

import pytest
import zstandard
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from grove.capture import fingerprint, json_document, logs, records
from grove.capture.logs import NotALog, is_candidate, read_file
from grove.capture.reading import Position
from grove.core.errors import UnreadableFile
from tests.capture.log_samples import (
    CHATGPT,
    CLAUDE_AI,
    EXCHANGE,
    LINE_LOGS,
    Tail,
    append,
    as_lines,
    ids,
    plain,
    read,
    said,
    stored,
    write,
)

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=300,
    suppress_health_check=list(HealthCheck),
)
ALL_LOGS = {**LINE_LOGS, "chatgpt": [CHATGPT], "claude-ai": [CLAUDE_AI]}


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log.jsonl"


def numbered(count):
    return [plain("user", f"note {number:05}") for number in range(count)]


def packed(kind, items, path):
    if kind == "zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("export/conversations.json", json.dumps(items))
    elif kind == "zst":
        path.write_bytes(zstandard.compress(as_lines(items).encode()))
    else:
        path.write_text(json.dumps(items, indent=1) if kind == "array" else as_lines(items))
    return path


@pytest.mark.parametrize("format", LINE_LOGS)
def test_each_format_is_known_by_its_content(log, format):
    tail = read(write(log, LINE_LOGS[format]))

    assert (tail.position.format, said(tail.messages), tail.broken) == (format, EXCHANGE, [])
    assert tail.position.offset == log.stat().st_size
    assert tail.read() == []


@pytest.mark.parametrize(
    ("format", "encoding"),
    [*((format, "utf-8") for format in LINE_LOGS), ("plain", "utf-16"), ("plain", "utf-8-sig")],
)
def test_a_log_that_grows_a_byte_at_a_time_reads_like_the_whole(log, format, encoding):
    tail = Tail(log)
    starts = 0
    for byte in as_lines(LINE_LOGS[format]).encode(encoding):
        append(log, bytes([byte]))
        starts += sum(chunk.from_start for chunk in tail.read())

    whole = read(log)
    assert (tail.messages, tail.broken, starts) == (whole.messages, [], 1)
    assert said(tail.messages) == EXCHANGE
    assert (tail.position.offset, tail.position.line) == (log.stat().st_size, whole.position.line)


@pytest.mark.parametrize("kind", ["lines", "zst", "array", "zip"])
@pytest.mark.parametrize("format", LINE_LOGS)
def test_reading_resumes_from_every_chunk(log, monkeypatch, format, kind):
    monkeypatch.setattr(logs, "CHUNK_BYTES", 1)
    chunks = read_chunks(packed(kind, LINE_LOGS[format], log), Position())

    assert said(m for chunk in chunks for m in chunk.messages) == EXCHANGE
    assert chunks[-1].position.offset == log.stat().st_size
    for index, chunk in enumerate(chunks):
        rest = read_chunks(log, stored(chunk.position))
        assert [c.messages for c in rest] == [c.messages for c in chunks[index + 1 :]]
        assert not any(c.from_start for c in rest)


def read_chunks(path, position):
    return list(read_file(path, position, UTC))


@pytest.mark.parametrize("format", LINE_LOGS)
def test_a_position_holds_no_conversation_text(log, monkeypatch, format):
    monkeypatch.setattr(logs, "CHUNK_BYTES", 1)
    chunks = read_chunks(write(log, LINE_LOGS[format]), Position())
    positions = json.dumps([asdict(chunk.position) for chunk in chunks])

    assert not [word for word in ("Caf", "glaze", "command", "One file") if word in positions]


@pytest.mark.parametrize("format", LINE_LOGS)
def test_a_moved_log_keeps_its_ids(tmp_path, format):
    here, there = (write(tmp_path / name, LINE_LOGS[format]) for name in ("a.jsonl", "b/c.ndjson"))

    assert read(here).messages == read(there).messages


def test_a_rewrite_of_the_same_length_in_the_middle_starts_again(log):
    tail = read(write(log, numbered(3000)))
    log.write_bytes(log.read_bytes().replace(b"note 01500", b"edit 01500"))
    before = set(ids(tail.messages))

    assert [chunk.from_start for chunk in tail.read()] == [True, False, False]
    assert [m.text for m in tail.messages if m.id not in before] == ["edit 01500"]


@pytest.mark.parametrize("left", [b"", b'{"role": "us'])
def test_a_truncation_resets_the_position(log, left):
    tail = read(write(log, numbered(3)))
    log.write_bytes(left)

    assert [(c.from_start, c.position) for c in tail.read()] == [(True, Position())]
    assert tail.read() == []


def test_past_the_part_checked_in_full_appends_resume_and_a_new_tail_is_noticed(log, monkeypatch):
    monkeypatch.setattr(fingerprint, "CHECKED_IN_FULL", 100)
    tail = read(write(log, numbered(50)))
    append(log, as_lines([plain("user", "more")]).encode())
    (added,) = tail.read()
    log.write_bytes(log.read_bytes().replace(b"more", b"less"))

    assert (added.from_start, said(added.messages)) == (False, [("human", "more")])
    assert tail.read()[0].from_start


def test_broken_lines_are_reported_without_their_text_and_reading_goes_on(log):
    good = as_lines([plain("user", "kept")])
    log.write_text(f'[{{"hush\n{good}hush\n[1]\n{{"role": "hush"}}\n{"[" * 9999}\n{good}')
    tail = read(log)

    assert [m.line for m in tail.messages] == [2, 7]
    assert [line.line for line in tail.broken] == [1, 3, 4, 5, 6]
    assert "hush" not in str(tail.broken)


def test_a_line_over_the_limit_is_reported_and_not_held(log, monkeypatch):
    monkeypatch.setattr(records, "LONGEST_RECORD", 2**18)
    write(log, [plain("user", "a"), plain("user", "x" * 2**24), plain("user", "b")])
    tracemalloc.start()
    tail = read(log)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert said(tail.messages) == [("human", "a"), ("human", "b")]
    assert [(line.line, "limit" in line.cause) for line in tail.broken] == [(2, True)]
    assert peak < 2**23
    assert tail.read() == []


@pytest.mark.parametrize(
    "content",
    [b"", b"\n\n", b'{"type": "summary", "leafUuid": "u"}\n', b'{"type": "new"}\n', b"[]"],
)
def test_a_log_with_no_speech_yet_is_no_error(log, content):
    log.write_bytes(content)
    tail = read(log)

    assert (tail.messages, tail.broken, tail.position.offset) == ([], [], len(content))


@pytest.mark.parametrize(
    ("name", "content", "error", "cause"),
    [
        ("a.jsonl", bytes(range(256)) * 9, UnreadableFile, "binary"),
        ("a.jsonl", b"\0" * 99, UnreadableFile, "binary"),
        ("a.jsonl", b"Dear diary", UnreadableFile, "not JSON"),
        ("a.jsonl", b'{"who": "Ann", "words": "hi"}\n', UnreadableFile, "known format"),
        ("a.jsonl", b'{"type": "human", "content": "hi"}\n', UnreadableFile, "known format"),
        ("a.jsonl.zst", b"\x28\xb5\x2f\xfd" + b"\xff" * 40, UnreadableFile, "Zstandard"),
        ("a.zip", b"PK\x03\x04 and no more", UnreadableFile, "archive"),
        ("a.json", b'{"type": "module"}', NotALog, "known format"),
        ("a.json", b'{\n  "role": "admin"\n}\n', NotALog, "known format"),
        ("a.json", b'{\n  "a": 1 // with a comment in it\n}\n', NotALog, "line 2"),
        ("a.json", b"[1, 2]", NotALog, "known format"),
        ("history.jsonl", b'{"session_id": "s", "ts": 1, "text": "hi"}\n', NotALog, "index"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_log_is_refused_with_the_cause(tmp_path, name, content, error, cause):
    (tmp_path / name).write_bytes(content)

    with pytest.raises(UnreadableFile, match=cause) as refusal:
        read(tmp_path / name)
    assert refusal.type is error


def test_a_cut_export_gives_what_is_whole_and_then_says_so(tmp_path):
    tail = Tail(tmp_path / "conversations.json")
    tail.path.write_text(json.dumps([CHATGPT, CHATGPT])[:-40])
    chunks = read_file(tail.path, Position(), UTC)

    assert len(next(chunks).messages) == 3
    with pytest.raises(UnreadableFile, match="stops short"):
        next(chunks)


def test_a_cut_compressed_log_is_not_taken_for_a_whole_one(log):
    log.write_bytes(packed("zst", numbered(9), log).read_bytes()[:-5])

    with pytest.raises(UnreadableFile, match="stops short"):
        read(log)


def test_compressed_frames_are_joined_and_a_cut_last_line_is_reported(log):
    data = as_lines(numbered(3)).encode()[:-9]
    log.write_bytes(zstandard.compress(data[:50]) + zstandard.compress(data[50:]))
    tail = read(log)

    assert (len(tail.messages), [line.line for line in tail.broken]) == (2, [3])


def test_an_array_is_streamed_across_blocks_and_waits_while_half_written(log, monkeypatch):
    monkeypatch.setattr(json_document, "_BLOCK", 8)
    data = json.dumps(LINE_LOGS["plain"], indent=1).encode()
    tail = Tail(log)
    for end in range(0, len(data) + 7, 7):
        log.write_bytes(data[:end])
        tail.read()

    assert said({m.id: m for m in tail.messages}.values()) == EXCHANGE
    assert (tail.position.offset, tail.broken) == (len(data), [])


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("p/s.jsonl", True),
        ("p/s/subagents/agent-1.JSONL", True),
        ("r.jsonl.zst", True),
        ("export.zip", True),
        ("chats/session.json", True),
        ("p/s/subagents/agent-1.meta.json", False),
        ("p/s/tool-results/out.json", False),
        ("p/._s.jsonl", False),
        ("p/notes.md", False),
    ],
)
def test_side_files_are_not_candidates(path, expected):
    assert is_candidate(Path(path)) is expected


def check_reading(path):
    """Reading may refuse the file. What it gives must be fit to store."""
    with suppress(UnreadableFile):
        tail = read(path)
        for message in tail.messages:
            fields = json.dumps(asdict(message), default=str, ensure_ascii=False)
            assert b"\\u0000" not in fields.encode()
            assert message.text.strip() and message.conversation and len(message.id) == 32
        assert tail.read() == []


@seeded
@given(
    st.sampled_from(list(ALL_LOGS)), st.sampled_from(["lines", "zst", "array", "zip"]), st.data()
)
def test_mangled_bytes_never_crash_a_reader(log, format, kind, data):
    content = packed(kind, ALL_LOGS[format], log).read_bytes()
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(content)))
        end = at + data.draw(st.sampled_from([0, 1, 9, 10**6]))
        content = content[:at] + data.draw(st.binary(max_size=4)) + content[end:]
    log.write_bytes(content)

    with suppress(OSError):  # a damaged archive can point before the start of its file
        check_reading(log)


def places_in(value):
    keys = value if isinstance(value, dict) else range(len(value) * isinstance(value, list))
    for key in list(keys):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


ODD_VALUES = [None, True, -1, 1e308, 10**30, "", "\ud800\0", "9999-12-31T23:59:59.999999Z"]
ODD_VALUES += [[], [[]], [None, 3], {}, {"type": [], "text": {}}, [{"type": {}, "text": 1}]]


@pytest.mark.slow
@pytest.mark.parametrize("format", ALL_LOGS)
def test_no_value_in_any_field_crashes_a_reader(log, format):
    items = copy.deepcopy(ALL_LOGS[format])
    for holder, key in list(places_in(items)):
        original = holder[key]
        for holder[key] in ODD_VALUES:
            log.write_text("".join(json.dumps(item) + "\n" for item in items))
            check_reading(log)
        holder[key] = original


@seeded
@given(st.sampled_from(list(LINE_LOGS)), st.data())
def test_a_cut_line_costs_no_other_line_its_speech(log, format, data):
    lines = as_lines(LINE_LOGS[format]).encode().splitlines()
    index = data.draw(st.integers(0, len(lines) - 1))
    spoken = [m for m in read(write(log, LINE_LOGS[format])).messages if m.role != "tool"]
    lines[index] = lines[index][: data.draw(st.integers(1, len(lines[index]) - 1))]
    log.write_bytes(b"\n".join(lines) + b"\n")
    tail = read(log)

    assert [line.line for line in tail.broken] == [index + 1]
    assert {m.text for m in spoken if m.line != index + 1} <= {m.text for m in tail.messages}
