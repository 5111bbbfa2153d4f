"""Loads revisions and folds them, with the few facts that one subject needs from another."""

from collections.abc import Collection, Iterable
from datetime import datetime

from grove.core.clock_steps import as_the_clock_stands
from grove.core.extracted import private_mark
from grove.core.fold import RecordTimeline, SlotTimeline, record_at
from grove.core.fold.merging import SAME_AS, Side, absorb
from grove.core.ids import SHARED, RecordId, is_link, project_of
from grove.core.ontology import Ontology
from grove.core.records import Link, Record
from grove.core.revisions import Revision
from grove.core.values import Basis
from grove.store import Tx


class Timelines:
    """The folded revisions of any subject, loaded as they are asked for.

    It lives for one transaction. With `known_at`, later revisions do not exist for it.
    """

    def __init__(self, tx: Tx, ontology: Ontology, known_at: datetime | None = None) -> None:
        self.ontology = ontology
        self._tx = tx
        self._known_at = known_at
        self._revisions: dict[str, list[Revision]] = {}
        self._records: dict[str, RecordTimeline] = {}
        self._slots: dict[str, SlotTimeline] = {}
        self._merges: dict[str, set[str]] = {}  # the slots that ever named a record as survivor
        self._merges_unread: set[str] = set()
        self._replacing = [verb for verb, rule in ontology.verbs.items() if rule.replaces]

    def load(self, subjects: Iterable[str]) -> None:
        """Fetches in two rounds what folding these subjects will ask for."""
        wanted = set(subjects)
        wanted.update(*(self.replacing_slots(s) for s in wanted.copy() if not is_link(s)))
        self._fetch(wanted)
        self._fetch({end for subject in wanted for end in self.ends(subject)})

    def revisions(self, subject: str) -> list[Revision]:
        if subject not in self._revisions:
            self.load([subject])
        return self._revisions[subject]

    def revision(self, subject: str, number: int) -> Revision | None:
        return next((r for r in self.revisions(subject) if r.revision == number), None)

    def append(self, revision: Revision) -> None:
        """Makes a revision count before it is stored."""
        revisions = [*self.revisions(revision.subject), revision]
        if revision.clock_at:  # it may move the claims before it
            revisions = as_the_clock_stands(revisions, self._tx.now)
        self._revisions[revision.subject] = revisions
        timeline = self._records.get(revision.subject)
        if timeline and (revision.clock_at or not timeline.extend(revision)):
            del self._records[revision.subject]
        if revision.fields.get("verb") == SAME_AS and is_link(revision.subject):
            self._merges.setdefault(revision.fields["to"], set()).add(revision.subject)
        self._slots.clear()  # any of them may depend on that record

    def pairs(self, slot: str) -> set[tuple[str, str]]:
        """Every (from, to) that the slot has ever named."""
        fields = (revision.fields for revision in self.revisions(slot) if is_link(slot))
        return {(field["from"], field["to"]) for field in fields if "from" in field}

    def ends(self, slot: str) -> set[str]:
        return {end for pair in self.pairs(slot) for end in pair}

    def replacing_slots(self, record: str) -> list[str]:
        return [self.ontology.slot(record, verb, record) for verb in self._replacing]

    def replaced(self, slot: str) -> str | None:
        """The record that the slot's links replace, if they replace one."""
        first = self.revisions(slot)[0].fields
        end = self.ontology.verb(first["verb"]).replaces
        return first[end] if end else None

    def timeline(self, record: str) -> RecordTimeline:
        if record not in self._records:
            kind = self.ontology.type(RecordId.split(record).type)
            self._records[record] = RecordTimeline(kind, self.revisions(record))
        return self._records[record]

    def slot(self, slot: str) -> SlotTimeline:
        if slot not in self._slots:
            self._slots[slot] = self.fold_slot(slot, self.revisions(slot))
        return self._slots[slot]

    def fold_slot(self, slot: str, revisions: list[Revision]) -> SlotTimeline:
        if not revisions:
            return SlotTimeline([])
        # Lineage outlives a retraction, since it is how the records downstream get flagged.
        lineage = self.ontology.verb(revisions[0].fields["verb"]).rests is not None
        void = [end for end in self.ends(slot) if not lineage and self.is_retracted(end)]
        replaced = self.replaced(slot)
        if replaced is None or self.timeline(replaced).persons_word is None:
            return SlotTimeline(revisions, void)
        return SlotTimeline(revisions, void, guarded=True, words=self.timeline(replaced).words)

    def subject(self, subject: str) -> RecordTimeline | SlotTimeline:
        return self.slot(subject) if is_link(subject) else self.timeline(subject)

    def is_retracted(self, record: str) -> bool:
        ever = any(revision.op == "retract" for revision in self.revisions(record))
        return ever and self.timeline(record).retraction is not None

    def record(self, record: str, valid_at: datetime) -> Record | None:
        """Its state, with that of any duplicates which are merged into it."""
        state = self._own_state(record, valid_at)
        if state is None or not self.merges_into(record):
            return state
        return self._with_duplicates(state, valid_at, {record}).record

    def merges_into(self, record: str) -> list[Link]:
        """Every stretch in which another record is merged into this one."""
        self.revisions(record)
        if record in self._merges_unread:  # one query for all the records loaded so far
            unread, self._merges_unread = self._merges_unread, set()
            for slot, survivor in self._tx.revisions.merges_into(unread):
                self._merges.setdefault(survivor, set()).add(slot)
        links = (link for slot in self._merges.get(record, ()) for link in self.slot(slot).held())
        return sorted((link for link in links if link.to == record), key=lambda link: link.from_)

    def duplicates(self, record: str, valid_at: datetime) -> list[str]:
        """The records that it shows as its own, through any chain of merges."""
        found = [record]
        for survivor in found:
            for link in self._absorbed(survivor, valid_at):
                if link.from_ not in found:
                    found.append(link.from_)
        return found[1:]

    def _absorbed(self, record: str, valid_at: datetime) -> list[Link]:
        links = self.merges_into(record)
        return [link for link in links if link.holds_at(valid_at) and _reveals_nothing(link)]

    def _with_duplicates(self, state: Record, valid_at: datetime, seen: set[str]) -> Side:
        timeline = self.timeline(state.id)
        side = Side.of(state, timeline, valid_at)
        for link in self._absorbed(state.id, valid_at):
            duplicate = None if link.from_ in seen else self._own_state(link.from_, valid_at)
            if duplicate:
                theirs = self._with_duplicates(duplicate, valid_at, seen | {link.from_})
                side = absorb(side, timeline, theirs, link, valid_at)
        return side

    def _own_state(self, record: str, valid_at: datetime) -> Record | None:
        if not self.revisions(record):
            return None
        slots = [self.slot(slot) for slot in self.replacing_slots(record)]
        replacements = [link for slot in slots for link in slot.links()]
        challenges = [dispute for slot in slots for dispute in slot.challenges(record)]
        return record_at(self.timeline(record), valid_at, replacements, challenges)

    def contradicted(self, records: Collection[str]) -> set[str]:
        """Those that are a side of a stored contradiction which waits for a person."""
        slots = self._tx.revisions.contradictions_touching(records)
        self.load(slots)
        return {end for slot in slots if self.slot(slot).is_challenged for end in self.ends(slot)}

    def _fetch(self, subjects: Collection[str]) -> None:
        missing = [subject for subject in subjects if subject not in self._revisions]
        for subject, revisions in self._tx.revisions.of(missing).items():
            known = [
                revision
                for revision in revisions
                if self._known_at is None or revision.recorded_at <= self._known_at
            ]
            self._revisions[subject] = known and as_the_clock_stands(known, self._tx.now)
            if revisions and not is_link(subject):
                self._merges_unread.add(subject)


def _reveals_nothing(merge: Link) -> bool:
    """Whether everyone who may read the survivor may read the duplicate."""
    duplicate = RecordId.split(merge.from_)
    same_readers = duplicate.project in (SHARED, project_of(merge.to))
    # A person who merges a record of their private turns has kept it.
    is_private = private_mark(merge.from_) not in (None, private_mark(merge.to))
    stays_private = is_private and merge.basis is not Basis.STATED
    return same_readers and not stays_private and duplicate.type != "project"
