"""Finds what a forget has to erase, mostly outside the write lock, and keeps up with new writes."""

import math
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import partial
from itertools import islice, takewhile

from grove.core.ids import is_link
from grove.core.revisions import Revision
from grove.core.times import from_micros, micros
from grove.core.turns import Turn
from grove.features.forget.plan import Edits, ForgetPlan, Quote, Said, named_records
from grove.features.forget.selection import ForgetSelection
from grove.store import Tx
from grove.store.transaction import Head

_PAGE = 500
# A step is sized in subjects. These take about as long.
_TURNS_A_SUBJECT = 2
_SUBJECTS_A_CONVERSATION = 4
_LINKS_A_SUBJECT = 3


class Survey:
    """The subjects and turns that are still to be erased. It holds only their keys.

    A step judges its subjects again, so what was written to them since is not missed or harmed.
    """

    def __init__(self, selection: ForgetSelection) -> None:
        self._selection = selection
        self._reached: Head | None = None
        self._subjects: list[str] = []  # the next is last
        self._seqs = array("q")
        # A step that would take too many links is put off, and they go in steps before it.
        self._put_off: set[str] = set()
        self._hub_links: list[str] = []
        self._quoting: defaultdict[Quote, set[str]] | None = None  # read when a turn is found

    @property
    def is_done(self) -> bool:
        return not self._subjects and not self._seqs

    def advance(self, tx: Tx, head: Head) -> bool:
        """Looks through what was stored up to the head. True if that was little."""
        subjects, turns = self._find_subjects(tx, head), self._find_turns(tx, head)
        self._reached = head
        if self._seqs and self._quoting is None:
            self._quoting = defaultdict(set)
            remaining = iter(tx.revisions.with_unchecked_quotes())
            while some := list(islice(remaining, _PAGE)):
                self._note_quotes(ForgetPlan(tx).load(some))
        return subjects + turns < _PAGE

    def step(self, tx: Tx, size: int, earlier: Edits) -> ForgetPlan:
        """Plans the next one. Subjects come first, since they are judged by the turns they cite."""
        new_plan = partial(ForgetPlan, tx, self._selection.matches, earlier)
        if self._hub_links:
            return self._with_hub_links(new_plan(), size)
        plan = new_plan()
        subjects = self._subjects[-size:]
        turns = self._next_turns(tx, size - len(subjects))
        self._selection.apply(plan, subjects)
        plan.turns = {turn.id: turn for turn in turns if turn and self._selection.takes(turn)}
        plan.load(self._quoting_any_of(plan.turns.values()))
        plan.close()
        if len(links := _plain_links(plan)) > _LINKS_A_SUBJECT * size:
            self._hub_links, self._put_off = links, plan.gone()
            return self._with_hub_links(new_plan(), size)
        del self._subjects[-size:], self._seqs[: len(turns)]
        return plan

    def _next_turns(self, tx: Tx, room: int) -> list[Turn | None]:
        """None for one that has gone or moved. Each conversation has to be summarised again."""
        seqs = self._seqs[: room * _TURNS_A_SUBJECT]
        found, threads = tx.turns.by_seq(seqs), set[str]()
        turns: list[Turn | None] = []
        for turn in map(found.get, seqs):
            threads.update([turn.thread] if turn else [])
            if len(threads) > math.ceil(room / _SUBJECTS_A_CONVERSATION):
                break
            turns.append(turn)
        return turns

    def _with_hub_links(self, plan: ForgetPlan, size: int) -> ForgetPlan:
        plan.drop(plan.load(self._hub_links[-size:]))
        plan.close()
        del self._hub_links[-size:]
        return plan

    def _find_subjects(self, tx: Tx, head: Head) -> int:
        """Returns how many revisions it read."""
        conditions, reached = self._selection.conditions, self._reached
        if reached is None and conditions.is_narrow:
            self._add(conditions.subjects)
            return 0
        if reached and reached.recorded_at == head.recorded_at:
            return 0
        later = tx.revisions.scan(from_micros(reached.recorded_at) if reached else None)
        remaining = takewhile(lambda r: micros(r.recorded_at) <= head.recorded_at, later)
        read, judged, found = 0, set[str](), set[str]()
        while page := list(islice(remaining, _PAGE)):
            subjects = {revision.subject for revision in page} - judged
            trial = ForgetPlan(tx, self._selection.matches)
            self._selection.apply(trial, subjects)
            self._note_quotes(page)
            if not self._put_off.isdisjoint(subjects.union(*map(named_records, page))):
                self._hub_links.clear()  # it may no longer be meant
            found |= trial.touched()
            judged |= subjects
            read += len(page)
        self._add(found)
        return read

    def _find_turns(self, tx: Tx, head: Head) -> int:
        """Returns how many it read."""
        selection, after = self._selection, self._reached.seq if self._reached else 0
        if after == head.seq:
            return 0
        remaining = (turn for turn in selection.named_turns(tx, after) if turn.seq <= head.seq)
        read = 0
        while page := list(islice(remaining, _PAGE)):
            self._seqs.extend(turn.seq for turn in page if selection.takes(turn))
            if selection.conditions.is_narrow:
                self._add(tx.revisions.mentioning([turn.id for turn in page]))
            read += len(page)
        return read

    def _add(self, subjects: Collection[str]) -> None:
        """Records go before links, which tell what was derived from them."""
        if subjects:
            every = {*self._subjects, *subjects}
            self._subjects = sorted(every, key=lambda subject: (not is_link(subject), subject))

    def _note_quotes(self, revisions: Iterable[Revision]) -> None:
        for revision in revisions:
            for item in revision.evidence:
                if self._quoting is not None and item.quote and not item.checked:
                    self._quoting[Quote.of(item)].add(revision.subject)

    def _quoting_any_of(self, turns: Collection[Turn]) -> set[str]:
        said, quoting = Said(turns), self._quoting if turns and self._quoting else {}
        return {subject for quote in quoting if said.holds(quote) for subject in quoting[quote]}


def _plain_links(plan: ForgetPlan) -> list[str]:
    """Those that go whole, and that a later step will not need in order to find what retells."""
    slots = sorted(filter(is_link, plan.gone()))
    return [slot for slot in slots if plan.ledger[slot][0].fields.get("verb") != "derived_from"]
