"""The one gate for what Grove may volunteer, extract, or show to a model.

A conversation that is off the record is so from its first turn to its last, with its subagents.
Its turns stay stored, and are found only by a search that someone asks for.
"""

from collections.abc import Collection, Iterable, Mapping

from grove.core.conversation_summary import SUBAGENT
from grove.core.logging import log
from grove.core.off_the_record import asks_for_privacy
from grove.core.records import Record
from grove.core.turns import UNTRIED, ConversationState, Turn, TurnHeading, thread_key
from grove.core.values import Standing
from grove.store import Tx
from grove.store.failures import close_failure


def on_the_record(tx: Tx, turns: Iterable[Turn]) -> list[Turn]:
    """The turns that may be volunteered or extracted, in the order given."""
    given = list(turns)
    private = tx.threads.off_the_record({key for turn in given for key in _own_and_parent(turn)})
    return [turn for turn in given if private.isdisjoint(_own_and_parent(turn))]


def showable(
    tx: Tx, records: Iterable[Record], cited: Mapping[str, TurnHeading] | None = None
) -> list[Record]:
    """The records that may be volunteered: none that cites a turn which is off the record.

    `cited` is their `cited_turns`, if the caller has those already.
    """
    given = list(records)
    turns = (cited_turns(tx, given) if cited is None else cited).values()
    threads = {turn.id: _own_and_parent(turn) for turn in turns}
    private = tx.threads.off_the_record({key for keys in threads.values() for key in keys})
    hidden = {turn for turn, keys in threads.items() if not private.isdisjoint(keys)}
    return [r for r in given if not any(item.locator in hidden for item in r.evidence)]


def without_taken_back(tx: Tx, records: Mapping[str, Record]) -> dict[str, Record]:
    """Leaves out what was extracted from a conversation before it went off the record."""
    withdrawn = [r for r in records.values() if r.extracted and r.standing is Standing.RETRACTED]
    hidden = {r.id for r in withdrawn} - {r.id for r in showable(tx, withdrawn)}
    return {id: record for id, record in records.items() if id not in hidden}


def cited_turns(tx: Tx, records: Iterable[Record]) -> dict[str, TurnHeading]:
    return tx.turns.headings(
        {e.locator for record in records for e in record.evidence if e.locator}
    )


def typed_sources(record: Record, turns: Mapping[str, TurnHeading]) -> list[TurnHeading]:
    """A person's turns among its evidence, which may also hold the question that they answer."""
    cited = (turns.get(item.locator or "") for item in record.evidence)
    return [turn for turn in cited if turn and turn.role == "human"]


def note_privacy_requests(tx: Tx, turns: Collection[Turn]) -> None:
    """Sets `off_the_record` on each conversation that these stored turns take off the record."""
    asking = {t.thread for t in turns if t.role == "human" and asks_for_privacy(t.text)}
    asking -= tx.threads.off_the_record(asking)
    subagents = tx.threads.get_many({t.thread for t in turns if SUBAGENT in t.conversation})
    threads = list(subagents.values())
    if asking:  # so rare that looking through every conversation for its subagents does no harm
        threads = tx.threads.all()
    private = asking | tx.threads.off_the_record(
        {_own_and_parent(t)[1] for t in subagents.values()}
    )
    for thread in threads:
        if not thread.off_the_record and not private.isdisjoint(_own_and_parent(thread)):
            _take_off_the_record(tx, thread)


def take_subagents_off_the_record(tx: Tx, parent: ConversationState) -> None:
    """For a conversation that came to be off the record by other means than a new turn."""
    for thread in tx.threads.get_many(tx.threads.related_to(parent.conversation)).values():
        if not thread.off_the_record and parent.key in _own_and_parent(thread):
            _take_off_the_record(tx, thread)


def _take_off_the_record(tx: Tx, thread: ConversationState) -> None:
    log.info("off_the_record", project=thread.project, conversation=thread.conversation)
    update = {"off_the_record": True, "cursor": tx.head.seq, "pending": 0, **UNTRIED}
    tx.threads.put(thread.key, thread.model_copy(update=update))
    close_failure(tx, "update", thread.key)


def _own_and_parent(of: Turn | TurnHeading | ConversationState) -> tuple[str, str]:
    own = of.key if isinstance(of, ConversationState) else of.thread
    parent, is_a_subagent, _ = of.conversation.partition(SUBAGENT)
    return own, thread_key(of.project, of.owner, parent) if is_a_subagent else own
