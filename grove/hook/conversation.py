"""What the hook remembers of one conversation. It holds ids and counts, and no one's words."""

import hashlib
import json
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from grove.local.files import read_state, replacing

KEPT_SECONDS = 30 * 86_400  # as long as Claude Code keeps a log that can be resumed
_SUBAGENT_EVENTS = ("SubagentStart", "BeforeTool")
_TRIES_FOR_A_BRIEF = 3
_MOST_SHOWN = 10_000  # what recall's `exclude` takes


class HookState:
    """What one conversation has been shown and is still owed, kept in a small file."""

    def __init__(self, home: Path, id: str) -> None:
        self.id = id
        # A hash, since the id comes from outside and may be anything but a file's name.
        name = hashlib.sha256(id.encode(errors="backslashreplace")).hexdigest()[:32]
        self._path = home / "hooks" / f"{name}.json"
        saved = read_state(self._path)
        self.shown: list[str] = saved.get("shown", [])
        self.prompts: int = saved.get("prompts", 0)
        self.started_at: float | None = saved.get("started_at")
        self.prompted_at: float | None = saved.get("prompted_at")
        self.log_offset: int = saved.get("log_offset", 0)
        self.effort: int = saved.get("effort", 0)  # since the last reminder or directive
        self.reminders: int = saved.get("reminders", 0)
        self.compacted_at: str | None = saved.get("compacted_at")
        self.snapshot: str | None = saved.get("snapshot")  # the hash of Gemini CLI's last summary
        self.briefed: bool = saved.get("briefed", False)
        self.tries_for_a_brief: int = saved.get("tries_for_a_brief", 0)  # still to be made
        self.told_of_outage: bool = saved.get("told_of_outage", False)

    @classmethod
    def of(cls, home: Path, event: dict[str, Any]) -> Self:
        """A subagent has a state of its own, since it sees nothing that its parent was shown."""
        named = event.get("session_id") or event.get("transcript_path") or folder_of(event)
        subagent = event.get("agent_id") or event["hook_event_name"] in _SUBAGENT_EVENTS
        return cls(home, f"{named}:agent-{subagent}" if subagent else str(named))

    def compacted(self) -> None:
        """The agent no longer has what it was shown, nor its own earlier turns."""
        self.shown = []
        self.briefed = False
        self.owe_a_brief()
        self.compacted_at = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 1))

    def owe_a_brief(self) -> None:
        """It is tried at each prompt, but not for ever: one that is too slow costs the recall."""
        self.tries_for_a_brief = _TRIES_FOR_A_BRIEF

    def saw(self, ids: list[str]) -> None:
        self.shown = list(dict.fromkeys([*self.shown, *ids]))[-_MOST_SHOWN:]

    def save(self) -> None:
        """In one step, but without waiting for the disk: losing it only repeats an item."""
        self.started_at = self.started_at or time.time()
        state = {name: value for name, value in vars(self).items() if name not in ("id", "_path")}
        for folder in (self._path.parent.parent, self._path.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(self._path, durable=False) as file:
            file.write(json.dumps(state).encode())

    def prune_others(self) -> None:
        oldest = time.time() - KEPT_SECONDS
        with suppress(OSError):
            for path in self._path.parent.iterdir():
                if path.stat().st_mtime < oldest:
                    path.unlink()


def folder_of(event: dict[str, Any]) -> Path:
    return Path(event.get("cwd") or ".").absolute()
