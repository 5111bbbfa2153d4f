"""The keys under which a turn's work is indexed, so that no question about it scans the turns."""

from grove.core.error_lines import error_lines, output_of
from grove.core.line_hashes import landmarks_of
from grove.core.shell_steps import Purpose, purpose_of, steps_of
from grove.core.turns import Turn
from grove.core.values import digest

_SHORTEST_HASH = 7  # as git abbreviates a commit's
_MOST_ERRORS = 3  # lines


def file_key(path: str) -> str:
    """Case is ignored, as Windows and macOS do."""
    return f"file:{digest(path.casefold())}"


def line_key(hash: str) -> str:
    return f"line:{hash}"


def commit_keys(hash: str, subject: str) -> list[str]:
    """A rebase changes the hash, and keeps the subject."""
    by_subject = [f"subject:{digest(subject)}"] if subject else []
    return [f"commit:{hash[:_SHORTEST_HASH]}", *by_subject]


def pull_request_key(address: str) -> str:
    """For an address, or just the number that ends it."""
    return f"pull:{address.rpartition('/')[2][:20]}"


def error_key(line: str) -> str:
    return f"error:{digest(line)}"


def passed_key(purpose: Purpose) -> str:
    return f"passed:{purpose}"


def work_keys(turn: Turn) -> set[str]:
    detail = turn.detail
    keys = set(map(file_key, detail.changed_files))
    for edit in detail.edits:
        keys.update(line_key(hash) for hunk in edit.hunks for hash in landmarks_of(hunk))
    for commit in detail.commits:
        keys.update(commit_keys(commit.hash, commit.subject))
    keys.update(map(pull_request_key, detail.pull_requests))
    if detail.command and detail.failed and steps_of(detail.command):
        keys.update(map(error_key, error_lines(output_of(turn))[:_MOST_ERRORS]))
    elif detail.command and detail.failed is False:
        keys.update(map(passed_key, filter(None, map(purpose_of, steps_of(detail.command)))))
    return keys
