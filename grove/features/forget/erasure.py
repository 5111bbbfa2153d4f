"""Carries out a plan, in every table that can hold text, and leaves tombstones."""

from collections import defaultdict
from collections.abc import Collection

from grove.core.changes import ReceiptItem
from grove.core.ids import SHARED, RecordId, is_link
from grove.core.ontology import Ontology
from grove.core.turns import UNTRIED, Turn
from grove.features.forget.plan import ForgetPlan, named_records
from grove.graph.conversation_projection import summarise_again
from grove.graph.projection import update_projections
from grove.graph.timelines import Timelines
from grove.store import Forgetting, Tx
from grove.store.failures import close_failure
from grove.store.ledger import StoredReceipt
from grove.store.registry import forget_entries
from grove.store.tombstones import add_tombstones, finding_name, revision_name


def erase(tx: Tx, ontology: Ontology, plan: ForgetPlan, receipts: list[StoredReceipt]) -> None:
    emptied = _erase_turns(tx, plan.turns.values())
    _erase_revisions(tx, ontology, plan)
    tx.receipts.add(receipts)
    add_tombstones(tx, "receipt", [stored.receipt.id for stored in receipts])
    forgetting = Forgetting(
        matches=plan.matches,
        turns=set(plan.turns),
        threads=emptied,
        records=plan.gone(),
        revisions={revision for revision, edited in plan.edits.items() if edited is None},
    )
    forget_entries(tx, forgetting)
    for slug in plan.projects:
        forget_entries(tx, Forgetting(project=slug))
    tx.rewrote_history()


def expire_turns(tx: Tx, turns: Collection[Turn]) -> None:
    """Erases turns that no record quotes, with whatever else was made from them."""
    emptied = _erase_turns(tx, turns)
    forget_entries(tx, Forgetting(turns={turn.id for turn in turns}, threads=emptied))
    tx.rewrote_history()


def _erase_turns(tx: Tx, turns: Collection[Turn]) -> set[str]:
    """Returns the keys of the conversations that have no turn left."""
    seqs = [turn.seq for turn in turns]
    tx.search.drop_turns(seqs)
    tx.turns.delete(seqs)
    summarise_again(tx, turns)
    add_tombstones(tx, "turn", [turn.id for turn in turns])
    by_thread, emptied = defaultdict(list), set()
    for turn in turns:
        by_thread[turn.thread].append(turn.seq)
    for key, thread in tx.threads.get_many(by_thread).items():
        unread = sum(seq > thread.cursor for seq in by_thread[key])
        if unread:  # the batch that was failing is no longer the same batch
            close_failure(tx, "update", key)
            thread = thread.model_copy(update={"pending": thread.pending - unread, **UNTRIED})
        if tx.turns.after(key, 0, 1):
            tx.threads.put(key, thread)
        else:
            tx.threads.delete(key)
            emptied.add(key)
    return emptied


def scrubbed_receipts(tx: Tx, plan: ForgetPlan) -> list[StoredReceipt]:
    """They stay, so that an old operation id still replays, and writes nothing again."""
    gone = plan.gone()
    affected = {r.receipt for r in plan.revisions() if (r.subject, r.revision) in plan.edits}
    changed = []
    for stored in tx.receipts.scan():
        receipt = stored.receipt
        ours = receipt.project in plan.projects
        items = [
            _scrubbed(item, plan, gone, ours, receipt.id in affected) for item in receipt.items
        ]
        update = {
            "items": items,
            "project": SHARED if ours else receipt.project,
            "author": "" if plan.matches(receipt.author) else receipt.author,
            "operation_id": None
            if ours or plan.matches(receipt.operation_id or "")
            else receipt.operation_id,
        }
        if (scrubbed := receipt.model_copy(update=update)) != receipt:
            changed.append(stored.model_copy(update={"receipt": scrubbed}))
    return changed


def _scrubbed(
    item: ReceiptItem, plan: ForgetPlan, gone: set[str], ours: bool, affected: bool
) -> ReceiptItem:
    record, reason = item.record or "", item.reason or ""
    unnamed = ours or record in gone or plan.matches(RecordId.split(record).key or record)
    names_the_gone = any(word.strip("'\";,") in gone for word in reason.split())
    silent = unnamed or affected or names_the_gone or plan.matches(reason)
    update = {"record": None if unnamed else item.record, "reason": None if silent else item.reason}
    return item.model_copy(update=update)


def _erase_revisions(tx: Tx, ontology: Ontology, plan: ForgetPlan) -> None:
    old = [r for r in plan.revisions() if (r.subject, r.revision) in plan.edits]
    touched, gone = plan.touched(), plan.gone()
    pairs = {(r.subject, r.fields["from"], r.fields["to"]) for r in old if is_link(r.subject)}
    tx.projections.replace_links(pairs, [])
    tx.projections.replace_inbox({subject: [] for subject in gone})
    tx.search.drop_records([subject for subject in touched if not is_link(subject)])
    records = [subject for subject in gone if not is_link(subject)]
    tx.projections.replace_names(records, [])
    tx.projections.delete_records(records)

    tx.revisions.delete(old)
    tx.revisions.add([revision for revision in plan.edits.values() if revision])
    add_tombstones(tx, "revision", map(revision_name, old))
    found = [finding_name(r.subject, e.locator) for r in old if r.extracted for e in r.evidence]
    add_tombstones(tx, "finding", found)

    # A record may have been replaced by a link that went, or have lost its retraction.
    ends = {record for revision in old for record in named_records(revision)}
    kept = (touched | ends) - gone
    slots = tx.revisions.slots_touching([s for s in touched - gone if not is_link(s)])
    update_projections(tx, Timelines(tx, ontology), kept | slots)
