"""Which agent runs the hook, and whether a person is there. Each shows it in its own way."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import Any

_HEAD_BYTES = 4_096
_CODEX_HEADER = re.compile(rb'"type": ?"session_meta"')
_CODEX_EXEC = re.compile(rb'"source": ?"exec"')
_CODEX_EXEC_COMMAND = re.compile(rb"(?:^|/)codex[\w.-]*[\s\0](?:.*[\s\0])?(?:exec|e)[\s\0]", re.S)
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
            # The log tells only how the conversation began, and `codex exec` may resume any.
            return bool(_CODEX_EXEC.search(self._log_header)) or _is_run_by_codex_exec()
        if attended := os.environ.get("CLAUDE_CODE_SESSION_ATTENDED"):
            return attended == "0"
        return os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk-")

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


def _is_run_by_codex_exec() -> bool:
    """A shell may stand between Codex and its hook."""
    try:
        grandparent, command = _process(os.getppid())
        return any(map(_CODEX_EXEC_COMMAND.search, (command, _process(grandparent)[1])))
    except (OSError, ValueError):
        return False


def _process(pid: int) -> tuple[int, bytes]:
    """Its parent, and its command line."""
    if (folder := Path(f"/proc/{pid}")).exists():
        parent = (folder / "stat").read_bytes().rpartition(b")")[2].split()[1]
        return int(parent), (folder / "cmdline").read_bytes()
    parent, _, command = _ps("ppid", pid).partition(b" ")
    return int(parent), command


def _ps(column: str, pid: int) -> bytes:
    """The column and the command line, where there is no /proc."""
    import subprocess

    asked = ["ps", "-o", f"{column}=", "-o", "args=", "-p", str(pid)]
    return subprocess.run(asked, capture_output=True, check=False).stdout.lstrip()


def _parent_is_interactive() -> bool:
    """Gemini CLI tells a hook nothing of its mode, which follows from its terminal and flags."""
    parent = Path(f"/proc/{os.getppid()}")
    try:
        if parent.exists():
            streams = [str((parent / "fd" / number).readlink()) for number in "01"]
            has_a_terminal = all(name.startswith(("/dev/pts/", "/dev/tty")) for name in streams)
            command = (parent / "cmdline").read_bytes()
        else:
            command = _ps("tty", os.getppid())
            has_a_terminal = command.startswith(b"tty")
    except OSError:
        return False
    return has_a_terminal and not _PROMPT_FLAG.search(command)
