"""Aider's `.aider.chat.history.md`, which holds all the chats of one repository.

A typed line opens with `#### ` and a line of Aider's own with `> `. The rest is the model's.
"""

import re
from functools import cached_property

from grove.capture.readers.base import Reader, Role
from grove.capture.readers.identity import digest
from grove.capture.readers.tools import Call, calls_grove
from grove.capture.readers.values import Json, as_text
from grove.capture.readers.written_lines import replaced_blocks
from grove.capture.reading import BrokenLine, Message
from grove.capture.text_lines import AIDER_HEADING, AIDER_HISTORY, LINE
from grove.core.turn_details import Commit, Edit, TurnKind

_MARKED = re.compile(r"(####|>)(?: |$)")
_PADDING = "  "
_EDIT = re.compile(r"Applied edit to (.+)")
_COMMIT = re.compile(r"Commit ([0-9a-f]{7,40}) (.+)")
_COMMAND = re.compile(r"Running (.+)")
_CHAT_COMMAND = re.compile(r"/(?:ask|code|architect|context)\s+")
_SHELL_ESCAPE = re.compile(r"/(?:run|test) |!")
_THINKING = re.compile(r"\A<(thinking-content-\w+)>.*?</\1>", re.DOTALL)


class AiderReader(Reader):
    """Aider appends each message whole, so the end of the file also ends a message."""

    format = "aider"
    names_agent = True
    _role: Role = "agent"
    _first_line = 0

    @staticmethod
    def claims(record: Json) -> bool:
        return as_text(record.get(LINE)).startswith(AIDER_HEADING)

    @cached_property
    def _lines(self) -> list[str]:
        """Those of the message that is being read."""
        return []

    def read(self, record: Json) -> None:
        line = as_text(record.get(LINE))
        if line.startswith(AIDER_HEADING):
            self._begin_chat(line.removeprefix(AIDER_HEADING).strip())
        elif self.state.get("in_notice") and not _MARKED.match(line):
            self.state["in_notice"] = not line.endswith(_PADDING)
        elif not (mark := self._mark_of(line)):
            self._add_line("agent", line)
        elif mark[1] == "####":
            self.state.update(in_notice=False, just_begun=False)
            self._add_line("human", line[mark.end() :].rstrip())
        else:
            self._end_message()
            # The first notice is the command line, which may span lines.
            may_go_on = self.state.pop("just_begun", False) or self.state.get("padded")
            self.state["in_notice"] = bool(may_go_on) and not line.endswith(_PADDING)
            self._read_notice(line[mark.end() :].strip())

    def may_take_back(self) -> bool:
        return bool(self._lines)

    def drain(self) -> tuple[list[Message], list[BrokenLine]]:
        self._end_message()
        return super().drain()

    def _begin_chat(self, started: str) -> None:
        self._end_message()
        self.state.update(in_notice=False, just_begun=True)
        self.begin(f"{self.format}:{digest(started)[:16]}", started)
        self.occurrences.enter(started)
        if self.path.name == AIDER_HISTORY:
            self.work_in(str(self.path.parent))

    def _mark_of(self, line: str) -> re.Match[str] | None:
        """A model writes headings and quotations too, but only Aider pads its lines."""
        mark = _MARKED.match(line)
        if mark and line.endswith(_PADDING):
            self.state["padded"] = True
            return mark
        in_a_reply = self._role == "agent" and bool(self._lines)
        if not (mark and self.state.get("padded")):
            return mark  # an editor has trimmed the file
        return None if in_a_reply or mark[1] == "####" else mark

    def _add_line(self, role: Role, line: str) -> None:
        if role != self._role:
            self._end_message()
        if not self._lines:
            self._role, self._first_line = role, self._record.line
        if self._lines or line.strip():
            self._lines.append(line)

    def _end_message(self) -> None:
        text = "\n".join(self._lines).strip()
        self._lines.clear()
        if not text:
            return
        current, self._record = self._record, self._record._replace(line=self._first_line)
        self.set_time(None)
        if self._role == "human":
            self._read_prompt(text)
        else:
            self.say(self._id("agent", text), "agent", _THINKING.sub("", text))
            self.state["hunks"] = _hunks_by_file(text)
        self._record = current

    def _read_prompt(self, text: str) -> None:
        # The words after /ask and its kin are logged a second time, alone.
        if self.state.pop("passed_on", None) == digest(text) or text == "<blank>":
            return
        if command := _CHAT_COMMAND.match(text):
            self.state["passed_on"] = digest(text[command.end() :])
        shell = _SHELL_ESCAPE.match(text)
        is_command = bool(shell) or (text.startswith("/") and not command)
        is_bare = is_command and not shell and len(text.split()) == 1
        if not (is_bare or (shell and calls_grove(Call("", "shell", text[shell.end() :])))):
            self.hear(self._id("human", text), text, kind=is_command and TurnKind.COMMAND)

    def _read_notice(self, text: str) -> None:
        """Only what tells of work is kept."""
        self.set_time(None)
        if edit := _EDIT.fullmatch(text):
            call = Call("", "edit", {"path": edit[1]})
            hunks = self.state.get("hunks", {}).get(digest(edit[1]), ())
            edits = [Edit(path=edit[1], hunks=hunks)]
            self.report_tool(self._id("tool", text), call, "Applied", edits=edits)
        elif command := _COMMAND.fullmatch(text):
            self.report_tool(self._id("tool", text), Call("", "shell", command[1]), "")
        elif commit := _COMMIT.fullmatch(text):
            commits = (Commit(hash=commit[1], subject=commit[2]),)
            self.say(self._id("tool", text), "tool", text, "git", commits=commits)

    def _id(self, *content: str) -> str:
        return self.occurrences.next_id(self.format, *content)


def _hunks_by_file(reply: str) -> dict[str, list[str]]:
    """By a hash of the file's name, which stands alone on a line above its block."""
    found: dict[str, list[str]] = {}
    name = ""
    for lead, hunk in replaced_blocks(reply):
        lines = [line for line in lead.split("\n") if line.strip() and not line.startswith("```")]
        name = lines[-1].strip(" `*:") if lines else name
        if hunk:
            found.setdefault(digest(name), []).append(hunk)
    return found
