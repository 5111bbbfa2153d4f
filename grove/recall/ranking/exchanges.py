"""An exchange is a person's turn and the work that follows it. Its last words are its outcome."""

import numpy as np

from grove.recall.index.columns import Mask, Rows
from grove.recall.index.turns import NOBODY, TurnIndex
from grove.store.search import LONGEST_NARRATION

_MOST_STEPS = 400


def are_outcomes(index: TurnIndex, rows: Rows) -> Mask:
    following = index.after[rows]
    ends = (following == NOBODY) | index.is_human[following]
    return np.asarray(ends & ~index.is_human[rows] & ~index.is_tool[rows])


def are_narration(index: TurnIndex, rows: Rows) -> Mask:
    """An agent's remark between two tool calls, such as "Let me look at the tests"."""
    by_an_agent = ~index.is_human[rows] & ~index.is_tool[rows]
    is_short = index.lengths[rows] <= LONGEST_NARRATION
    return np.asarray(by_an_agent & is_short & ~are_outcomes(index, rows))


def row_of(index: TurnIndex, seq: int) -> int:
    """For a turn that the index holds."""
    return int(np.searchsorted(index.keys, seq))


def next_request(index: TurnIndex, row: int) -> int | None:
    """The person's turn that follows this turn's exchange."""
    outcome = outcome_of(index, row)
    following = int(index.after[row if outcome is None else outcome])
    return None if following == NOBODY else following


def reply_to(index: TurnIndex, row: int) -> int | None:
    """The agent's next words, after a person's turn or a tool's."""
    if index.is_tool[row]:
        ahead = slice(row + 1, row + _MOST_STEPS)
        same = index.threads.column[ahead] == index.threads.column[row]
        speech = np.flatnonzero(same & ~index.is_tool[ahead])
        following = row + 1 + int(speech[0]) if len(speech) else NOBODY
    else:
        following = int(index.after[row])
    return None if following == NOBODY or index.is_human[following] else following


def outcome_of(index: TurnIndex, row: int) -> int | None:
    """None for an outcome itself, and where no agent spoke."""
    last = None
    while (following := reply_to(index, row if last is None else last)) is not None:
        last = following
    return last
