"""Writes the projections of whatever subjects a commit touched."""

from collections.abc import Collection, Iterator
from datetime import datetime
from itertools import islice
from typing import Any

from grove.core.extracted import short_key
from grove.core.fold import Issue
from grove.core.fold.merging import SAME_AS
from grove.core.fold.slot import CONTRADICTS
from grove.core.fold.state import evidence_of
from grove.core.ids import RecordId, canonical, is_link
from grove.core.ontology import Ontology
from grove.core.pacing import StepSizer
from grove.core.records import InboxItem, Record
from grove.core.revisions import flatten, nest
from grove.core.short_ids import shortest_record_id
from grove.core.times import CLOCK_SLACK, Instant, micros
from grove.core.turns import Turn
from grove.core.values import Flag, Outcome, Value, digest
from grove.graph.conversation_projection import add_to_conversations, summarise_again
from grove.graph.timelines import Timelines
from grove.graph.volunteering import note_privacy_requests
from grove.store import Store, StoredKind, Tx
from grove.store.ledger import index_mentions
from grove.store.projections import Name, Present
from grove.store.search import Searchable

# Raise it when the fold or the search terms change: every store then rebuilds on opening.
PROJECTION_VERSION = 6
# Raise it when only the lists, names or counters change, which are far quicker to make again.
INDEX_VERSION = 2
_REBUILD_STEP = 2_000
_SUBJECTS_A_STEP = 50


class Built(Value):
    version: str


BUILT = StoredKind("projection", Built, exported=False, forget=None)


class ClockStep(Value):
    """The recorded times that were projected again because they lie ahead of the clock."""

    since: Instant
    until: Instant


CLOCK_STEPS = StoredKind("clock_step", ClockStep, exported=False, forget=None)


def update_projections(tx: Tx, timelines: Timelines, subjects: Collection[str]) -> None:
    timelines.load(subjects)
    touched = {subject for subject in subjects if not is_link(subject)}
    slots = {subject for subject in subjects if is_link(subject)}
    # A retraction voids a record's links, and a person's word guards it against replacement.
    slots |= tx.revisions.slots_touching(
        [
            record
            for record in touched
            if any(r.op == "retract" for r in timelines.revisions(record))
        ]
    )
    slots.update(s for r in touched for s in timelines.replacing_slots(r) if timelines.revisions(s))
    timelines.load(slots)
    touched.update(filter(None, map(timelines.replaced, slots)))
    touched.update(end for slot in slots for end in _sides(timelines, slot))
    timelines.load(touched)
    touched.update(_survivors(timelines, touched))
    _project_records(tx, timelines, sorted(touched))
    _project_slots(tx, timelines, sorted(slots))


def refresh_due(store: Store, ontology: Ontology) -> None:
    """Catches the stored projections up with future dates that have come. Reads never wait."""
    _follow_the_clock(store, ontology)
    with store.read() as tx:
        due = tx.projections.due_for_refresh(tx.now)
    _update_in_steps(store, ontology, due)


def ensure_built(store: Store, ontology: Ontology) -> None:
    wanted = {
        "built": Built(version=digest(PROJECTION_VERSION, ontology.model_dump(mode="json"))),
        "indexed": Built(version=str(INDEX_VERSION)),
    }
    with store.read() as tx:
        built = BUILT.on(tx.session).get_many(wanted)
    if built != wanted:
        with store.write(long=True) as tx:
            built = BUILT.on(tx.session).get_many(wanted)
            if built.get("built") != wanted["built"]:
                rebuild(tx, ontology)
            elif built != wanted:
                _index_again(tx, ontology)
            if built != wanted:
                index_mentions(tx.session)
            BUILT.on(tx.session).put_many(wanted)
    _follow_the_clock(store, ontology)


def _follow_the_clock(store: Store, ontology: Ontology) -> None:
    """Projects again what a step back has put in the future, and once more when its time comes."""
    with store.read() as tx:
        since = _unsettled_since(tx)
        if since is None:
            return
        is_behind, until = _is_behind(tx), tx.recorded_until
        subjects = {revision.subject for revision in tx.revisions.scan(since)}
    _update_in_steps(store, ontology, sorted(subjects))
    with store.write() as tx:
        steps = CLOCK_STEPS.on(tx.session)
        if is_behind:
            steps.put("last", ClockStep(since=since, until=until))
        else:
            steps.delete("last")


def _update_in_steps(store: Store, ontology: Ontology, subjects: list[str]) -> None:
    sizer, remaining = StepSizer(_SUBJECTS_A_STEP), iter(subjects)
    while some := list(islice(remaining, sizer.size)):
        with sizer.step(), store.write() as tx:
            timelines = Timelines(tx, ontology)
            timelines.load(some)
            # One may have been forgotten meanwhile.
            update_projections(tx, timelines, list(filter(timelines.revisions, some)))


def _is_behind(tx: Tx) -> bool:
    """It reads the clock once. Of two readings, the first is always behind."""
    return micros(tx.now) < tx.head.recorded_at


def _unsettled_since(tx: Tx) -> datetime | None:
    """The recorded time after which projections were made by another clock than the present one."""
    step = CLOCK_STEPS.on(tx.session).get("last")
    is_behind = _is_behind(tx)
    if step is None:
        return tx.now if is_behind else None
    if not is_behind:
        return step.since
    stepped_again = tx.now < step.since or tx.recorded_until > step.until + CLOCK_SLACK
    return min(step.since, tx.now) if stepped_again else None


def rebuild(tx: Tx, ontology: Ontology, *, with_turn_terms: bool = True) -> None:
    """Makes every projection and index afresh from the turns and revisions.

    A turn is stored with its search terms, so those need it only if they are now made otherwise.
    """
    tx.search.drop_records(tx.projections.record_ids(None))
    tx.search.segments.drop_all("turn")
    tx.projections.clear()
    subjects = sorted({revision.subject for revision in tx.revisions.scan()})
    for wanted, write in ((False, _project_records), (True, _project_slots)):
        remaining = (subject for subject in subjects if is_link(subject) == wanted)
        while step := list(islice(remaining, _REBUILD_STEP)):
            timelines = Timelines(tx, ontology)
            timelines.load(step)
            write(tx, timelines, step)
    turns = tx.turns.scan()
    while page := list(islice(turns, _REBUILD_STEP)):
        if with_turn_terms:
            tx.search.index_turns(page)
        tx.turns.work.add(page)
        add_to_conversations(tx, page)
        note_privacy_requests(tx, page)
    _count_again(tx)
    tx.rewrote_history()


def project_restored(
    tx: Tx, ontology: Ontology, subjects: Collection[str], after_seq: int, moved: Collection[Turn]
) -> None:
    """For subjects with new revisions, and the turns after a seq, of which some are only moved."""
    turns = tx.turns.scan(after=after_seq)
    while page := list(islice(turns, _REBUILD_STEP)):
        note_privacy_requests(tx, page)
        add_to_conversations(tx, page)
    summarise_again(tx, moved)
    quoting = tx.revisions.mentioning([turn.id for turn in moved])
    # Records come first, since a link needs its ends.
    remaining = iter(sorted({*subjects, *quoting}, key=lambda subject: (is_link(subject), subject)))
    while step := list(islice(remaining, _REBUILD_STEP)):
        update_projections(tx, Timelines(tx, ontology), step)
    tx.rewrote_history()


def _index_again(tx: Tx, ontology: Ontology) -> None:
    """From the stored projections, with no fold of records and no search terms."""
    projections, after = tx.projections, ""
    while ids := projections.record_ids(None, after=after, limit=_REBUILD_STEP):
        states = {present.id: present.record for present in projections.records(ids)}
        projections.lists.replace(states)
        projections.replace_names(ids, {name for id in ids for name in _names(id, states[id])})
        after = ids[-1]
    timelines, waiting = Timelines(tx, ontology), projections.inbox.subjects()
    timelines.load(waiting)
    projections.replace_inbox({subject: inbox_items(timelines, subject) for subject in waiting})
    _count_again(tx)


def _count_again(tx: Tx) -> None:
    tx.turns.count_again()
    tx.threads.index_again()


def _survivors(timelines: Timelines, records: Collection[str]) -> set[str]:
    """Those that show, or once showed, these records as their duplicates."""
    found, frontier = set(records), set(records)
    while frontier:
        slots = [timelines.ontology.slot(record, SAME_AS, record) for record in frontier]
        frontier = {end for slot in slots for end in timelines.ends(slot)} - found
        timelines.load(frontier)
        found |= frontier
    return set(filter(timelines.revisions, found))


def _sides(timelines: Timelines, slot: str) -> set[str]:
    """The records whose `contradicted` flag depends on this slot."""
    concerned = any(r.fields.get("verb") == CONTRADICTS for r in timelines.revisions(slot))
    return set(filter(timelines.revisions, timelines.ends(slot))) if concerned else set()


def _project_records(tx: Tx, timelines: Timelines, ids: list[str]) -> None:
    now = tx.now
    states = {record: timelines.record(record, now) for record in ids}
    for record in timelines.contradicted(ids):
        if state := states.get(record):
            states[record] = state.model_copy(update={"flags": [*state.flags, Flag.CONTRADICTED]})
    tx.projections.put_records(
        [Present(record, states[record], _next_change(timelines, record, now)) for record in ids]
    )
    tx.projections.replace_names(
        ids, {name for record in ids for name in _names(record, states[record])}
    )
    tx.projections.replace_citations({record: _cited_turns(timelines, record) for record in ids})
    tx.projections.replace_inbox({record: inbox_items(timelines, record) for record in ids})
    tx.search.index_records(
        [Searchable(record, states[record], _all_said(timelines, record, now)) for record in ids]
    )


def _project_slots(tx: Tx, timelines: Timelines, slots: list[str]) -> None:
    tx.projections.replace_links(
        [(slot, *pair) for slot in slots for pair in timelines.pairs(slot)],
        [link for slot in slots for link in timelines.slot(slot).links()],
    )
    tx.projections.replace_inbox({slot: inbox_items(timelines, slot) for slot in slots})


def _next_change(timelines: Timelines, record: str, now: datetime) -> datetime | None:
    subjects = [record, *timelines.replacing_slots(record)]
    subjects += [link.id for link in timelines.merges_into(record)]
    subjects += timelines.duplicates(record, now)
    edges = [
        r.valid_from or r.said_at for subject in subjects for r in timelines.revisions(subject)
    ]
    edges += timelines.timeline(record).endings.boundaries()
    return min((edge for edge in edges if edge > now), default=None)


def _names(record: str, state: Record | None) -> Iterator[Name]:
    yield Name(canonical(RecordId.split(record).key), "key", record)
    if (short := shortest_record_id(record)) != record:
        yield Name(short, "key", record)
    if state:
        yield Name(canonical(state.title), "title", record)
        yield from (Name(canonical(alias), "alias", record) for alias in state.aliases)


def _cited_turns(timelines: Timelines, record: str) -> set[str]:
    evidence = (item for revision in timelines.revisions(record) for item in revision.evidence)
    return {item.locator for item in evidence if item.checked and item.locator}


def _all_said(timelines: Timelines, record: str, now: datetime) -> str:
    records = [record, *timelines.duplicates(record, now)]
    return "\n".join(dict.fromkeys(text for each in records for text in _texts(timelines, each)))


def _texts(timelines: Timelines, record: str) -> list[str]:
    texts = [] if short_key(record) else [RecordId.split(record).key]
    for revision in timelines.revisions(record):
        for name, value in flatten(revision.fields).items():
            if name in ("title", "body"):
                texts.append(value)
            elif name == "aliases":
                texts += value
            elif name.startswith("attributes.") and value is not None:
                texts.append(f"{name.removeprefix('attributes.')} {value}")
    return texts


def inbox_items(timelines: Timelines, subject: str) -> list[InboxItem]:
    if not is_link(subject) and timelines.is_retracted(subject):
        issues = [i for i in timelines.timeline(subject).issues if i.claim.source.op == "reinstate"]
    else:
        issues = timelines.subject(subject).issues
    items = [_inbox_item(timelines, subject, issue) for issue in issues]
    return list({item.id: item for item in items}.values())


def _inbox_item(timelines: Timelines, subject: str, issue: Issue) -> InboxItem:
    claim, source = issue.claim, issue.claim.source
    fields = nest(claim.fields if issue.whole else issue.fields)
    record = subject
    if is_link(subject):
        record = timelines.replaced(subject) or fields.get("from") or min(timelines.ends(subject))
    proposed = "merge" if fields.get("verb") == "same_as" else "proposal"
    return InboxItem(
        id=digest(subject, claim.number, [] if issue.whole else sorted(issue.fields))[:12],
        record=record,
        subject=subject,
        outcome=issue.outcome,
        kind="dispute" if issue.outcome is Outcome.DISPUTED else proposed,
        reason=issue.reason,
        given_reason=source.reason or "",
        op=source.op,
        fields=fields,
        whole=issue.whole,
        target=source.target,
        revisions=issue.numbers,
        against=issue.rival.number if issue.rival else None,
        against_fields=_other_side(timelines, subject, issue),
        basis=claim.basis,
        evidence=evidence_of(issue.claims),
        author=source.author,
        project=source.project,
        valid_from=claim.valid,
        recorded_at=source.recorded_at,
    )


def _other_side(timelines: Timelines, subject: str, issue: Issue) -> dict[str, Any]:
    if issue.rival is None or is_link(subject):
        return issue.rival.fields if issue.rival else {}
    if not issue.whole:
        return nest({name: issue.rival.fields.get(name) for name in issue.fields})
    tracks = timelines.timeline(subject).tracks
    if issue.contested:
        then = {name: tracks[name].nearest(issue.claim.valid) for name in issue.fields}
        return nest({name: entry.value for name, entry in then.items() if entry})
    latest = {name: tracks[name].entries[-1:] for name in issue.fields}
    return nest({name: entry.value for name, entries in latest.items() for entry in entries})
