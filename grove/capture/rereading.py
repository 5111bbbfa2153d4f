"""Gives the turns that an earlier release stored what today's readers see in their logs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from grove.capture.corrections import (
    UNORDERED,
    corrected,
    insert_turns,
    replace_turns,
    with_role_corrected,
)
from grove.capture.readers.base import part_id
from grove.capture.readers.claude_text import approved_plan
from grove.capture.readers.prompts import split_prompt
from grove.capture.reading import LogPlace, Message
from grove.capture.relaying import note_launches, with_relayed_marked
from grove.capture.turn_writer import PlacedMessage, TurnWriter
from grove.core.turn_details import NO_DETAIL, TurnDetail, TurnKind
from grove.core.turns import Role, Turn
from grove.graph.volunteering import note_privacy_requests
from grove.store import Tx
from grove.store.tombstones import ForgottenPhrases, add_tombstones, tombstoned

_IDS_AT_ONCE = 2_000


def was_read_before(tx: Tx, messages: Sequence[Message]) -> bool:
    """Whether an earlier release may have read this log, under another path."""
    ids = [id for m in messages if m.detail.agent for id in (m.id, *m.repeats)]
    held = tx.turns.by_id(ids).values()
    return any(not turn.detail.agent for turn in held) or bool(tombstoned(tx, "turn", ids))


def reread(tx: Tx, writer: TurnWriter, log: Sequence[PlacedMessage], read_to: int) -> bool:
    """Corrects what is stored of one whole log, and adds what was missed up to a line.

    Returns whether that was all: the rest of the log is for capture to read as usual.
    """
    held: dict[str, Turn] = {}
    forgotten: set[str] = set()
    ids = (id for placed in log for id in (placed.message.id, *placed.message.repeats))
    while page := list(islice(ids, _IDS_AT_ONCE)):
        held |= tx.turns.by_id(page)
        forgotten |= tombstoned(tx, "turn", page)
    known = held.keys() | forgotten
    log = [placed._replace(message=_as_stored(placed.message, known)) for placed in log]
    end = 0
    for number, (message, _, _) in enumerate(log, 1):
        if message.id in known or message.line <= read_to:
            end = number
    conversations = defaultdict(list)
    for placed in log[:end]:
        conversations[placed.message.conversation].append(placed)
    phrases, complete = ForgottenPhrases(tx), end == len(log)
    for part in conversations.values():
        messages = [placed.message for placed in part]
        if any(m.id in forgotten or phrases.occur_in(m.all_text, m.at) for m in messages):
            _correct_roles(tx, writer, messages, held)
        else:
            complete &= _correct(tx, writer, messages, held, writer.new(tx, part))
    return complete


def reread_words(tx: Tx, writer: TurnWriter, turns: Sequence[Turn]) -> None:
    """For a person's turns whose log is gone: what their own words show was not typed."""
    changed = []
    gained: list[tuple[str | None, Turn]] = []
    for turn in turns:
        parts = _parts_of(turn)
        if all(part.role == "human" for part in parts):
            continue
        ids = [part.id for part in parts]
        withheld = tombstoned(tx, "turn", ids)
        # A wrapper can go where the conversation may gain no turn. What was pasted must stay.
        if any(part.id in withheld and part.detail.kind is not TurnKind.RELAYED for part in parts):
            continue
        changed.append(corrected(turn, parts[0]))
        absent = set(ids) - withheld - tx.turns.known(ids)
        gained += [(turn.id, _beside(turn, part)) for part in parts if part.id in absent]
    _apply(tx, writer, changed, gained)


def _as_stored(message: Message, known: set[str]) -> Message:
    """Under the id that it was first stored with, where that is another."""
    if message.id not in known and len(message.repeats) == 1 and message.repeats[0] in known:
        return replace(message, id=message.repeats[0])
    return message


def _is_of(turn: Turn, message: Message) -> bool:
    """A fork repeats another conversation's turns. A log that was read as plain got a new name."""
    return turn.conversation == message.conversation or turn.conversation.startswith("plain:")


def _parts_of(turn: Turn) -> list[Message]:
    """With the ids that a reading of the log would give."""
    parts: list[tuple[Role, str, str, TurnDetail]] = []
    if approved := approved_plan(turn.text, ""):
        plan, feedback = approved
        parts.append(("agent", "assistant", plan, TurnDetail(kind=TurnKind.PLAN, approved=True)))
        parts.append(("human", turn.speaker, feedback, NO_DETAIL))
    else:
        prompt = split_prompt(turn.text, by_layout=False)
        parts.append(("human", turn.speaker, prompt.typed, NO_DETAIL))
        parts += [("tool", kind.value, t, TurnDetail(kind=kind)) for kind, t in prompt.others()]
    messages: list[Message] = []
    for role, speaker, text, detail in parts:
        if text := text.strip():
            id, line = part_id(turn.id, len(messages)), turn.source.line
            messages.append(
                Message(id, "", role, speaker, text, None, line, LogPlace(), detail=detail)
            )
    return messages


def _correct_roles(
    tx: Tx, writer: TurnWriter, messages: list[Message], held: dict[str, Turn]
) -> None:
    """What was missed may retell what was forgotten, so no later reading may store it either."""
    add_tombstones(tx, "turn", [message.id for message in messages if message.id not in held])
    turns = [with_role_corrected(held[m.id], m) for m in messages if m.id in held]
    _apply(tx, writer, [turn for turn in turns if turn != held[turn.id]], [])


def _correct(
    tx: Tx,
    writer: TurnWriter,
    messages: list[Message],
    held: dict[str, Turn],
    missed: list[PlacedMessage],
) -> bool:
    """False if nothing of the conversation is stored, so that there is nowhere to add to."""
    stored = {m.id: corrected(held[m.id], m) for m in messages if m.id in held}
    own = [turn for turn in stored.values() if _is_of(turn, messages[0])]
    wanted = {placed.message.id for placed in missed} if own else set()
    gained: list[tuple[str | None, Turn]] = []
    previous: Turn | None = None
    for message in messages:
        turn = stored.get(message.id)
        if turn and _is_of(turn, message):
            previous = turn
        elif message.id in wanted:
            wanted.remove(message.id)
            after = own[-1] if message.detail.kind in UNORDERED else previous
            gained.append((after.id if after else None, _beside(after or own[0], message)))
    _apply(tx, writer, [turn for turn in stored.values() if turn != held[turn.id]], gained)
    return bool(own) or not missed


def _beside(neighbour: Turn, message: Message) -> Turn:
    """A missed turn belongs where its neighbours were put, whatever the folder says today."""
    source = neighbour.source.model_copy(update={"line": message.line})
    update = {"id": message.id, "at": message.at or neighbour.at, "source": source}
    return corrected(neighbour.model_copy(update={**update, "detail": NO_DETAIL}), message)


def _apply(
    tx: Tx, writer: TurnWriter, changed: list[Turn], gained: list[tuple[str | None, Turn]]
) -> None:
    changed = with_relayed_marked(tx, changed)
    replace_turns(tx, changed)
    threads = defaultdict(list)
    marked = with_relayed_marked(tx, [turn for _, turn in gained])
    now = tx.next_stamp() if gained else None
    for (previous, _), turn in zip(gained, marked, strict=True):
        threads[turn.thread].append((previous, turn.model_copy(update={"recorded_at": now})))
    moved = [turn for key, turns in threads.items() for turn in insert_turns(tx, key, turns)]
    note_privacy_requests(tx, moved)
    children = note_launches(tx, [*changed, *marked])
    replace_turns(tx, children)
    writer.announce_corrected(tx, [*changed, *moved, *children])
