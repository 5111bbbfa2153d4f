"""Invented logs in each format, and ways to read them."""

import json
from dataclasses import asdict
from datetime import UTC

from grove.capture.logs import read_file
from grove.capture.reading import Position

WHEN = "2026-03-02T09:00:00Z"
ECHO = '<grove-memory project="kiln">\nThe oven is booked.\n</grove-memory>'


def as_lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def write(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_lines(records).encode())
    return path


def append(path, data):
    with path.open("ab") as file:
        file.write(data)


def stored(position):
    return Position(**json.loads(json.dumps(asdict(position), sort_keys=True)))


class Tail:
    """Reads a file again and again, as the daemon does, with the position kept as JSON."""

    def __init__(self, path, zone=UTC):
        self.path, self.zone, self.position = path, zone, Position()
        self.messages, self.broken = [], []

    def read(self):
        chunks = list(read_file(self.path, self.position, self.zone))
        for chunk in chunks:
            self.messages += chunk.messages
            self.broken += chunk.broken
            self.position = stored(chunk.position)
        return chunks


def read(path, zone=UTC):
    tail = Tail(path, zone)
    tail.read()
    return tail


def said(messages):
    return [(message.role, message.text) for message in messages]


def ids(messages):
    return [message.id for message in messages]


def plain(role, content, **fields):
    return {"role": role, "content": content, **fields}


def claude(uuid, kind, content, **fields):
    line = {"type": kind, "uuid": uuid, "sessionId": "s1", "timestamp": WHEN, "cwd": "/src/kiln"}
    return {**line, "message": {"role": kind, "content": content}, **fields}


def text(words):
    return {"type": "text", "text": words}


def tool_use(id, name, **arguments):
    return {"type": "tool_use", "id": id, "name": name, "input": arguments}


def tool_result(id, content, **fields):
    return {"type": "tool_result", "tool_use_id": id, "content": content, **fields}


def codex(kind, at=WHEN, **payload):
    return {"timestamp": at, "type": kind, "payload": payload}


def codex_item(role, *blocks):
    content = [{"type": "input_text", "text": block} for block in blocks]
    return {"type": "message", "role": role, "content": content}


def codex_says(role, *blocks, at=WHEN):
    return codex("response_item", at, **codex_item(role, *blocks))


def pi(second, role, content, **fields):
    message = {"role": role, "content": content, **fields}
    return {"type": "message", "timestamp": f"2026-03-02T09:00:{second:02}Z", "message": message}


def gemini(id, kind, content, **fields):
    return {"id": id, "timestamp": WHEN, "type": kind, "content": content, **fields}


def chatgpt_node(parent, children, role, words, kind="text", **fields):
    content = {"content_type": kind, "parts": words}
    message = {"author": {"role": role}, "content": content, "recipient": "all", **fields}
    return {"parent": parent, "children": children, "message": message}


PI_HEADER = {"type": "session", "id": "p1", "timestamp": WHEN, "cwd": "/src/kiln"}
GEMINI_HEADER = {"sessionId": "g1", "projectHash": "ab", "startTime": WHEN}
GEMINI_CALL = {"id": "t1", "name": "shell", "args": {"command": "ls"}}
GEMINI_RESULT = [{"functionResponse": {"id": "t1", "response": {"output": "glaze.py"}}}]
OPENAI_CALL = {"id": "t1", "function": {"name": "shell", "arguments": '{"command": "ls"}'}}

ASKED, REPLIED = "Café ☕ 𝒳 上 first?", "One file."
EXCHANGE = [("human", ASKED), ("tool", "shell command: ls\n→ glaze.py"), ("agent", REPLIED)]

# Each holds EXCHANGE, among lines that are not speech.
LINE_LOGS = {
    "claude-code": [
        {"type": "file-history-snapshot", "snapshot": {}},
        claude("u1", "user", ASKED),
        claude("a1", "assistant", [tool_use("t1", "shell", command="ls")]),
        {"type": "a-kind-from-the-future"},
        claude("u2", "user", [tool_result("t1", "glaze.py")]),
        claude("a2", "assistant", [{"type": "thinking", "thinking": "Hm."}, text(REPLIED)]),
    ],
    "codex": [
        codex("session_meta", id="c1", cwd="/src/kiln"),
        codex("event_msg", type="task_started", turn_id="turn-0001-0001-0001"),
        codex_says("user", ASKED),
        codex("event_msg", type="user_message", message=ASKED),
        codex("response_item", type="function_call", call_id="t1", **OPENAI_CALL["function"]),
        codex("response_item", type="function_call_output", call_id="t1", output="glaze.py"),
        codex_says("assistant", REPLIED),
        codex("compacted", replacement_history=[codex_item("user", ASKED)]),
    ],
    "pi": [
        PI_HEADER,
        pi(1, "user", [text(ASKED)]),
        pi(2, "assistant", [{"type": "toolCall", **GEMINI_CALL, "arguments": {"command": "ls"}}]),
        pi(3, "toolResult", [text("glaze.py")], toolCallId="t1"),
        {"type": "model_change", "modelId": "small"},
        pi(4, "assistant", [text(REPLIED)]),
    ],
    "gemini": [
        GEMINI_HEADER,
        gemini("m1", "user", [{"text": ASKED}]),
        gemini("m2", "gemini", "", toolCalls=[GEMINI_CALL]),
        gemini("m2", "gemini", "", toolCalls=[{**GEMINI_CALL, "result": GEMINI_RESULT}]),
        gemini("m3", "user", [*GEMINI_RESULT, {"text": "More of the result"}]),
        gemini("m4", "gemini", REPLIED),
        gemini("m4", "gemini", REPLIED),
        {"$set": {"messages": [gemini("copy", "user", ASKED)]}},
    ],
    "plain": [
        plain("system", "Be brief."),
        plain("user", ASKED),
        plain("assistant", None, tool_calls=[OPENAI_CALL]),
        plain("tool", "glaze.py", tool_call_id="t1"),
        plain("assistant", REPLIED),
    ],
}

CHATGPT = {
    "id": "x1",
    "create_time": 1772442000,
    "current_node": "again",
    "mapping": {
        "again": chatgpt_node("ask", [], "assistant", ["Cone six."], create_time=1772442009.5),
        "first": chatgpt_node("search", [], "assistant", ["Cone ten."]),
        "search": chatgpt_node("ask", ["first"], "assistant", ["find()"], recipient="browser"),
        "ask": chatgpt_node(
            "about", ["search", "again"], "user", [{"asset": 1}, "How hot?"], "multimodal_text"
        ),
        "about": chatgpt_node("root", ["ask"], "user", ["I am a potter."], "user_editable_context"),
        "root": {"parent": None, "children": ["about"], "message": None},
    },
}
CLAUDE_AI = {
    "uuid": "y1",
    "created_at": WHEN,
    "chat_messages": [
        {
            "uuid": "m1",
            "sender": "human",
            "text": "How hot?",
            "content": [text("How hot?")],
            "attachments": [{"file_name": "notes.txt", "extracted_content": "Fire slowly."}],
        },
        {
            "uuid": "m2",
            "sender": "assistant",
            "text": "Hm. Cone six.",
            "content": [{"type": "thinking", "thinking": "Hm."}, text("Cone six.")],
        },
        {"uuid": "m3", "sender": "human", "text": "", "content": [text("")]},
    ],
}
