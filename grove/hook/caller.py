"""Which agent runs the hook, and whether a person is there. Each shows it in its own way."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import Any

_HEAD_BYTES = 4_096
_CODEX_HEADER = re.compile(rb'"type": ?"session_meta"')
_CODEX_EXEC = re.compile(rb'"source": ?"exec"')
_PROMPT_FLAG = re.compile(rb"[\s\0](?:-p|--prompt)[\s\0=]")


class CallingAgent:
    """Variables alone would mislead, since one agent may be run from another's shell."""

    def __init__(self, event: dict[str, Any]) -> None:
        self._event = event
        self.log = Path(event.get("transcript_path") or "")

    @property
    def is_gemini(self) -> bool:
        named = os.environ.get("GEMINI_SESSION_ID")
        return named is not None and named == self._event.get("session_id")

    @property
    def is_codex(self) -> bool:
        return "turn_id" in self._event or bool(_CODEX_HEADER.search(self._log_header))

    @property
    def is_headless(self) -> bool:
        """A program reads what the agent prints, so Grove must add nothing to that."""
        if self.is_gemini:
            return not _parent_is_interactive()
        if self.is_codex:
            return bool(_CODEX_EXEC.search(self._log_header))
        if attended := os.environ.get("CLAUDE_CODE_SESSION_ATTENDED"):
            return attended == "0"
        return os.environ.get("CLAUDE_CODE_ENTRYPOINT") == "sdk-cli"

    @property
    def takes_context_at_stop(self) -> bool:
        """Newer versions of Claude Code do, and they show a `block` as a problem."""
        return "CLAUDE_CODE_SESSION_ATTENDED" in os.environ and not self.is_codex

    @cached_property
    def _log_header(self) -> bytes:
        if not os.path.isfile(self.log):  # noqa: PTH113  (Path.is_file raises without permission)
            return b""
        with self.log.open("rb") as file:
            return file.readline(_HEAD_BYTES)


def _parent_is_interactive() -> bool:
    """Gemini CLI tells a hook nothing of its mode, which follows from its terminal and flags."""
    parent = Path(f"/proc/{os.getppid()}")
    try:
        if parent.exists():
            streams = [str((parent / "fd" / number).readlink()) for number in "01"]
            has_a_terminal = all(name.startswith(("/dev/pts/", "/dev/tty")) for name in streams)
            command = (parent / "cmdline").read_bytes()
        else:
            import subprocess

            asked = ["ps", "-o", "tty=", "-o", "args=", "-p", parent.name]
            command = subprocess.run(asked, capture_output=True, check=False).stdout
            has_a_terminal = command.lstrip().startswith(b"tty")
    except OSError:
        return False
    return has_a_terminal and not _PROMPT_FLAG.search(command)
