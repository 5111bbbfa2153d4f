"""Edits JSON as text, so that its comments and layout stay, and an edit can be undone exactly."""

import json
import re
from typing import Any, NamedTuple

_STRING = r'"(?:[^"\\]|\\.)*+"'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*(?s:.*?)\*/")
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])")
_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_INDENT = re.compile(r'^[ \t]+(?=")', re.MULTILINE)
_DECODER = json.JSONDecoder()


def parsed(text: str, *, comments: bool) -> Any:
    """With `comments`, trailing commas are allowed too. An empty file is an empty object."""
    strict = _strict(text) if comments else text
    return json.loads(strict) if strict.strip() else {}


def edited(text: str, data: dict[str, Any]) -> str:
    """The text, changed only where `data` differs from it."""
    if not _strict(text).strip():
        text += "\n{}\n" if text.strip() else "{}\n"
    document = _Document(text)
    start, end, old = document.value_at(0)
    return text[:start] + document.rewritten(start, end, old, data) + text[end:]


class _Member(NamedTuple):
    """One entry of an object or a list, by its offsets in the text."""

    key: str | None
    after: int  # the end of the entry before it, or of the opening bracket
    start: int
    value_start: int
    end: int
    value: Any


class _Document:
    def __init__(self, text: str) -> None:
        self._text = text
        self._strict = _strict(text)
        indent = _INDENT.search(self._strict)
        self._indent = indent[0] if indent else "  "

    def value_at(self, offset: int) -> tuple[int, int, Any]:
        """The start, the end and the meaning of the next value."""
        start = self._next(offset)
        value, end = _DECODER.raw_decode(self._strict, start)
        return start, end, value

    def rewritten(self, start: int, end: int, old: Any, new: Any) -> str:
        if old == new:
            return self._text[start:end]
        if type(old) is not type(new) or not isinstance(new, dict | list):
            return json.dumps(new, ensure_ascii=False)
        members = self._members(start, is_object=isinstance(old, dict))
        kept, added = _matched(members, new)
        tail = self._text[members[-1].end if members else start + 1 : end - 1]
        body, first_kept = "", min(kept, default=None)
        for member in members:
            lead = self._text[member.after : member.start]
            if member.start not in kept or member.start == first_kept:
                lead = self._without_comma(member)
            if member.start in kept:
                value = self.rewritten(
                    member.value_start, member.end, member.value, kept[member.start]
                )
                body += lead + self._text[member.start : member.value_start] + value
            elif lead.strip():  # a comment that stood before it
                ends_the_body = member.start > max(kept, default=0) and "\n" in tail
                body += lead.rstrip() if ends_the_body else lead
        if added:
            body, tail = self._appended(body, tail, added, start, members if kept else [])
        elif not kept and not (body + tail).strip(" \t\n,"):
            tail = ""
        return self._text[start] + body + tail + self._text[end - 1]

    def _appended(
        self,
        body: str,
        tail: str,
        added: list[tuple[str | None, Any]],
        start: int,
        others: list[_Member],
    ) -> tuple[str, str]:
        """New entries follow the layout of the others: one a line, or all on one."""
        margin = self._margin(start)
        on_one_line = bool(others) and "\n" not in self._text[start : others[-1].start] + tail
        inner = self._margin(others[-1].start) if others else margin + self._indent
        # A comment after the last entry stays with it.
        comment = "" if tail.lstrip().startswith(",") else tail.rstrip()
        separator = ("," if others else "") + comment
        for key, value in added:
            entry = json.dumps(
                value, indent=None if on_one_line else self._indent, ensure_ascii=False
            )
            if key is not None:
                entry = f"{json.dumps(key, ensure_ascii=False)}: {entry}"
            body += separator + (
                f" {entry}" if on_one_line else f"\n{entry}".replace("\n", f"\n{inner}")
            )
            separator = ","
        tail = tail.removeprefix(comment)
        return body, tail if others or "\n" in tail else f"\n{margin}"

    def _members(self, start: int, *, is_object: bool) -> list[_Member]:
        members: list[_Member] = []
        after = start + 1
        while self._strict[first := self._next(after)] not in "]}":
            key, offset = _DECODER.raw_decode(self._strict, first) if is_object else (None, first)
            members.append(_Member(key, after, first, *self.value_at(offset)))
            after = members[-1].end
        return members

    def _without_comma(self, member: _Member) -> str:
        comma = self._strict.find(",", member.after, member.start)
        if comma < 0:
            return self._text[member.after : member.start]
        return self._text[member.after : comma] + self._text[comma + 1 : member.start]

    def _next(self, offset: int) -> int:
        gap = _BETWEEN_VALUES.match(self._strict, offset)
        return gap.end() if gap else offset

    def _margin(self, offset: int) -> str:
        line = self._text[self._text.rfind("\n", 0, offset) + 1 : offset]
        return line[: len(line) - len(line.lstrip())]


def _matched(
    members: list[_Member], new: Any
) -> tuple[dict[int, Any], list[tuple[str | None, Any]]]:
    """The new value of each member that stays, by its start; and the entries to append."""
    if isinstance(new, dict):
        keys = {member.key for member in members}
        kept = {member.start: new[member.key] for member in members if member.key in new}
        return kept, [(key, value) for key, value in new.items() if key not in keys]
    kept, waiting = {}, list(new)
    to_remove = len(members) - len(new)
    for member in members:
        if to_remove > 0 and waiting[:1] != [member.value]:
            to_remove -= 1
        elif waiting:
            kept[member.start] = waiting.pop(0)
    return kept, [(None, value) for value in waiting]


def _strict(text: str) -> str:
    """Comments and trailing commas become spaces, so every offset still holds."""
    for pattern in (_COMMENT, _TRAILING_COMMA):
        text = pattern.sub(lambda found: found[1] or re.sub(".", " ", found[0]), text)
    return text
