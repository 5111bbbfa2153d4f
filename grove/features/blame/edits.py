"""Finds the edits behind a file or a line, under every name that the file has had."""

import os
from dataclasses import dataclass
from datetime import timedelta

from grove.core.conversation_summary import main_thread
from grove.core.line_hashes import bare_lines
from grove.core.schemas.blame import LineCommit, Match
from grove.core.turns import Turn
from grove.core.work_keys import file_key, line_key
from grove.features.blame.committers import likely_writer, turns_committing
from grove.features.blame.matching import WantedLine, landmarks_among, lines_found, telling_hashes
from grove.features.blame.target import Target
from grove.graph import Graph
from grove.graph.work import latest_work

_MOST_EDITS = 600  # of one file
_MOST_LANDMARKS = 120
_MOVED_LINES = 4  # that show code to have come from a file which may still be there
_FIRM = 60  # evidence beyond which more text proves nothing more
_CLOSE = 0.75  # of the best evidence
_CLOCKS_DIFFER = timedelta(minutes=10)


@dataclass(frozen=True, slots=True)
class FoundEdit:
    """A turn that may have written what is asked about."""

    turn: Turn
    path: str
    match: Match
    evidence: float = 0
    whole: bool = False


def edits_of_file(graph: Graph, target: Target, content: str) -> list[FoundEdit]:
    """Newest first."""
    names = _names(graph, target, content, landmarks_among(bare_lines(content)))
    return [
        FoundEdit(turn, path, "file")
        for turn in latest_work(graph, list(map(file_key, names)), _MOST_EDITS)
        for path in turn.detail.changed_files
        if _is_of(names, turn, path)
    ]


def edits_of_line(
    graph: Graph, target: Target, content: str, line: WantedLine, commit: LineCommit | None
) -> list[FoundEdit]:
    """Best first."""
    former = commit.path if commit else None
    names = _names(graph, target, content, line.landmarks(), former)
    turns = latest_work(graph, list(map(file_key, names)), _MOST_EDITS)
    found = [
        FoundEdit(turn, edit.path, fit.match, fit.evidence, edit.whole)
        for turn in turns
        for edit in turn.detail.edits
        if _is_of(names, turn, edit.path) and (fit := line.fit(edit))
    ]
    committing = turns_committing(graph, commit, by_hash_alone=not names) if commit else []
    if found:
        return _ranked(found, target, commit, {main_thread(turn) for turn in committing})
    writers = (likely_writer(graph, turn, target.path, turns) for turn in committing)
    return [FoundEdit(turn, target.path, "commit") for turn in writers if turn]


# For each of the file's names, without case, the projects in which it had that name. None for any.
Names = dict[str, set[str] | None]


def _is_of(names: Names, turn: Turn, path: str) -> bool:
    projects = names.get(path.casefold(), set())
    return projects is None or turn.project in projects


def _names(
    graph: Graph, target: Target, content: str, landmarks: set[str], former: str | None = None
) -> Names:
    """In a project that only may be this one, the file's text must bear out even its name."""
    own = {path.casefold() for path in (target.path, former) if path}
    is_in_a_project = target.project is not None or not content
    members = set(graph.tx.merges.members(target.project)) if target.project else None
    names: Names = dict.fromkeys(own, members) if is_in_a_project else {}
    telling = telling_hashes(content)
    for turn in latest_work(graph, list(map(line_key, landmarks)), _MOST_LANDMARKS):
        for edit in turn.detail.edits:
            name = edit.path.casefold()
            if _is_of(names, turn, name) or not (is_in_a_project or name in own):
                continue
            is_gone = target.root and not os.path.lexists(target.root / edit.path)
            if lines_found(edit, telling) >= (1 if is_gone or name in own else _MOVED_LINES):
                names[name] = {turn.project, *(names.get(name) or ())}
    return names


def _ranked(
    found: list[FoundEdit], target: Target, commit: LineCommit | None, committers: set[str]
) -> list[FoundEdit]:
    """Among edits that fit about as well, the last to add the line is the one that stands."""
    if commit and commit.at:
        in_time = [each for each in found if each.turn.at <= commit.at + _CLOCKS_DIFFER]
    else:
        in_time = found
    best = max(each.evidence for each in in_time or found)
    firm = [each for each in in_time or found if each.evidence >= min(best * _CLOSE, _FIRM)]

    def order(each: FoundEdit) -> tuple[object, ...]:
        # A file that is written again whole holds its old lines too.
        is_a_repeat = each.whole and any(
            other.path == each.path and _time(other) < _time(each) for other in firm
        )
        return (
            each in firm,
            main_thread(each.turn) in committers,
            each.path.casefold() == target.path.casefold(),
            each.match != "part",
            not is_a_repeat,
            each.evidence >= best * _CLOSE,
            _time(each),
        )

    return sorted(found, key=order, reverse=True)


def _time(found: FoundEdit) -> tuple[object, int]:
    return found.turn.at, found.turn.seq
