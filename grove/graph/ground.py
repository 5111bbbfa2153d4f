"""Whether the files that a record is about have changed or gone since it was said."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal, NamedTuple

from grove.core.file_mentions import files_named
from grove.core.records import Record
from grove.core.turn_details import TurnKind
from grove.core.values import Standing
from grove.core.work_keys import file_key
from grove.graph.conversations import conversations_of
from grove.graph.lookups import turns_by_id
from grove.graph.view import Graph
from grove.local.file_hashes import compare, repository_path
from grove.local.places import local_folder

Move = Literal["changed", "gone"]
Moves = dict[str, Move]  # by path

# An event or a task tells of work, and claims nothing about how the code stands now.
_ABOUT_CODE = ("decision", "convention", "observation", "pattern", "system", "document")
_MOST_FILES = 12
_MOST_NAMED = 3
_SETTLING = timedelta(minutes=10)  # in which a formatter or a commit hook may touch an edited file


class _Ground(NamedTuple):
    """What one record rests on."""

    record: Record
    files: list[str]
    since: datetime  # the work that it set off was over by then


def checkouts(graph: Graph, project: str, host: str) -> list[Path]:
    """The project's folders that are on this machine now."""
    members = graph.tx.projects.get_many(graph.tx.merges.with_same_readers(project))
    locators = [locator for member in members.values() for locator in member.locators]
    folders = (local_folder(locator, host) for locator in locators)
    return [folder for folder in folders if folder and os.path.isdir(folder)]  # noqa: PTH112


def moved_ground(graph: Graph, records: Iterable[Record], host: str | None) -> dict[str, Moves]:
    """By record, for those whose ground has moved. With no `host`, only the logs are asked."""
    standing = [record for record in records if _may_move(record)] if graph.is_present else []
    by_project: defaultdict[str, list[_Ground]] = defaultdict(list)
    for ground in _grounds(graph, standing):
        if ground.files and ground.record.project:
            by_project[ground.record.project].append(ground)
    moved: dict[str, Moves] = {}
    for project, grounds in by_project.items():
        keys = {file_key(path) for ground in grounds for path in ground.files}
        edited = graph.tx.turns.work.last_times(graph.tx.merges.within(graph.caller, project), keys)
        roots = checkouts(graph, project, host) if host else []
        for record, files, since in grounds:
            for path in files:
                move = _move(record, path, since, edited.get(file_key(path)), roots)
                # A rule such as "update CHANGELOG.md" holds however often that file changes.
                if move == "gone" or (move and record.type != "convention"):
                    moved.setdefault(record.id, {})[path] = move
    return moved


def moves_text(moves: Moves) -> str:
    parts = []
    for wanted in ("gone", "changed"):
        paths = [path for path, move in moves.items() if move == wanted]
        more = f" and {len(paths) - _MOST_NAMED} more" if len(paths) > _MOST_NAMED else ""
        verb = "has" if len(paths) == 1 else "have"
        parts += [f"{', '.join(paths[:_MOST_NAMED])}{more} {verb} since {wanted}"] if paths else []
    return "; ".join(parts)


def _may_move(record: Record) -> bool:
    stands = record.standing not in (Standing.SUPERSEDED, Standing.RETRACTED)
    return stands and record.type in _ABOUT_CODE


def _grounds(graph: Graph, records: Sequence[Record]) -> list[_Ground]:
    """A file's bare name stands for the file of that name which the conversation changed."""
    named = {record.id: _named(record) for record in records}
    with_files = [r for r in records if named[r.id] or (r.extracted and r.type == "decision")]
    turns = turns_by_id(graph, {e.locator for r in with_files for e in r.evidence if e.locator})
    conversations = conversations_of(graph, turns.values()) if turns else {}
    grounds = []
    for record in records:
        quoted = [turns[item.locator] for item in record.evidence if item.locator in turns]
        own = [conversations[turn.id] for turn in quoted if turn.id in conversations]
        plans = [turn.text for turn in quoted if turn.detail.kind is TurnKind.PLAN]
        words = {
            word.rpartition("/")[2] for word in [*named[record.id], *files_named(" ".join(plans))]
        }
        changed = [path for each in own for path in each.files if path.rpartition("/")[2] in words]
        resolved = {path.rpartition("/")[2] for path in changed}
        others = [word for word in named[record.id] if word.rpartition("/")[2] not in resolved]
        ends = [each.ended_at + _SETTLING for each in own if changed]
        since = max([record.state_from, *ends, *filter(None, [_renewed_at(record)])])
        files = list(dict.fromkeys([*changed, *others]))[:_MOST_FILES]
        grounds.append(_Ground(record, files, since))
    return grounds


def _named(record: Record) -> list[str]:
    locators = [item.locator for item in record.evidence if not item.checked]
    texts = [record.verify.locator if record.verify else None, record.title, record.body, *locators]
    words = files_named(" ".join(filter(None, texts)))
    return [word for word in words if not word.startswith(("/", "~", ".."))]


def _renewed_at(record: Record) -> datetime | None:
    return record.verify.checked_at if record.verify and not record.verify.finding else None


def _move(
    record: Record, path: str, since: datetime, edited_at: datetime | None, roots: Sequence[Path]
) -> Move | None:
    places = {root: place for root in roots if (place := _place(root, path))}
    present = {root: place for root, place in places.items() if os.path.lexists(place)}
    check, renewed_at = record.verify, _renewed_at(record)
    hash = check.hash if check and check.locator == path else None
    if places and not present:
        # Prose is full of words with a dot in them, so something must show that this was a file.
        had_a_place = "/" in path and any(os.path.lexists(each.parent) for each in places.values())
        was_a_file = edited_at or hash or (had_a_place and not record.extracted)
        is_known = renewed_at and all(_modified(each) <= renewed_at for each in places.values())
        return "gone" if was_a_file and not is_known else None
    if hash and any(compare(root, path, hash) == "same" for root in present):
        return None
    if edited_at and edited_at > since:
        return "changed"
    # A fresh clone gives every file a new time, so only a change since Grove learned this counts.
    learned = renewed_at or record.created_at
    is_touched = present and all(_modified(each) > max(since, learned) for each in present.values())
    return "changed" if is_touched else None


def _place(root: Path, path: str) -> Path | None:
    """People write changelog.md for CHANGELOG.md, and mean the same file."""
    place = repository_path(root, path)
    return _in_any_case(place) if place else None


def _in_any_case(path: Path) -> Path:
    if os.path.lexists(path) or path == path.parent:
        return path
    folder, wanted = _in_any_case(path.parent), path.name.casefold()
    with suppress(OSError, ValueError):
        for entry in folder.iterdir():
            if entry.name.casefold() == wanted:
                return entry
    return folder / path.name


def _modified(path: Path) -> datetime:
    """For a file that is gone, when the nearest folder that is left last changed."""
    for each in (path, *path.parents):
        try:
            return datetime.fromtimestamp(each.lstat().st_mtime, UTC)
        except (OSError, ValueError, OverflowError):
            continue
    return datetime.now(UTC)
