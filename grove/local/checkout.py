"""What a brief needs to know of the checkout that an agent works in. Standard library only."""

import re
from contextlib import suppress
from pathlib import Path

from grove.local.encodings import decode
from grove.local.file_hashes import checkout_root

MOST_INSTRUCTIONS = 200_000  # characters
_INSTRUCTION_FILES = ("AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md")
_ON_A_BRANCH = "ref: refs/heads/"
_LINE_NUMBER = re.compile(
    r"(?::|#L)(\d{1,9})(?:[-:,]L?\d{1,9})?:?$|(?<=\w)\((\d{1,9}),\d{1,9}\):?$"
)


def split_line_number(text: str) -> tuple[str, int | None]:
    """Of `app.py:12`, as editors, compilers and links write it. A range stands for its start."""
    number = _LINE_NUMBER.search(text)
    return (text[: number.start()], int(number[1] or number[2])) if number else (text, None)


def branch_of(folder: Path) -> str | None:
    """None outside a repository, and for a detached head."""
    root = checkout_root(folder)
    git = root / ".git"
    if pointer := _text(git):  # in a worktree it is a file
        git = root / pointer.removeprefix("gitdir:").strip()
    head = _text(git / "HEAD").strip()
    return head.removeprefix(_ON_A_BRANCH)[:500] if head.startswith(_ON_A_BRANCH) else None


def surroundings(folder: Path) -> dict[str, str | None]:
    """The fields of a request for a brief."""
    folders = dict.fromkeys([checkout_root(folder), folder])
    texts = [_text(each / name) for each in folders for name in _INSTRUCTION_FILES]
    instructions = "\n\n".join(filter(None, texts))[:MOST_INSTRUCTIONS]
    return {"branch": branch_of(folder), "instructions": instructions}


def _text(path: Path) -> str:
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return decode(file.read(MOST_INSTRUCTIONS))
    return ""
