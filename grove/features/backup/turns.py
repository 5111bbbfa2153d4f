"""Adds turns to a store in use, so that none is interpreted twice and none is skipped."""

from collections import defaultdict

from grove.core.errors import HistoriesDiffer
from grove.core.turns import UNTRIED, ConversationState, Turn
from grove.features.backup.items import ExportContents
from grove.features.backup.tally import Tally
from grove.features.backup.tombstone_filter import TombstoneFilter
from grove.graph.volunteering import take_subagents_off_the_record
from grove.store import Tx
from grove.store.basic_kinds import THREADS
from grove.store.failures import close_failure
from grove.store.kinds import ALL


class TurnMerge:
    """One restore's merging of turns and their conversations' cursors."""

    def __init__(self, tx: Tx, forgotten: TombstoneFilter, tally: Tally) -> None:
        self.left_out: set[str] = set()
        self._tx = tx
        self._forgotten = forgotten
        self._tally = tally
        self._theirs: dict[str, ConversationState] = {}
        self._grown: set[str] = set()
        self._made_private: list[ConversationState] = []
        # By thread, this store's seqs of the turns that the export has as interpreted.
        self._interpreted: defaultdict[str, set[int]] = defaultdict(set)

    def run(self, contents: ExportContents) -> None:
        self._tally.merged_kinds.add(THREADS.kind)
        for shelf, entries in contents.shelves():
            if shelf == THREADS.kind:
                self._theirs |= {
                    entry.key: ConversationState.model_validate(entry.value) for entry in entries
                }
        for page in contents.pages(Turn):
            self._take(page)
        ours = self._tx.threads.get_many({*self._theirs, *self._interpreted})
        for key in sorted(self._grown | self._interpreted.keys()):
            self._settle(ours.get(key), self._theirs.get(key))
        for thread in self._made_private:  # the export may lack some of its subagents
            take_subagents_off_the_record(self._tx, thread)
            self._tx.conversations.delete([thread.key])
        for key in self._theirs:
            tally = self._tally
            edit = tally.added if key in self._grown else tally.left_out
            (tally.present if key in ours else edit).update(entries=1)

    def _take(self, page: list[Turn]) -> None:
        tx, tally = self._tx, self._tally
        held = tx.turns.by_id([turn.id for turn in page])
        new = self._unforgotten([turn for turn in page if turn.id not in held])
        seqs = tx.take_seqs(len(new))
        added = {t.id: t.model_copy(update={"seq": seq}) for t, seq in zip(new, seqs, strict=True)}
        tx.turns.add(list(added.values()))
        self._grown.update(turn.thread for turn in new)
        tally.living.update(turn.project for turn in new)
        tally.added.update(turns=len(added))
        tally.present.update(turns=len(held))
        tally.left_out.update(turns=len(page) - len(held) - len(added))
        for turn in page:
            here, thread = held.get(turn.id) or added.get(turn.id), self._theirs.get(turn.thread)
            if here is None:
                self.left_out.add(turn.id)
                tally.projects_skipped.add(turn.project)
            elif here.text != turn.text:
                raise HistoriesDiffer.of(f"the turn {turn.id} in {turn.conversation!r}")
            elif thread and turn.seq <= thread.cursor:
                self._interpreted[here.thread].add(here.seq)

    def _unforgotten(self, turns: list[Turn]) -> list[Turn]:
        forgotten = self._forgotten
        ids = forgotten.tombstoned("turn", [turn.id for turn in turns])
        threads = forgotten.tombstoned("thread", {turn.thread for turn in turns})
        return [
            turn
            for turn in turns
            if turn.id not in ids
            and turn.thread not in threads
            and not forgotten.has_phrase(
                turn.text, turn.speaker, turn.conversation, turn.source.locator, turn.detail.texts()
            )
        ]

    def _settle(self, ours: ConversationState | None, theirs: ConversationState | None) -> None:
        thread = _joined(ours, theirs)
        if thread is None:
            return
        done = self._interpreted.get(thread.key, set())
        if thread.key not in self._grown and max(done) <= thread.cursor:
            return
        ahead = self._tx.turns.after(thread.key, thread.cursor, ALL)
        waiting = [] if thread.off_the_record else [t for t in ahead if t.seq not in done]
        passed = {turn.seq for turn in ahead} - {turn.seq for turn in waiting}
        cursor = max(passed, default=thread.cursor)
        if waiting and waiting[0].seq < cursor:
            self._move_to_the_end(waiting)
        update = {"cursor": cursor, "pending": len(waiting)}
        if ours and cursor != ours.cursor:
            close_failure(self._tx, "update", thread.key)  # that batch is no longer the next
            thread = thread.model_copy(update=UNTRIED)
        self._tx.threads.put(thread.key, thread.model_copy(update=update))
        if thread.off_the_record and not (ours and ours.off_the_record):
            self._made_private.append(thread)

    def _move_to_the_end(self, turns: list[Turn]) -> None:
        """One cursor cannot say that a later turn is interpreted while an earlier one waits."""
        tx, old = self._tx, [turn.seq for turn in turns]
        tx.search.drop_turns(old)
        tx.turns.delete(old)
        pairs = zip(turns, tx.take_seqs(len(turns)), strict=True)
        tx.turns.add([turn.model_copy(update={"seq": seq}) for turn, seq in pairs])
        self._tally.moved += turns


def _joined(
    ours: ConversationState | None, theirs: ConversationState | None
) -> ConversationState | None:
    if ours is None or theirs is None:
        unread = {"cursor": 0, "read_to": 0, "read_again_to": 0, **UNTRIED}  # its seqs are not ours
        return ours or (theirs and theirs.model_copy(update=unread))
    update = {
        "shared": ours.shared and theirs.shared,
        "off_the_record": ours.off_the_record or theirs.off_the_record,
        "last_turn_at": max(ours.last_turn_at, theirs.last_turn_at),
        "waiting_since": ours.waiting_since if ours.pending else theirs.waiting_since,
    }
    return ours.model_copy(update=update)
