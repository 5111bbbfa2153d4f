"""Stores messages as turns: each once, in its project, and searchable in the same commit."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

from grove.capture.corrections import insert_turns, replace_turns, with_role_corrected
from grove.capture.mending import Insertion, insertions
from grove.capture.reading import Message
from grove.capture.relaying import note_launches, with_relayed_marked
from grove.core.callers import Caller
from grove.core.times import TICK
from grove.core.turn_details import TurnKind
from grove.core.turns import ConversationState, Source, Turn, thread_key
from grove.core.values import Value
from grove.graph.conversation_projection import add_to_conversations, summarise_again
from grove.graph.joining import join_on_proof
from grove.graph.projects import Projects
from grove.graph.volunteering import note_privacy_requests
from grove.local.places import Place
from grove.store import StoredKind, Tx
from grove.store.tombstones import ForgottenPhrases, tombstoned


class PlacedMessage(NamedTuple):
    message: Message
    place: Place
    path: str


class ReaderVersion(Value):
    version: int


# Raise it when the readers see more in a log: every store then has its logs read again.
READER_VERSION = 1
READINGS = StoredKind("reading", ReaderVersion, exported=False, forget=None)
OnTurns = Callable[[Tx, Sequence[Turn]], None]


def turns_are_current(tx: Tx) -> bool:
    reading = READINGS.on(tx.session).get("turns")
    return reading is not None and reading.version >= READER_VERSION


def mark_turns_current(tx: Tx) -> None:
    READINGS.on(tx.session).put("turns", ReaderVersion(version=READER_VERSION))


class TurnWriter:
    """Stores turns, and tells the rest of Grove of those that are new or corrected."""

    def __init__(self, projects: Projects, on_stored: OnTurns, on_corrected: OnTurns) -> None:
        self._projects = projects
        self._on_stored = on_stored
        self._on_corrected = on_corrected

    def new(self, tx: Tx, placed_messages: Sequence[PlacedMessage]) -> list[PlacedMessage]:
        """Those that are not yet stored, not forgotten and not ignored."""
        distinct = {placed.message.id: placed for placed in reversed(placed_messages)}
        if not distinct:
            return []
        earlier = {p.message.id: p.message.repeats for p in distinct.values() if p.message.repeats}
        ids = distinct.keys() | {id for repeats in earlier.values() for id in repeats}
        gone = tx.turns.known(ids) | tombstoned(tx, "turn", ids)
        gone |= {id for id, repeats in earlier.items() if gone.issuperset(repeats)}
        fresh = [
            a for a in placed_messages if a.message.id not in gone and distinct[a.message.id] is a
        ]
        if not fresh:
            return []
        ignored = {place for place in {a.place for a in fresh} if self._projects.ignores(tx, place)}
        phrases = ForgottenPhrases(tx)
        return [
            placed
            for placed in fresh
            if placed.place not in ignored
            and not phrases.occur_in(placed.message.all_text, placed.message.at)
        ]

    def store(
        self,
        tx: Tx,
        placed_messages: Sequence[PlacedMessage],
        caller: Caller,
        *,
        shared: bool,
        may_mend: bool = False,
    ) -> int:
        """Returns how many were new. With `may_mend`, each takes its place among the rest."""
        all_read = [placed.message for placed in placed_messages]
        self._take_from_the_person(tx, all_read)
        placed_messages = self.new(tx, placed_messages)
        places = dict.fromkeys(placed.place for placed in placed_messages)
        slugs = {place: self._projects.claim(tx, caller, place) for place in places}
        threads = {
            (place, name): thread_key(slugs[place], caller.owner, name)
            for place, name in {(a.place, a.message.conversation) for a in placed_messages}
        }
        closed = tombstoned(tx, "thread", set(threads.values()))
        placed_messages = [
            a for a in placed_messages if threads[a.place, a.message.conversation] not in closed
        ]
        if not placed_messages:
            return 0
        recorded_at, seqs = tx.next_stamp(), tx.take_seqs(len(placed_messages))
        now = tx.now
        turns = [
            Turn(
                seq=seq,
                id=message.id,
                conversation=message.conversation,
                project=slugs[place],
                role=message.role,
                speaker=message.speaker,
                text=message.text,
                # With no time of their own, turns still need an order.
                at=message.at or now - (seqs[-1] - seq) * TICK,
                source=Source(path=path, line=message.line, locator=message.locator),
                owner=caller.owner,
                shared=shared,
                recorded_at=recorded_at,
                detail=message.detail,
            )
            for seq, (message, place, path) in zip(seqs, placed_messages, strict=True)
        ]
        if seqs[0] == 1:
            mark_turns_current(tx)
        children = note_launches(tx, turns)
        replace_turns(tx, children)
        self.announce_corrected(tx, children)
        turns = with_relayed_marked(tx, turns)
        late = insertions(tx, all_read, turns) if may_mend else {}
        for thread, inserted in late.items():
            self._insert(tx, thread, inserted)
        late_ids = {turn.id for inserted in late.values() for _, turn in inserted}
        self._append(tx, [turn for turn in turns if turn.id not in late_ids], renumber=bool(late))
        return len(turns)

    def _take_from_the_person(self, tx: Tx, messages: Sequence[Message]) -> None:
        """A later line may show that a message which is stored already was a program's."""
        relayed = {m.id: m for m in messages if m.detail.kind is TurnKind.RELAYED}
        wrong = [turn for turn in tx.turns.by_id(relayed).values() if turn.role == "human"]
        if turns := [with_role_corrected(turn, relayed[turn.id]) for turn in wrong]:
            replace_turns(tx, turns)
            self.announce_corrected(tx, turns)

    def _append(self, tx: Tx, turns: list[Turn], *, renumber: bool) -> None:
        if renumber:  # so that they stay behind the turns that an insertion moved
            pairs = zip(turns, tx.take_seqs(len(turns)), strict=True)
            turns = [turn.model_copy(update={"seq": seq}) for turn, seq in pairs]
        tx.turns.add(turns)
        queue_for_update(tx, turns, tx.now)
        add_to_conversations(tx, turns)
        join_on_proof(self._projects, tx, turns)
        self._on_stored(tx, turns)

    def announce_corrected(self, tx: Tx, turns: Sequence[Turn]) -> None:
        """Brings up to date what was made from turns that have changed or moved."""
        if turns:
            summarise_again(tx, turns)
            tx.corrected_turns()
            join_on_proof(self._projects, tx, turns)
            self._on_stored(tx, turns)
            self._on_corrected(tx, turns)

    def _insert(self, tx: Tx, thread: str, late: list[Insertion]) -> None:
        moved = insert_turns(tx, thread, late, to_interpret=True)
        note_privacy_requests(tx, moved)
        self.announce_corrected(tx, moved)


def queue_for_update(tx: Tx, turns: Sequence[Turn], now: datetime) -> None:
    grouped: defaultdict[str, list[Turn]] = defaultdict(list)
    for turn in turns:
        grouped[turn.thread].append(turn)
    known = tx.threads.get_many(grouped)
    tx.threads.put_many({key: _grown(known.get(key), new, now) for key, new in grouped.items()})
    note_privacy_requests(tx, turns)


def _grown(thread: ConversationState | None, turns: list[Turn], now: datetime) -> ConversationState:
    first, latest = turns[0], max(turn.at for turn in turns)
    thread = thread or ConversationState(
        key=first.thread,
        project=first.project,
        owner=first.owner,
        conversation=first.conversation,
        shared=first.shared,
        last_turn_at=latest,
        captured_at=now,
        waiting_since=now,
    )
    private = thread.off_the_record
    return thread.model_copy(
        update={
            "cursor": turns[-1].seq if private else thread.cursor,
            "pending": 0 if private else thread.pending + len(turns),
            "shared": thread.shared and all(turn.shared for turn in turns),
            "last_turn_at": max(thread.last_turn_at, latest),
            "captured_at": now,
            "waiting_since": thread.waiting_since if thread.pending else now,
            "waiting_from": thread.waiting_from if thread.pending else first.at,
        }
    )
