"""Rule 9: a person's verdict on a proposal or a dispute."""

from collections.abc import Iterator
from datetime import tzinfo
from typing import Any

from pydantic import ValidationError

from grove.core.callers import Caller
from grove.core.changes import Put
from grove.core.errors import InvalidInput, NotFound
from grove.core.fold.claims import PERSONS_WORD
from grove.core.ids import is_link
from grove.core.records import InboxItem
from grove.core.revisions import flatten, nest
from grove.core.schemas.review import Verdict
from grove.core.times import claimed_from
from grove.core.validation import describe
from grove.core.values import Basis
from grove.graph.projection import inbox_items
from grove.graph.write.commit import DraftRevision, GraphCommit
from grove.graph.write.drafting import Drafter
from grove.graph.write.submission import Declined
from grove.graph.write.targets import Targets
from grove.store import Tx
from grove.store.inbox import Visibility

MIXED = "*"  # the project of a receipt that spans several, which no scoped token sees
_PAGE = 1_000


def _sees_item(caller: Caller, item: InboxItem) -> bool:
    return caller.sees_project(item.project) and all(map(caller.sees_record, item.records))


def inbox(tx: Tx, caller: Caller, after: str = "", page_size: int = _PAGE) -> Iterator[InboxItem]:
    """Oldest first, from the place `after` on."""
    return _items(tx, caller, list(_counts(tx, caller)), after, page_size)


def inbox_size(tx: Tx, caller: Caller) -> int:
    counts, marks = _counts(tx, caller), caller.marks
    # Another's private record may have been kept, which only the item's own ids can tell.
    unsure = [each for each in counts if marks and not set(each.marks).issubset(marks)]
    seen = sum(1 for _ in _items(tx, caller, unsure, "", _PAGE))
    return seen + sum(count for each, count in counts.items() if each not in unsure)


def _counts(tx: Tx, caller: Caller) -> dict[Visibility, int]:
    """How many items have each visibility whose projects the caller sees."""
    counts = tx.projections.inbox.counts()
    return {each: counts[each] for each in counts if all(map(caller.sees_project, each.projects))}


def _items(
    tx: Tx, caller: Caller, visibilities: list[Visibility], after: str, page_size: int
) -> Iterator[InboxItem]:
    while page := tx.projections.inbox.page(visibilities, after, page_size):
        yield from (_censored(caller, item) for item in page if _sees_item(caller, item))
        after = page[-1].place


def _censored(caller: Caller, item: InboxItem) -> InboxItem:
    """Another project may have made the same proposal about a shared record."""
    evidence = [cited for cited in item.evidence if caller.sees_project(cited.project)]
    return item.model_copy(update={"evidence": evidence})


def project_of_receipt(items: list[InboxItem]) -> str:
    projects = {item.project for item in items}
    return min(projects) if len(projects) == 1 else MIXED


def still_open(commit: GraphCommit, asked: InboxItem) -> InboxItem | None:
    """The item as it stands, since an earlier verdict of the same review may have settled it."""
    current = inbox_items(commit.timelines, asked.subject)
    return next((item for item in current if item.id == asked.id), None)


def find_item(tx: Tx, caller: Caller, item_id: str) -> InboxItem:
    item = tx.projections.inbox.get(item_id)
    if item is None or not _sees_item(caller, item):
        raise NotFound(f"The inbox has no item {item_id!r}. It may have been settled already.")
    return item


def draft_verdict(
    commit: GraphCommit, item: InboxItem, verdict: Verdict, zone: tzinfo
) -> DraftRevision:
    # A claim that prevailed in a dispute applied whole, so rejecting it takes it out whole.
    undoes_it = verdict.decision == "reject" and item.reason != PERSONS_WORD
    by_fields = not (item.whole or undoes_it or is_link(item.subject))
    parts: dict[str, Any] = {
        "basis": Basis.STATED,
        "settles": item.revisions,
        "settled_fields": sorted(flatten(item.fields)) if by_fields else [],
        "reason": verdict.reason,
        "project": item.project,
    }
    if verdict.decision == "reject":
        ends = item.fields if is_link(item.subject) else {}
        return DraftRevision(item.subject, parts | {"op": "reject", "fields": ends})
    claims = [r for r in commit.timelines.revisions(item.subject) if r.revision in item.revisions]
    claim = claims[0]  # the others repeat or amend it
    parts |= {
        "op": item.op,
        "fields": item.fields,
        "target": item.target,
        "corrects": claim.corrects,
        # A correction finds its own time, which can differ by field.
        "valid_from": claim.valid_from if claim.corrects else item.valid_from,
        "evidence": item.evidence,
        "reason": verdict.reason or claim.reason,
    }
    if verdict.edit:
        parts |= _edited(commit, item, verdict.edit, zone)
    return DraftRevision(item.subject, parts)


def _edited(
    commit: GraphCommit, item: InboxItem, edit: dict[str, Any], zone: tzinfo
) -> dict[str, Any]:
    editable = {"title", "body", "status", "aliases", "attributes", "valid_to", "verify"}
    allowed = {"valid_from", *(editable if item.op == "put" else ())}
    if extra := sorted(edit.keys() - allowed):
        raise InvalidInput(f"Cannot edit {extra[0]!r} here. Edit: {', '.join(sorted(allowed))}.")
    try:
        put = Put.model_validate({**edit, "id": item.record})
        valid_from = claimed_from(put.valid_from or item.valid_from, commit.now, zone)
        drafter = Drafter(commit.timelines, Targets(commit, item.project, zone), zone)
        changed = drafter.fields_of(put, item.record, valid_from)
    except ValidationError as error:
        raise InvalidInput(f"Bad edit. {describe(error.errors())}") from None
    except Declined as refusal:
        raise InvalidInput(f"Bad edit: {refusal}") from None
    fields = nest(flatten(item.fields) | flatten(changed))
    return {"fields": fields, "valid_from": valid_from} if put.valid_from else {"fields": fields}
