"""What the server says of itself. Light: it is sent before any library is loaded."""

from pathlib import Path
from typing import Any

NAME = "grove"
PENDING_PROMPT = "pending"
_ONLY_FOR_WRITERS = ("- Save", "- Show")


def shipped_text(name: str) -> str:
    return (Path(__file__).parent / "texts" / name).read_text(encoding="utf-8").strip()


def instructions(*, read_only: bool) -> str:
    """The first line stands for the whole, since Codex shows no other."""
    first, *lines = shipped_text("instructions.txt").split("\n")
    if read_only:
        first = first.partition(", `remember`")[0] + "."
        lines = [line for line in lines if not line.startswith(_ONLY_FOR_WRITERS)]
    return "\n".join([first, *lines])


def prompts(*, read_only: bool) -> list[dict[str, Any]]:
    """As they go over the wire."""
    pending = {
        "name": PENDING_PROMPT,
        "title": "Update memory",
        "description": "Has the agent keep, reword or drop what Grove noted from past "
        "conversations.",
        "arguments": [{"name": "project", "description": "Default: the current one. * for all."}],
    }
    return [] if read_only else [pending]
