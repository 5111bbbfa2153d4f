"""Shortens a conversation to what is worth a reader's judgement.

That is the person's words, the reply that each answers, and what the agent found or finished.
Tool output and narration are left out: extraction has taken what they prove.
"""

import re
from collections.abc import Container, Iterator, Sequence

from grove.core.conversation_summary import SUBAGENT
from grove.core.rendering import clipped
from grove.core.turn_details import TurnKind
from grove.core.turns import Turn, prompt_size
from grove.core.work import is_reply

_REPLY = 600  # characters, from its start and its end, where a question would be
_FINDING = 300
_PLAN = 160
_STEP = 160
_WORK = 300  # characters, of the last steps between two turns of the person
_MOST_FINDINGS = 2  # between two turns of the person
_TELLS_A_FINDING = re.compile(
    r"\b(?:root cause|turns out|caused by|the (?:real |actual )?(?:issue|problem|cause) (?:is|was)"
    r"|only works|(?:does not|doesn['’]t) (?:work|support)|hangs|workaround|gotcha)\b",
    re.IGNORECASE,
)


def digest_of(turns: Sequence[Turn], *, with_work: bool = False) -> list[Turn]:
    """Some of one conversation's turns, with shorter texts. A quote of them is still found.

    `with_work` adds the last few steps before each turn of the person, which show how work ended.
    """
    kept = {turn.id: turn for turn in _speech(turns)}
    if with_work:
        kept |= {turn.id: turn for turn in _last_steps(turns, kept)}
    return [kept[turn.id] for turn in turns if turn.id in kept]


def news_of(turns: Sequence[Turn], *, with_work: bool) -> list[Turn]:
    """The digest, or nothing if there are only steps and bare commands, such as /clear."""
    speech = _speech(turns)
    if all(t.detail.kind is TurnKind.COMMAND and " " not in t.text.strip() for t in speech):
        return []
    return digest_of(turns, with_work=with_work)


def _last_steps(turns: Sequence[Turn], kept: Container[str]) -> Iterator[Turn]:
    room = _WORK
    for turn in reversed(turns):
        if turn.role == "human":
            room = _WORK
        elif turn.id not in kept and room > 0:
            step = _saying(turn, clipped(turn.text, _STEP))
            room -= prompt_size(step.role, step.text, None)
            if room >= 0:
                yield step


def _speech(turns: Sequence[Turn]) -> list[Turn]:
    kept: list[Turn] = []
    findings = 0
    for turn, hands_back in zip(turns, _handing_back(turns), strict=True):
        if turn.role == "human":
            kept.append(turn)
            findings = 0
        elif turn.role == "tool" and turn.source.locator:
            kept.append(turn)  # a passage of a document
        elif SUBAGENT in turn.conversation:
            continue  # its parent tells what came of it
        elif turn.detail.kind is TurnKind.PLAN:
            kept.append(_saying(turn, turn.text[:_PLAN].partition("\n")[0]))
        elif hands_back:
            kept.append(_saying(turn, clipped(turn.text, _REPLY)))
        elif is_reply(turn) and findings < _MOST_FINDINGS and _TELLS_A_FINDING.search(turn.text):
            kept.append(_saying(turn, clipped(turn.text, _FINDING)))
            findings += 1
    return kept


def _handing_back(turns: Sequence[Turn]) -> list[bool]:
    """For each turn, whether it is the agent's last reply before the person's next or the end."""
    marks, awaited = [], True
    for turn in reversed(turns):
        marks.append(awaited and is_reply(turn))
        # An answer comes with its own question.
        speaks = turn.role == "human" and not turn.detail.question
        awaited = speaks or (awaited and not is_reply(turn))
    return marks[::-1]


def _saying(turn: Turn, text: str) -> Turn:
    return turn.model_copy(update={"text": text})
