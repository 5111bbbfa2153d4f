"""A record's revisions, each with what the fold made of it."""

from grove.core.callers import Caller
from grove.core.changes import Receipt, ReceiptItem
from grove.core.fold.claims import Timeline
from grove.core.ids import SHARED, is_link
from grove.core.revisions import Revision
from grove.core.schemas.history import History, PastRevision
from grove.core.values import Outcome
from grove.graph.view import Graph


def history(graph: Graph, subject: str) -> History:
    slots = set() if is_link(subject) else graph.tx.revisions.slots_touching([subject])
    graph.timelines.load([subject, *slots])
    links = [
        revision
        for slot in slots
        for revision in visible_revisions(graph.timelines.slot(slot), graph.caller)
        if subject in (revision.fields.get("from"), revision.fields.get("to"))
    ]
    return History(
        id=subject,
        revisions=visible_revisions(graph.timelines.subject(subject), graph.caller),
        links=sorted(links, key=lambda revision: (revision.recorded_at, revision.position)),
    )


def visible_revisions(timeline: Timeline, caller: Caller) -> list[PastRevision]:
    return [
        PastRevision(
            **dict(_censored(revision, caller)),
            outcome=timeline.outcome(revision.revision)[0],
            withdrawn=revision.revision in timeline.withdrawn,
        )
        for revision in timeline.revisions
        if all(caller.sees_record(revision.fields[end]) for end in _named(revision))
    ]


def _named(revision: Revision) -> list[str]:
    return [end for end in ("from", "to", "by") if end in revision.fields]


def _censored(revision: Revision, caller: Caller) -> Revision:
    if caller.sees_project(revision.project):
        # A directive that names no project may quote a turn of any.
        evidence = [cited for cited in revision.evidence if caller.sees_project(cited.project)]
        return revision.model_copy(update={"evidence": evidence})
    blank = {"author": "", "token": "", "receipt": "", "run": None, "reason": None}
    return revision.model_copy(update={**blank, "evidence": [], "project": SHARED})


def latest_receipts(graph: Graph, limit: int, asker: Caller) -> list[Receipt]:
    """`asker` is the caller with all its projects, where the graph may show one."""
    caller = graph.caller
    receipts = graph.tx.receipts.latest(caller.project_list, limit)
    graph.timelines.load(item.link for receipt in receipts for item in receipt.items if item.link)

    def sees(item: ReceiptItem) -> bool:
        # A declined item's reason can name anything that its writer could see.
        named = [item.record or "", *(graph.timelines.ends(item.link) if item.link else ())]
        if item.outcome is Outcome.DECLINED:
            return asker.projects is None and asker.sees_record(named[0])
        return all(map(caller.sees_record, named))

    return [
        receipt
        if receipt.token == caller.token
        else receipt.model_copy(update={"items": list(filter(sees, receipt.items))})
        for receipt in receipts
    ]
