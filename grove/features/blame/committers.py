"""The conversation that made a line's commit, which explains the line when no edit's text does."""

import re
from collections.abc import Iterator
from datetime import timedelta

from grove.core.conversation_summary import main_thread
from grove.core.schemas.blame import LineCommit
from grove.core.turns import Turn
from grove.core.work_keys import commit_keys, pull_request_key
from grove.graph import Graph
from grove.graph.work import latest_work, turns_before

_MOST_COMMITS = 10
_LOOKED_BACK = 500  # turns
_SAME_COMMIT = timedelta(days=14)  # between a commit and its rebased or squashed form
_SQUASHED = re.compile(r"(.*) \([#!](\d{1,9})\)")
_DELEGATING_TOOLS = frozenset({"task", "agent", "spawn_agent", "subagent", "new_task"})
_REWRITES = re.compile(r"\b(?:sed|perl) -\w*i|\bgit apply\b|\.write_text\(|\bwriteFile")
_WRITES = re.compile(r"\b(?:cp|mv|tee|patch)\s|[^2&=-]> ?[\w./]|--write\b|--fix\b")


def turns_committing(graph: Graph, commit: LineCommit, *, by_hash_alone: bool) -> list[Turn]:
    """Those that made the commit, one of the same subject, or the pull request squashed into it."""
    squashed = _SQUASHED.fullmatch(commit.subject)
    subject, number = squashed.groups() if squashed else (commit.subject, None)
    keys = [*commit_keys(commit.hash, subject), *commit_keys(commit.hash, commit.subject)]
    keys += [pull_request_key(number)] if number else []
    exact, near = [], []
    for turn in latest_work(graph, keys, _MOST_COMMITS):
        if any(commit.hash.startswith(each.hash) for each in turn.detail.commits):
            exact.append(turn)
        elif commit.at and abs(commit.at - turn.at) <= _SAME_COMMIT:
            near.append(turn)
    return exact if exact or by_hash_alone else near


def likely_writer(graph: Graph, committing: Turn, path: str, edits: list[Turn]) -> Turn | None:
    """An agent also commits what a person wrote, so it must have had a means to write the file."""
    return next(_means(graph, committing, path, edits), None)


def _means(graph: Graph, committing: Turn, path: str, edits: list[Turn]) -> Iterator[Turn]:
    """Likeliest first."""
    own = [turn for turn in edits if main_thread(turn) == main_thread(committing)]
    yield from (turn for turn in own if turn.at <= committing.at)
    earlier = [committing, *turns_before(graph, committing, _LOOKED_BACK)[::-1]]
    tools = [turn for turn in earlier if turn.role == "tool" and not turn.detail.failed]
    name = path.rpartition("/")[2]
    for turn in tools:
        command = turn.detail.command
        writes_it = name in command and (_REWRITES.search(command) or _WRITES.search(command))
        if writes_it or (_delegates(turn) and name in turn.text):
            yield turn
    yield from (turn for turn in tools if _delegates(turn) or _REWRITES.search(turn.detail.command))


def _delegates(turn: Turn) -> bool:
    """A subagent's own log may be missing."""
    return turn.speaker.lower() in _DELEGATING_TOOLS
