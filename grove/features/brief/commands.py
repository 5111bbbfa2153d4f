"""The commands that are known to work here for testing, building and linting."""

import re
from collections import defaultdict
from typing import get_args

from grove.core.error_lines import error_lines, output_of
from grove.core.shell_steps import Purpose, hides_failure, purpose_of, steps_of
from grove.core.turns import Turn
from grove.core.work_keys import passed_key
from grove.features.brief.page import Item, Section
from grove.graph import Graph
from grove.graph.work import latest_work

COMMANDS = "Commands that have worked here"
_LATEST_RUNS = 40
_LONGEST = 100  # characters
_SUBFOLDER = re.compile(r"cd (\w[\w./-]*) && ")
_NAMES_A_PART = re.compile(r" \S*\w\.\w{1,4}(?:$|[ :])| -[kt] | --filter| -run ")
_UNFIT = re.compile(r"\[…\]|\[REDACTED|`|\$\(|[ =]/")  # cut, secret, or of one machine


def known_commands(graph: Graph, instructions: str) -> Section:
    """One for each purpose, unless the repository's own instructions give it."""
    found = {purpose: _usual(graph, purpose) for purpose in get_args(Purpose) if graph.project}
    news = [
        f"{name}: `{each}`" for name, each in found.items() if each and each not in instructions
    ]
    return Section(COMMANDS, [Item([], f"- {'; '.join(news)}")] if news else [])


def _usual(graph: Graph, purpose: Purpose) -> str:
    """One that covers the whole project, then that of the most conversations, then the latest."""
    conversations: defaultdict[str, set[str]] = defaultdict(set)
    for turn in latest_work(graph, [passed_key(purpose)], _LATEST_RUNS):
        for command in _passed(turn, purpose):
            conversations[command].add(turn.thread)

    def worth(command: str) -> tuple[bool, int]:
        return not _NAMES_A_PART.search(command), len(conversations[command])

    return max(conversations, key=worth, default="")


def _passed(turn: Turn, purpose: Purpose) -> list[str]:
    command = turn.detail.command
    if hides_failure(command) and _shows_failure(output_of(turn)):
        return []
    moved = _SUBFOLDER.match(command)
    steps = [step for step in steps_of(command) if purpose_of(step) == purpose]
    fit = [step for step in steps if len(step) <= _LONGEST and not _UNFIT.search(step)]
    return [(moved[0] if moved else "") + step for step in fit]


def _shows_failure(output: str) -> bool:
    return bool(error_lines(output) or re.search(r"\b[1-9]\d* (?:fail|error)|exited with", output))
