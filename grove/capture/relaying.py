"""A prompt that one agent gave to another is not a person's, whichever log is read first."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from grove.core.callers import GROVE
from grove.core.terms import index_terms
from grove.core.times import Instant
from grove.core.turn_details import TurnKind
from grove.core.turns import Turn
from grove.core.values import Value, digest
from grove.store import StoredKind, Tx

# Quoting and escapes differ between a command line and a log, so only letters and digits count.
_NOT_COMPARED = re.compile(r"\\[nt]|[\W_]")
_COMPARED = 80  # characters; a long prompt often ends in something that the shell filled in
_TELLING = 12  # characters; anyone may type "go on"
_CLOCK_SLACK = timedelta(seconds=5)
_LONGEST_START = timedelta(hours=1)  # an agent started in the background logs after the call ends
_LONGEST_HEADLESS = timedelta(days=1)
_KEPT_FOR = timedelta(days=60)
_MOST_LAUNCHES = 20
_MOST_CANDIDATES = 50
_SEARCH_TERMS = 8


class AgentLaunch(Value):
    """One tool call that gave an agent a prompt."""

    turn: str
    conversation: str
    started_at: Instant
    ended_at: Instant

    def explains(self, turn: Turn, opening: str) -> bool:
        if turn.conversation == self.conversation:
            return False
        if turn.detail.headless:
            return abs(turn.at - self.ended_at) <= _LONGEST_HEADLESS
        # What a person said before the call, the agent only passed on.
        in_time = turn.at - self.started_at >= -_CLOCK_SLACK and (
            turn.at - self.ended_at <= _LONGEST_START
        )
        return in_time and len(opening) >= _TELLING


class Launches(Value):
    """The latest calls that gave one prompt, under a hash of its opening."""

    recorded_at: Instant
    launches: list[AgentLaunch]


def _is_old(launches: Launches, now: datetime) -> bool:
    return now - launches.recorded_at > _KEPT_FOR


LAUNCHES = StoredKind("launches", Launches, is_expired=_is_old)


def note_launches(tx: Tx, turns: Sequence[Turn]) -> list[Turn]:
    """Notes the prompts that these turns gave. Returns the stored turns that prove to be those."""
    entries, children = LAUNCHES.on(tx.session), {}
    for turn in turns:
        for prompt in turn.detail.prompts:
            launch = AgentLaunch(
                turn=turn.id,
                conversation=turn.conversation,
                started_at=turn.detail.started_at or turn.at - _LONGEST_START,
                ended_at=turn.at,
            )
            opening = _opening(prompt)
            key = digest(turn.owner, opening)
            known = entries.get(key)
            others = [other for other in known.launches if other != launch] if known else []
            launches = [*others[1 - _MOST_LAUNCHES :], launch]
            entries.put(key, Launches(recorded_at=tx.now, launches=launches))
            for child in _persons_turns_like(tx, prompt):
                same_words = child.owner == turn.owner and opening in _openings(child)
                if same_words and launch.explains(child, opening):
                    children[child.id] = as_relayed(child)
    return list(children.values())


def with_relayed_marked(tx: Tx, turns: Sequence[Turn]) -> list[Turn]:
    """The same turns, with the role corrected in each that a noted call explains."""
    if not LAUNCHES.on(tx.session).items(last=1):  # as is usual, and openings are slow to find
        return list(turns)
    openings = [(turn, opening) for turn in turns for opening in _openings(turn)]
    keys = [digest(turn.owner, opening) for turn, opening in openings]
    noted = LAUNCHES.on(tx.session).get_many(set(keys))
    relayed = set()
    for (turn, opening), key in zip(openings, keys, strict=True):
        if key in noted and any(call.explains(turn, opening) for call in noted[key].launches):
            relayed.add(turn.id)
    return [as_relayed(turn) if turn.id in relayed else turn for turn in turns]


def as_relayed(turn: Turn) -> Turn:
    detail = turn.detail.model_copy(update={"kind": TurnKind.RELAYED, "headless": True})
    return turn.model_copy(update={"role": "tool", "speaker": "relayed", "detail": detail})


def _persons_turns_like(tx: Tx, prompt: str) -> list[Turn]:
    whole_words = prompt[:_COMPARED].partition("\\")[0].split()[:-1]
    terms = index_terms(" ".join(whole_words) or prompt).split()[:_SEARCH_TERMS]
    found = tx.search.turns(terms, GROVE, _MOST_CANDIDATES, every=True, role="human")
    return list(tx.turns.by_seq([seq for seq, _ in found]).values())


def _openings(turn: Turn) -> set[str]:
    """What is piped to an agent follows the prompt, so the first line alone may be it."""
    if turn.role != "human" or turn.detail.kind in (TurnKind.ANSWER, TurnKind.REFUSAL):
        return set()
    return set(map(_opening, {turn.text, turn.text.partition("\n")[0]})) - {""}


def _opening(text: str) -> str:
    return _NOT_COMPARED.sub("", text[: 4 * _COMPARED]).lower()[:_COMPARED]
