"""Writes the demo's conversations as the agents themselves would log them."""

import json
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from grove.core.times import iso

_BETWEEN_TURNS = timedelta(seconds=40)


class _Utterance(NamedTuple):
    role: str
    speaker: str
    text: str
    at: str


def write_log(folder: Path, number: int, sitting: dict[str, Any], began: datetime) -> None:
    session, project = f"demo-{number:02d}", sitting["project"]
    turns = [
        _Utterance(
            "assistant" if who == "agent" else "user", who, text, iso(began + n * _BETWEEN_TURNS)
        )
        for n, (who, text) in enumerate(sitting["turns"])
    ]
    lines = _FORMATS[sitting["format"]](session, project, turns)
    folder.mkdir(parents=True, exist_ok=True)
    text = "".join(json.dumps(line) + "\n" for line in lines)
    (folder / f"{session}-{sitting['format']}.jsonl").write_text(text, encoding="utf-8")


def _plain(session: str, project: str, turns: list[_Utterance]) -> Iterator[dict[str, Any]]:
    for turn in turns:
        line = {"role": turn.role, "name": turn.speaker, "content": turn.text}
        yield line | {"timestamp": turn.at, "conversation": session, "project": project}


def _claude_code(session: str, project: str, turns: list[_Utterance]) -> Iterator[dict[str, Any]]:
    for number, turn in enumerate(turns):
        yield {
            "type": turn.role,
            "uuid": f"{session}-{number}",
            "sessionId": session,
            "timestamp": turn.at,
            "cwd": f"/demo/{project}",
            "message": {"role": turn.role, "content": [{"type": "text", "text": turn.text}]},
        }


def _codex(session: str, project: str, turns: list[_Utterance]) -> Iterator[dict[str, Any]]:
    meta = {"id": session, "cwd": f"/demo/{project}"}
    yield {"timestamp": turns[0].at, "type": "session_meta", "payload": meta}
    for turn in turns:
        block = {"type": "input_text" if turn.role == "user" else "output_text", "text": turn.text}
        payload = {"type": "message", "role": turn.role, "content": [block]}
        yield {"timestamp": turn.at, "type": "response_item", "payload": payload}


_FORMATS = {"plain": _plain, "claude-code": _claude_code, "codex": _codex}
