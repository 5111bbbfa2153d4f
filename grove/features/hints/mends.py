"""Reads what followed a failed command for what mended it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from grove.core.error_lines import error_lines, output_of
from grove.core.shell_steps import hides_failure, steps_of
from grove.core.turns import Turn

_MISUSED = re.compile(r"not found|no such file|unrecognized|unknown|missing script", re.IGNORECASE)
_ALIKE = 0.5  # the share of their words that two commands have in common


@dataclass(slots=True)
class Mend:
    """What was done between a failure and the success that shows it to be over."""

    success: Turn
    instead: list[str] = field(default_factory=list)  # another way to put the command
    commands: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)


def mend_of(failure: Turn, following: Sequence[Turn]) -> Mend | None:
    """None if it was never seen to pass, or passed with nothing done."""
    errors, failed = set(error_lines(output_of(failure))), steps_of(failure.detail.command)
    commands: list[str] = []
    files: list[str] = []
    reworded: Mend | None = None
    for turn in following:
        files += turn.detail.changed_files
        steps = steps_of(turn.detail.command)
        if not steps or turn.detail.changed_files:
            continue
        if not errors.isdisjoint(error_lines(output_of(turn))):
            commands, files = [], []  # none of that helped
        elif not _succeeded(turn):
            continue
        elif set(failed) <= set(steps):
            commands += [step for step in steps[: steps.index(failed[0])] if step not in failed]
            mend = Mend(turn, commands=commands, files=list(dict.fromkeys(files)))
            return mend if commands or files else reworded
        else:
            if not (reworded or files or commands) and _rewords(failed, steps, errors):
                reworded = Mend(turn, instead=steps)
            commands += steps
    return reworded


def _succeeded(turn: Turn) -> bool:
    is_doubtful = hides_failure(turn.detail.command) and error_lines(output_of(turn))
    return turn.detail.failed is False and not is_doubtful


def _rewords(failed: list[str], steps: list[str], errors: set[str]) -> bool:
    """The same work asked for in another way. Running other tests, or fewer, is not that."""
    before, after = " ".join(failed).split(), " ".join(steps).split()
    has_another_start = before[-len(after) :] == after or after[-len(before) :] == before
    has_another_program = len(before) > 1 and before[1:] == after[1:]
    added = [word for word in after if word not in before]
    has_more_options = set(before) < set(after) and all(word.startswith("--") for word in added)
    shared = len(set(before) & set(after)) / len({*before, *after})
    is_put_right = shared > _ALIKE and any(map(_MISUSED.search, errors))
    return has_another_start or has_another_program or has_more_options or is_put_right
