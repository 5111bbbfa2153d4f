"""What mended the same error before. It names commands and files, and repeats no output."""

import re
from datetime import tzinfo

from grove.core.error_lines import error_lines, output_of
from grove.core.redaction.text import redact
from grove.core.rendering import day, one_line, wrapped
from grove.core.schemas.hints import FailureHintRequest, Hint
from grove.core.shell_steps import purpose_of, steps_of
from grove.core.short_ids import short_turn_id
from grove.core.turns import Turn
from grove.core.values import digest
from grove.core.work_keys import error_key
from grove.features.hints.mends import Mend, mend_of
from grove.features.hints.own_past import is_remembered
from grove.graph import Graph
from grove.graph.work import latest_work, turns_after

_MOST_ERRORS = 200  # lines
_MOST_FAILURES = 12
_FOLLOWING = 40  # turns
_MOST_COMMANDS, _MOST_FILES = 2, 3  # with more, nobody can tell which of them mended it
_LONGEST_COMMAND = 200
# That these were allowed once says nothing of now.
_DRASTIC = re.compile(
    r"--force|--no-verify|--hard\b|\bpush\b.* (?:-f|\+)|\brm -\w*[rR]|\bsudo\b|\bp?kill|\bdrop\b"
    r"|\bgit (?:clean|checkout|restore|stash)\b|\[…\]|\[REDACTED|<<",
    re.IGNORECASE,
)


def mend_hint(graph: Graph, request: FailureHintRequest, zone: tzinfo) -> Hint:
    errors = {redact(line) for line in error_lines(request.output)[:_MOST_ERRORS]}
    for failure in latest_work(graph, list(map(error_key, errors)), _MOST_FAILURES):
        earlier = error_lines(output_of(failure))
        mark = f"error:{digest(earlier[:1])}"
        is_the_same = 2 * len(errors.intersection(earlier)) > len(earlier)
        if not is_the_same or mark in request.exclude or is_remembered(failure, request):
            continue
        mend = mend_of(failure, turns_after(graph, failure, _FOLLOWING))
        if mend and (told := _told(mend, failure, request)):
            source = f"{day(failure.at, zone)}, [{short_turn_id(mend.success.id)}]"
            text = one_line(f"This error was met here before ({source}). {told}")
            return Hint(text=wrapped(text), shown=[mark])
    return Hint()


def _told(mend: Mend, failure: Turn, request: FailureHintRequest) -> str:
    """Empty if the mend would not carry over."""
    if mend.instead:
        is_tried = mend.instead == steps_of(request.command)
        fits = _are_fit_to_repeat(mend.instead) and not is_tried
        return f"This command then succeeded: {_quoted(mend.instead)}" if fits else ""
    # Other checks run between two tries, and mend nothing unless they are told to fix.
    commands = [step for step in dict.fromkeys(mend.commands) if _may_mend(step)]
    if len(mend.files) > _MOST_FILES or not _are_fit_to_repeat(commands):
        return ""
    before = output_of(failure)
    names = [path.rpartition("/")[2] for path in mend.files]
    if any(name in before and name not in request.output for name in names):
        return ""  # the same complaint, about another file
    done = [f"running {_quoted(commands)}"] if commands else []
    done += [f"changing {', '.join(mend.files)}"] if mend.files else []
    return f"The command passed after {' and '.join(done)}." if done else ""


def _may_mend(step: str) -> bool:
    return purpose_of(step) in (None, "build") or bool(re.search(r"fix|format|--write", step))


def _are_fit_to_repeat(steps: list[str]) -> bool:
    is_plain = all(len(step) <= _LONGEST_COMMAND and not _DRASTIC.search(step) for step in steps)
    return is_plain and len(steps) <= _MOST_COMMANDS


def _quoted(steps: list[str]) -> str:
    return f"`{' && '.join(steps)}`"
