"""Turns one change into the revision that it asks for, or declines it."""

from datetime import datetime, tzinfo
from itertools import product
from typing import Any, NamedTuple

from grove.core.changes import Change, Connect, Put, Retract, Supersede, Verify
from grove.core.errors import InvalidInput
from grove.core.fold.merging import SAME_AS
from grove.core.ids import RecordId, is_link
from grove.core.ontology import unknown
from grove.core.revisions import Revision, nest
from grove.core.times import end_of, iso
from grove.graph.timelines import Timelines
from grove.graph.write.retraction import plan_retraction
from grove.graph.write.submission import Declined
from grove.graph.write.targets import Targets


class DraftChange(NamedTuple):
    """The revision that a change asks for, before its evidence is weighed."""

    subject: str
    parts: dict[str, Any]  # of the revision
    guarded: str  # the subject that `expected_revision` speaks of
    alters: str | None  # the record whose state it sets, if any
    also_targets: tuple[int, ...] = ()  # more revisions to withdraw or restore with `target`


class Drafter:
    """Resolves a change's names, and checks it against the ontology."""

    def __init__(self, timelines: Timelines, targets: Targets, zone: tzinfo) -> None:
        self._timelines = timelines
        self._ontology = timelines.ontology
        self._targets = targets
        self._zone = zone

    def draft(self, change: Change, valid_from: datetime | None) -> DraftChange:
        match change:
            case Put():
                return self._put(change, valid_from)
            case Connect():
                return self._link(change.op, change.from_, change.verb, change.to)
            case Supersede():
                draft = self._link("link", change.by, "supersedes", change.id)
                return draft._replace(guarded=draft.parts["fields"]["to"])
            case Retract():
                return self._retract(change)
            case Verify():
                record = self._targets.existing(change.id, follow_merges=False)
                fields = {"finding": change.finding} if change.finding else {}
                return DraftChange(record, {"op": "verify", "fields": fields}, record, None)

    def _put(self, put: Put, valid_from: datetime | None) -> DraftChange:
        record = self._targets.for_put(put, valid_from)
        fields = self.fields_of(put, record, valid_from)
        if put.corrects is not None:
            wrong = self._revision(record, put.corrects)
            if wrong.op != "put":
                raise Declined(f"revision {put.corrects} of {record} sets no fields to correct")
            if not fields:  # only the date was wrong
                standing = self._timelines.timeline(record).corrections.as_corrected(put.corrects)
                fields = nest(standing) if standing else dict(wrong.fields)
        if not fields and not self._timelines.revisions(record):
            raise Declined(f"there is no record {record}; give it a title to create it")
        return DraftChange(
            record, {"op": "put", "fields": fields, "corrects": put.corrects}, record, record
        )

    def fields_of(self, put: Put, record: str, valid_from: datetime | None) -> dict[str, Any]:
        plain = {"title", "body", "status", "aliases", "attributes"}
        fields = {
            name: value for name in sorted(plain) if (value := getattr(put, name)) is not None
        }
        if put.status is not None:
            fields["status"] = self._status(record, put.status)
        if "valid_to" in put.model_fields_set:
            valid_to = end_of(put.valid_to, self._zone) if put.valid_to else None
            if valid_to and valid_from and valid_to < valid_from:
                raise Declined("valid_to is before valid_from")
            fields["valid_to"] = iso(valid_to) if valid_to else None
        if put.verify:
            fields["verify"] = put.verify.model_dump(exclude_none=True, exclude={"due"})
            if put.verify.due:
                fields["verify"]["due"] = iso(end_of(put.verify.due, self._zone))
        return fields

    def _status(self, record: str, status: str) -> str:
        name = RecordId.split(record).type
        statuses = self._ontology.type(name).statuses
        if not statuses:
            raise Declined(f"a record of type {name!r} has no status; leave it out")
        if status not in statuses:
            raise Declined(unknown(f"{name} status", status, statuses))
        return status

    def _link(self, op: str, source: str, verb: str, target: str) -> DraftChange:
        try:
            rule = self._ontology.require_verb(verb)
        except InvalidInput as error:
            raise Declined(str(error)) from None
        follow = op == "link" and rule.replaces is None
        ends = {
            "from": self._targets.existing(source, follow_merges=follow),
            "to": self._targets.existing(target, follow_merges=follow),
        }
        if ends["from"] == ends["to"]:
            raise Declined(f"both ends are {ends['to']}; a link joins two records")
        for end, allowed in (("from", rule.from_), ("to", rule.to)):
            if not self._ontology.suits(RecordId.split(ends[end]).type, allowed):
                raise Declined(f"{verb!r} goes {end} {' or '.join(allowed)}, not {ends[end]}")
            if op == "link" and self._timelines.is_retracted(ends[end]):
                raise Declined(f"{ends[end]} is retracted; reinstate it first")
        replaced = ends[rule.replaces] if rule.replaces else None
        if replaced and op == "link":
            [successor] = set(ends.values()) - {replaced}
            self._refuse_circle(replaced, successor)
        if op == "link" and verb == SAME_AS:
            self._refuse_proposed_survivor(ends["from"], ends["to"])
        if op == "unlink" and rule.replaces is None:
            ends = self._as_linked(ends, verb)
        slot = self._ontology.slot(ends["from"], verb, ends["to"])
        return DraftChange(slot, {"op": op, "fields": {**ends, "verb": verb}}, slot, replaced)

    def _as_linked(self, ends: dict[str, str], verb: str) -> dict[str, str]:
        """A survivor shows its duplicates' links, so unlinking it may mean one of theirs."""
        timelines, now = self._timelines, self._targets.now
        sources, targets = ([end, *timelines.duplicates(end, now)] for end in ends.values())
        if len(sources) + len(targets) > 2:
            for source, target in product(sources, targets):
                for link in timelines.slot(self._ontology.slot(source, verb, target)).held():
                    if (link.from_, link.to) == (source, target) and link.holds_at(now):
                        return {"from": source, "to": target}
        return ends

    def _refuse_proposed_survivor(self, duplicate: str, survivor: str) -> None:
        timeline = self._timelines.timeline
        if timeline(duplicate).heard and not timeline(survivor).heard:
            raise Declined(f"{survivor} is only proposed; accept it first, or merge the other way")

    def _refuse_circle(self, replaced: str, successor: str) -> None:
        """Records that replace each other would leave none of them current."""
        chain = [successor]
        for record in chain:
            slots = map(self._timelines.slot, self._timelines.replacing_slots(record))
            links = [link for slot in slots for link in slot.held() if link.valid_to is None]
            chain += {link.other(record) for link in links} - set(chain)
        if replaced in chain:
            raise Declined(f"{replaced} already replaces {successor}; unlink that first")

    def _retract(self, change: Retract) -> DraftChange:
        if is_link(change.id):
            subject = self._targets.slot(change.id)
            alters = self._timelines.replaced(subject)
        else:
            alters = subject = self._targets.existing(change.id, follow_merges=False)
        op, numbers = plan_retraction(self._timelines, subject, change)
        fields = dict(self._revision(subject, numbers[0]).fields) if is_link(subject) else {}
        parts = {"op": op, "fields": fields, "target": numbers[0] if numbers else None}
        return DraftChange(subject, parts, subject, alters, tuple(numbers[1:]))

    def _revision(self, subject: str, number: int) -> Revision:
        revision = self._timelines.revision(subject, number)
        if revision is None:
            raise Declined(f"{subject} has no revision {number}")
        return revision
