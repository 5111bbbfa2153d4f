"""No log, however mangled, crashes a reader. Set FUZZ_ROUNDS for a long run."""

import copy
import json
import os
import random

import pytest

from grove.capture.readers import READERS
from grove.core.errors import UnreadableFile
from grove.core.turn_details import TurnDetail
from tests.capture import released_log
from tests.capture.log_samples import (
    CHATGPT,
    CLAUDE_AI,
    LINE_LOGS,
    Tail,
    append,
    claude,
    codex,
    codex_says,
    ids,
    read,
    tool_result,
    tool_use,
)
from tests.capture.other_agents import AIDER, CLINE, COPILOT, CURSOR, OPENCODE, QUESTION

pytestmark = pytest.mark.slow

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "25"))
SECRET = "hunter2hunter2"
REPLY = "send_user_message_question_reply"
STRINGS = [
    *("", " ", "\ud83d", "\0", "0001-01-01T00:00:00Z", "9999-12-31T23:59:59Z", "{", "[", "../.."),
    *("user", "assistant", "Bash", "AskUserQuestion", "TodoWrite", "TaskUpdate", "Edit", "exec"),
    *(
        "<a_b>",
        "</a_b>",
        "<a_b></a_b>",
        "<a>" * 500,
        "[" * 2000,
        "<pasted_content>",
        '{"answers": 1}',
    ),
    f"DB_PASSWORD={SECRET}",
    f"<private>{SECRET}</private>",
    f'claude -p "DB_PASSWORD={SECRET} now"',
]
VALUES = [None, True, 0, -1, 1e300, 2**80, [], {}, [None], [[]], [{}], {"": None}, *STRINGS]
CLAUDE_WORK = [
    claude("a", "assistant", [tool_use("b", "Bash", command="git commit -m 'x'; claude -p 'a b'")]),
    claude("b", "user", [tool_result("b", "[main 1a2b3c4] x")], gitBranch="main"),
    claude("c", "assistant", [tool_use("t", "TaskCreate", subject="Trim")]),
    claude("d", "user", [tool_result("t", "Task #1 created")]),
    claude("e", "assistant", [tool_use("w", "TodoWrite", todos=[{"content": "a", "status": "b"}])]),
    claude("f", "user", [tool_result("w", "ok")]),
    {"type": "pr-link", "sessionId": "s1", "prUrl": "https://example.org/a/b/pull/1"},
]
CODEX_WORK = [
    codex(
        "response_item",
        type="function_call",
        call_id="q",
        name="request_user_input",
        arguments={"questions": [QUESTION]},
    ),
    codex(
        "response_item",
        type="function_call_output",
        call_id="q",
        output={"answers": {"a": {"answers": ["Red"]}}, "metadata": {"exit_code": 0}},
    ),
    codex_says("user", f'<{REPLY}>[{{"question": "a", "answer": "b"}}]</{REPLY}>'),
]
LOGS = LINE_LOGS | {
    "claude-code": [*LINE_LOGS["claude-code"], *released_log.LOG, *CLAUDE_WORK],
    "codex": [*LINE_LOGS["codex"], *CODEX_WORK],
    "chatgpt": [CHATGPT],
    "claude-ai": [CLAUDE_AI],
    "opencode": [OPENCODE],
    "copilot": COPILOT,
    "cursor": CURSOR,
    "cline": CLINE,
    "aider": AIDER,
}


def places_in(value):
    """Each container in a value, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places_in(value[key])


def mangled(log, chance):
    log = json.loads(json.dumps(log))
    for _ in range(chance.randint(1, 5)):
        if places := list(places_in(log)):
            container, key = chance.choice(places)
            step = chance.random()
            if step < 0.15:
                del container[key]
            elif step < 0.4 and isinstance(container[key], str):
                container[key] += " " + chance.choice(STRINGS)
            else:
                container[key] = copy.deepcopy(chance.choice(VALUES))
    return log


def as_bytes(record, format):
    if format == "aider":
        return str(record).encode(errors="replace")
    return json.dumps(record).encode() + b"\n"


def test_each_reader_is_fuzzed():
    assert LOGS.keys() == READERS.keys()


@pytest.mark.parametrize("format", LOGS)
def test_a_mangled_log_is_read_or_refused(tmp_path, format):
    for seed in range(ROUNDS):
        path = tmp_path / f"{seed}.jsonl"
        tail = Tail(path)
        path.touch()
        try:
            for record in mangled(LOGS[format], random.Random(seed)):
                append(path, as_bytes(record, format))
                tail.read()
            whole = read(path).messages
        except UnreadableFile:
            continue

        assert ids(whole) == ids(read(path).messages), seed
        for message in [*whole, *tail.messages]:
            assert message.text.strip(), seed
            assert SECRET not in message.all_text, seed
            assert "\0" not in "".join([message.text, *message.detail.texts()]), seed
            assert (
                TurnDetail.model_validate_json(message.detail.model_dump_json()) == message.detail
            )
            f"{message.id}{message.conversation}{message.speaker}{message.text}".encode()
        path.unlink()
