"""The parts that turns play in a piece of work: the request, the reply, and what changed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from grove.core.turn_details import Commit, TurnKind
from grove.core.turns import Turn

_TELLING_WORDS = 4
_TELLING_CHARACTERS = 30
_TELLING_UNSPACED = 10  # characters, in a script that puts no spaces between words
# A short request that only wraps up, or waves on, the work before it.
_FIRST_UNSPACED = 0x0E00  # Thai. Most scripts after it put no space between words.
_FOLLOWS_UP = re.compile(
    r"(?:(?:ok(?:ay)?|yes|yeah|great|good|nice|perfect|thanks|looks good|now|then|and|please|pls"
    r"|can you)\W+)*"
    r"(?:commit|push|go ahead|continue|proceed|keep going"
    r"|(?:open|create|make) (?:a |the )?p(?:r|ull))"
    r"\b\S*(?: +\S+){0,8}",
    re.IGNORECASE,
)
_HEADING_MARKS = re.compile(r"^[#>*\s]*(?:(?:implementation )?plan\s*[:—–-]\s*)?", re.IGNORECASE)


def is_request(turn: Turn) -> bool:
    """An approved plan sets the work as a typed request does. An answer only steers it."""
    kind = turn.detail.kind
    if turn.role == "human":
        return kind not in (TurnKind.ANSWER, TurnKind.REFUSAL)
    return kind is TurnKind.PLAN and turn.detail.approved


def is_reply(turn: Turn) -> bool:
    return turn.role == "agent" and turn.detail.kind is None


def request_text(turn: Turn) -> str:
    return plan_title(turn.text) if turn.detail.kind is TurnKind.PLAN else turn.text


def says_what(turn: Turn) -> bool:
    """Whether a request names its work, as "yes", "push" and "ok, commit it all" do not."""
    if turn.detail.kind is TurnKind.PLAN:
        return True
    if _FOLLOWS_UP.fullmatch(turn.text):
        return False
    words = turn.text.split(None, _TELLING_WORDS)
    if len(words) >= _TELLING_WORDS or len(turn.text) >= _TELLING_CHARACTERS:
        return True
    return sum(ord(char) >= _FIRST_UNSPACED for char in turn.text) >= _TELLING_UNSPACED


def plan_title(plan: str) -> str:
    lines = [line for line in plan.split("\n", 20)[:20] if line.strip()]
    heading = next((line for line in lines if line.startswith("# ")), lines[0] if lines else "")
    return _HEADING_MARKS.sub("", heading).strip("* ") or heading.strip()


def opening(text: str, limit: int) -> str:
    """The start of a text, cut between words."""
    if len(text) <= limit:
        return text
    cut = text[:limit]
    return (cut.rsplit(None, 1)[0] if " " in cut[limit // 2 :] else cut).rstrip() + "…"


def headline(text: str, limit: int) -> str:
    return opening(" ".join(text[: limit * 4].split()), limit)


def commit_text(commit: Commit) -> str:
    return f"{commit.hash} {commit.subject}".strip()


@dataclass(slots=True)
class PieceOfWork:
    """A request and what followed it. Each result has the first turn that shows it."""

    request: Turn
    reply: Turn | None = None  # the agent's last word
    files: dict[str, Turn] = field(default_factory=dict)
    commits: dict[str, Turn] = field(default_factory=dict)
    pull_requests: dict[str, Turn] = field(default_factory=dict)

    def take(self, turn: Turn) -> None:
        if is_reply(turn):
            self.reply = turn
        for path in turn.detail.files:
            self.files.setdefault(path, turn)
        for commit in turn.detail.commits:
            self.commits.setdefault(commit_text(commit), turn)
        for address in turn.detail.pull_requests:
            self.pull_requests.setdefault(address, turn)


def pieces_of_work(turns: Iterable[Turn]) -> list[PieceOfWork]:
    pieces: list[PieceOfWork] = []
    for turn in turns:
        if is_request(turn):
            pieces.append(PieceOfWork(turn))
        elif pieces:
            pieces[-1].take(turn)
    return pieces
