"""A piece of work is an event, linked to the parts of the repository that it changed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import PurePosixPath

from grove.core.changes import Citation, Connect, Put
from grove.core.turns import Turn
from grove.core.values import Basis, Standing
from grove.core.work import (
    PieceOfWork,
    headline,
    is_reply,
    is_request,
    opening,
    request_text,
    says_what,
)
from grove.phases.extract.excerpt import (
    FARTHEST_BACK,
    SOURCE,
    Excerpt,
    Finding,
    citing_start,
)

_TITLE = 160  # characters
_REQUEST = 500
_OUTCOME = 900
_MOST_LISTED = 20  # of files, of commits, and of pull requests
_FILES_NAMED = 2  # in a title
_MOST_PARTS = 3
_PART_DEPTH = 2  # folders


def pieces_as_events(excerpt: Excerpt) -> Iterator[Finding]:
    """Work that goes on is written when it pauses or commits, and again on the same record."""
    stretches = _stretches(excerpt.turns)
    is_committed = any(turn.detail.commits or turn.detail.pull_requests for turn in stretches[-1])
    if not (excerpt.has_paused() or is_committed):
        stretches.pop()
    if stretches:
        earlier = _since_last_request(excerpt)
        stretches[0] = [] if earlier is None else earlier + stretches[0]
    known_parts: set[str] = set()
    for turns in stretches:
        if turns:
            yield from _findings(excerpt, turns, known_parts)


def _starts_work(turn: Turn) -> bool:
    return is_request(turn) and says_what(turn)


def _stretches(turns: Sequence[Turn]) -> list[list[Turn]]:
    """The turns, cut before each request. The first, maybe empty, goes on from earlier ones."""
    stretches: list[list[Turn]] = [[]]
    for turn in turns:
        if _starts_work(turn):
            stretches.append([])
        stretches[-1].append(turn)
    return stretches


def _since_last_request(excerpt: Excerpt) -> list[Turn] | None:
    """None if the work began too far back. Its event then stays as it was last written."""
    turns: list[Turn] = []
    for turn in excerpt.earlier():
        if len(turns) == FARTHEST_BACK:
            return None
        turns.append(turn)
        if _starts_work(turn):
            break
    return turns[::-1]


def _findings(excerpt: Excerpt, turns: list[Turn], known_parts: set[str]) -> Iterator[Finding]:
    piece = PieceOfWork(turns[0])
    for turn in turns:
        piece.take(turn)
    piece.files = {path: turn for path, turn in piece.files.items() if _is_in_repository(path)}
    if not (piece.files or piece.commits or piece.pull_requests):
        return
    piece.reply = _account(turns)
    event = excerpt.record_id("event", piece.request.id)
    yield Finding(
        Put(
            id=event,
            title=_title(piece),
            body=_body(piece),
            attributes={SOURCE: "work"},
            basis=Basis.OBSERVED,
            evidence=_evidence(piece),
        )
    )
    yield from _links(excerpt, event, piece, known_parts)


def _is_in_repository(path: str) -> bool:
    return not path.startswith(("/", "~", "..")) and ":" not in path[:2]


def _account(turns: list[Turn]) -> Turn | None:
    """The fullest of the replies with which the agent handed back to the person."""
    closing: list[Turn] = []
    latest: Turn | None = None
    for turn in turns:
        if is_reply(turn):
            latest = turn
        elif turn.role == "human" and latest:
            closing.append(latest)
    return max([*closing, latest], key=lambda turn: len(turn.text)) if latest else None


def _title(piece: PieceOfWork) -> str:
    """A commit's subject says what was done, where a request says what was wrong."""
    subjects = [commit.partition(" ")[2] for commit in piece.commits]
    if subject := next(filter(None, subjects), None):
        more = f" (and {len(subjects) - 1} more)" if len(subjects) > 1 else ""
        return headline(subject, _TITLE) + more
    names = [PurePosixPath(path).name for path in piece.files]
    if names:
        others = f" and {len(names) - _FILES_NAMED} more" if len(names) > _FILES_NAMED else ""
        done = f"Changed {', '.join(names[:_FILES_NAMED])}{others}"
    else:
        done = f"Made {', '.join([*piece.commits, *piece.pull_requests])}"
    # A request alone would read as an instruction that still holds.
    asked = f", for: {request_text(piece.request)}" if _starts_work(piece.request) else ""
    return headline(done + asked, _TITLE)


def _body(piece: PieceOfWork) -> str:
    asked = request_text(piece.request) if is_request(piece.request) else ""
    parts = {
        "Asked": headline(asked, _REQUEST),
        "Files changed": _listed(piece.files, ", "),
        "Commits": _listed(piece.commits, "; "),
        "Pull requests": _listed(piece.pull_requests, ", "),
        "The agent said": opening(piece.reply.text, _OUTCOME) if piece.reply else "",
    }
    return "\n".join(f"{label}: {text}" for label, text in parts.items() if text)


def _listed(results: dict[str, Turn], separator: str) -> str:
    more = [f"and {len(results) - _MOST_LISTED} more"] if len(results) > _MOST_LISTED else []
    return separator.join([*islice(results, _MOST_LISTED), *more])


def _evidence(piece: PieceOfWork) -> list[Citation]:
    turns: list[Turn] = []
    for results in (piece.files, piece.commits, piece.pull_requests):
        turns += islice(results.values(), _MOST_LISTED)
    if piece.reply:
        turns.append(piece.reply)
    if is_request(piece.request):
        turns.append(piece.request)  # last, since a reader is shown the last quote
    return [citing_start(turn) for turn in {turn.id: turn for turn in turns}.values()]


def _links(
    excerpt: Excerpt, event: str, piece: PieceOfWork, known_parts: set[str]
) -> Iterator[Finding]:
    folders = {
        path: "/".join(PurePosixPath(path).parent.parts[:_PART_DEPTH]) for path in piece.files
    }
    shown_by = {folder: piece.files[path] for path, folder in reversed(folders.items())}
    for folder, _ in Counter(filter(None, folders.values())).most_common(_MOST_PARTS):
        part, evidence = excerpt.record_id("system", folder), [citing_start(shown_by[folder])]
        held = excerpt.graph.records([part]).get(part)
        if held and held.standing is Standing.RETRACTED:
            continue
        if not held and part not in known_parts:
            known_parts.add(part)
            system = Put(
                id=part,
                title=headline(f"{folder}/", _TITLE),
                attributes={SOURCE: "folder"},
                basis=Basis.OBSERVED,
                evidence=evidence,
            )
            yield Finding(system)
        link = {"from": event, "verb": "about", "to": part, "evidence": evidence}
        yield Finding(Connect.model_validate(link | {"basis": Basis.OBSERVED}))
