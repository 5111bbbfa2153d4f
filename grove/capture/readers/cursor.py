"""Cursor's agent transcripts. They hold no ids, no tool results and no folder."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta, timezone
from functools import cached_property
from pathlib import Path

from grove.capture.readers.base import Reader, Role, part_id
from grove.capture.readers.identity import digest
from grove.capture.readers.plain_ids import PlainIds
from grove.capture.readers.tools import Call, rendered
from grove.capture.readers.values import Json, as_object, as_objects, as_text, inside, text_of
from grove.core.redaction.text import without_element

_TRANSCRIPTS = "agent-transcripts"
_ROLES: dict[str, Role] = {"user": "human", "assistant": "agent"}
_TIME = re.compile(r"\w+, (.{10,30}) \(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)")
_NOT_IN_A_NAME = re.compile(r"[^A-Za-z0-9]+")
_HIDDEN_REASONING = "[REDACTED]"


class CursorReader(Reader):
    """Reads one Cursor transcript."""

    format = "cursor"
    names_agent = True

    @staticmethod
    def claims(record: Json) -> bool:
        content = as_object(record.get("message")).get("content")
        is_message = "role" in record and isinstance(content, list | str)
        return is_message and record.keys().isdisjoint(("content", "conversation", "project"))

    @cached_property
    def _plain_ids(self) -> PlainIds:
        return PlainIds(self.state)

    def read(self, record: Json) -> None:
        role, message = _ROLES.get(as_text(record.get("role"))), as_object(record.get("message"))
        if role is None:
            return
        if "content" not in message:
            self.complain("The message has no content.")
            return
        dump = rendered(message)
        self._plain_ids.reach(role, dump, None, None)
        former_id, first = self._plain_ids.next_id(role, dump), len(self.messages)
        if not self.state.get("conversation"):
            self._locate()
        # Two chats may open with the same words, so the file's name is part of the id.
        id = digest(self.format, self.state["conversation"], former_id)
        if role == "human":
            self._read_prompt(id, text_of(message["content"]))
        else:
            self._read_reply(id, message["content"])
        if len(self.messages) > first:
            self.messages[first] = replace(self.messages[first], repeats=(former_id,))

    def _locate(self) -> None:
        """The path is `projects/FOLDER/agent-transcripts/ID/[subagents/]ID.jsonl`."""
        transcripts = next((up for up in self.path.parents if up.name == _TRANSCRIPTS), None)
        if transcripts is None:
            self.begin(f"{self.format}:{self._plain_ids.first_message}")
            return
        name, folder = self.path.stem, self.path.parent
        self.state["subagent"] = folder.name == "subagents"
        self.begin(f"{folder.parent.name}:agent-{name}" if self.state["subagent"] else name)
        flattened = transcripts.parent.name
        self.work_in(str(_folder_named(flattened, Path(self.path.anchor)) or f"/{flattened}"))

    def _read_prompt(self, id: str, text: str) -> None:
        if moment := _written_time(inside(text, "timestamp")):
            self.state["started"] = moment.isoformat()
        self.set_time(None)
        if self.state.get("subagent"):
            return
        # The rest is context that Cursor added, which may quote the tag.
        _, tag, query = text.rpartition("<user_query>")
        typed = query.rpartition("</user_query>")[0] if tag else ""
        self.hear(id, typed or without_element(text, "timestamp"))

    def _read_reply(self, id: str, content: object) -> None:
        self.set_time(None)
        text = text_of(content).strip().removesuffix(_HIDDEN_REASONING)
        self.say(id, "agent", text, "subagent" if self.state.get("subagent") else "")
        calls = [block for block in as_objects(content) if block.get("type") == "tool_use"]
        for number, block in enumerate(calls, 1):
            call = Call("", as_text(block.get("name")), block.get("input"))
            self.report_tool(part_id(id, number), call, "")


def _written_time(text: str) -> datetime | None:
    """As in `Monday, Aug 24, 2026, 3:01 PM (UTC-5)`."""
    if not (written := _TIME.fullmatch(text)):
        return None
    clock, sign, hours, minutes = written.groups()
    offset = timedelta(hours=int(hours or 0), minutes=int(minutes or 0))
    try:
        zone = timezone(-offset if sign == "-" else offset)
        return datetime.strptime(clock, "%b %d, %Y, %I:%M %p").replace(tzinfo=zone)
    except ValueError:
        return None


def _folder_named(flattened: str, within: Path) -> Path | None:
    """Cursor writes a path with `-` for all punctuation, so only the disk can undo that."""
    with suppress(OSError):
        for entry in sorted(within.iterdir()):
            name = _NOT_IN_A_NAME.sub("-", entry.name).strip("-")
            if name == flattened and entry.is_dir():
                return entry
            leads_there = name and flattened.startswith(f"{name}-")
            if leads_there and (found := _folder_named(flattened[len(name) + 1 :], entry)):
                return found
    return None
