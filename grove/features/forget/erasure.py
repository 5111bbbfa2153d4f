"""Carries out a plan in the turns, the revisions and all that is projected from them."""

from collections import defaultdict
from collections.abc import Collection

from grove.core.ids import is_link
from grove.core.ontology import Ontology
from grove.core.turns import UNTRIED, Turn
from grove.features.forget.plan import ForgetPlan, named_records
from grove.features.forget.remains import Remains
from grove.graph.conversation_projection import summarise_again
from grove.graph.projection import update_projections
from grove.graph.timelines import Timelines
from grove.store import Tx
from grove.store.failures import close_failure
from grove.store.tombstones import add_tombstones, finding_name, revision_name


def erase(ontology: Ontology, plan: ForgetPlan) -> Remains:
    """It leaves tombstones. Returns what is still to go from receipts and small documents."""
    remains = Remains.of(plan)
    remains.threads.update(_erase_turns(plan.tx, plan.turns.values()))
    _erase_revisions(plan.tx, ontology, plan)
    plan.tx.rewrote_history()
    return remains


def expire_turns(tx: Tx, turns: Collection[Turn]) -> Remains:
    """The same, for turns that no record quotes."""
    tx.rewrote_history()
    return Remains(turns={turn.id for turn in turns}, threads=_erase_turns(tx, turns))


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
    retracted = {r.subject for r in plan.load(touched - gone) if r.op == "retract"}
    slots = tx.revisions.slots_touching(retracted)
    update_projections(tx, Timelines(tx, ontology), kept | slots)
