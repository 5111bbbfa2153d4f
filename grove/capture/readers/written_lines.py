"""The lines that a tool call wrote, hashed from the whole call before its text is clipped."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from grove.capture.readers.changed_files import patch_in, path_edited
from grove.capture.readers.script_edits import Change, changes_by
from grove.capture.readers.tools import Call, Result, command_of
from grove.capture.readers.values import Json, as_object, as_objects, as_text
from grove.core.line_hashes import bare_lines, hunk_of
from grove.core.redaction.text import without_long_spans
from grove.core.turn_details import Edit

_OLD_FIELDS = ("old_string", "oldString", "old_str", "oldText", "old_text")
_NEW_FIELDS = (
    *("new_string", "newString", "new_str", "newText", "new_text"),
    *("insert_text", "new_source", "code_edit"),
)
_WHOLE_FIELDS = ("content", "contents", "file_text")
_SEARCH = re.compile(r"^[<-]{3,} SEARCH>?\s*$", re.MULTILINE)
_DIVIDER = re.compile(r"^={3,}\s*$", re.MULTILINE)
_REPLACE = re.compile(r"^[>+]{3,} REPLACE>?\s*$", re.MULTILINE)
_PATCH_SECTION = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)\n?", re.MULTILINE)
_MOVE = re.compile(r"\*\*\* Move to: (.+)")
_HUNK_START = re.compile(r"^@@.*", re.MULTILINE)
_HERE_DOCUMENT = re.compile(r"""<<-? ?["']?(\w{1,40})["']?""")
_COPIED_TO = re.compile(r"""\b(?:cat\b[^>|;&]{0,60}(>>?)|tee( -a)? ) ?["']?([^\s"'<>|;&$]+)""")
# Only a whole path: a log may give the folder that a command began in, or the one it ended in.
_ENTERED = re.compile(r"""(?:^|[;&(] ?)cd ["']?(~?/[^\s"';&|)$]*)""")
_EXITED = re.compile(r"exit(?:ed with)? code", re.IGNORECASE)  # so it was run, and not forbidden
_NOT_WRITTEN = re.compile(r'File "<stdin>"|Permission denied|Read-only file system')
_LONGEST_OPENING = 1_000  # of the line that opens a here-document
_MOST_HUNKS = 200


def edits_made(call: Call, result: Result) -> Iterator[Edit]:
    """With each path as the call wrote it."""
    fields = as_object(call.arguments)
    if path := path_edited(call):
        if result.diff:
            yield _edit(path, map(_diffed, result.diff))
        elif whole := _first_text(fields, _WHOLE_FIELDS):
            yield _edit(path, [_replaced("", whole)], whole=True)
        else:
            yield _edit(path, _replacements(fields))
    elif patch := patch_in(call):
        yield from _patched(patch)
    elif "<<" in (command := command_of(call.arguments)):
        yield from _here_documents(command)


def edits_before_failing(call: Call, result: Result) -> Iterator[Edit]:
    """One command often writes a file and then runs the tests, and only those fail."""
    command = command_of(call.arguments)
    ends = [f"\n{name}" for name in _HERE_DOCUMENT.findall(command)]
    goes_on = ends and not command.rstrip().endswith(ends[-1])
    if goes_on and _EXITED.search(result.text[:300]) and not _NOT_WRITTEN.search(result.text):
        yield from _here_documents(command)


def replaced_blocks(text: str) -> Iterator[tuple[str, str]]:
    """For each SEARCH/REPLACE block: the text that leads up to it, and its hunk."""
    lead, *blocks = _SEARCH.split(text)
    for block in blocks:
        replacement, *after = _REPLACE.split(block, maxsplit=1)
        old, *new = _DIVIDER.split(replacement, maxsplit=1)
        yield lead, _replaced(old, "".join(new))
        lead = "".join(after)


def _edit(path: str, hunks: Iterable[str], *, whole: bool = False) -> Edit:
    return Edit.model_construct(
        path=path, hunks=tuple(filter(None, hunks))[:_MOST_HUNKS], whole=whole
    )


def _first_text(fields: Json, names: tuple[str, ...]) -> str:
    return next((text for name in names if (text := as_text(fields.get(name)))), "")


def _replacements(fields: Json) -> Iterator[str]:
    for change in as_objects(fields.get("edits")) or [fields]:
        yield _replaced(_first_text(change, _OLD_FIELDS), _first_text(change, _NEW_FIELDS))
    yield from (hunk for _, hunk in replaced_blocks(as_text(fields.get("diff"))))


def _replaced(old: str, new: str) -> str:
    """A line that the old text had too is only kept, however it is laid out now."""
    lines = list(filter(None, bare_lines(without_long_spans(new))))
    if not old:
        return hunk_of(lines, [True] * len(lines))
    before = Counter(bare_lines(old))
    added = []
    for line in lines:
        added.append(before[line] <= 0)
        before[line] -= 1
    return hunk_of(lines, added)


def _diffed(diff: str) -> str:
    """For one hunk of a unified diff."""
    marked = [line for line in bare_lines(_with_context_marked(diff)) if len(line) > 1]
    removed = Counter(line[1:] for line in marked if line.startswith(b"-"))
    lines, added = [], []
    for line in marked:
        if line.startswith(b"+"):
            added.append(removed[line[1:]] <= 0)
            removed[line[1:]] -= 1
        elif line.startswith(b"="):
            added.append(False)
        else:
            continue
        lines.append(line[1:])
    return hunk_of(lines, added)


def _with_context_marked(diff: str) -> str:
    """The space that marks a line of context would go with the rest of the layout."""
    return without_long_spans(f"\n{diff}").replace("\n ", "\n=")


def _patched(patch: str) -> Iterator[Edit]:
    _, *parts = _PATCH_SECTION.split(patch)
    for action, path, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        moved = _MOVE.match(body)
        hunks = map(_diffed, _HUNK_START.split(body))
        yield _edit((moved[1] if moved else path).strip(), hunks, whole=action == "Add")


def _here_documents(command: str) -> Iterator[Edit]:
    """Such as `cat > app.py <<EOF`, or a script given to Python so."""
    lines, folder = iter(command.split("\n")), ""
    for line in lines:
        opening = line[:_LONGEST_OPENING]
        document = _HERE_DOCUMENT.search(opening)
        for entered in _ENTERED.findall(opening[: document.start()] if document else opening):
            folder = entered
        if not document:
            continue
        body = []
        for inner in lines:
            if inner.strip() == document[1]:
                break
            body.append(inner)
        if target := _COPIED_TO.search(opening):
            appends = target[1] == ">>" or bool(target[2])
            changes = [Change(target[3], "", "\n".join(body), whole=not appends)]
        else:
            changes = changes_by("\n".join(body)) if "python" in opening else []
        for path, old, new, whole in changes[:_MOST_HUNKS]:
            yield _edit(posixpath.join(folder, path), [_replaced(old, new)], whole=whole)
