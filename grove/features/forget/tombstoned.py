"""Forgets what the tombstones of a restored export name."""

from itertools import islice

from grove.core.ontology import Ontology
from grove.features.forget.erasure import erase
from grove.features.forget.plan import ForgetPlan
from grove.features.forget.remains import Clearing, RemainsSearch
from grove.features.forget.selection import erase_matches
from grove.store import Tx
from grove.store.tombstones import ForgottenPhrases, revision_name, tombstoned

_PAGE = 1_000


def erase_tombstoned(tx: Tx, ontology: Ontology) -> None:
    """Erases whatever the store still holds although a tombstone, newly restored, buries it."""
    phrases = ForgottenPhrases(tx)
    plan = ForgetPlan(tx, phrases.occur_in)
    for revision in tx.revisions.scan():
        plan.ledger.setdefault(revision.subject, []).append(revision)
    turns = tx.turns.scan()
    while page := list(islice(turns, _PAGE)):
        ids = tombstoned(tx, "turn", [turn.id for turn in page])
        threads = tombstoned(tx, "thread", {turn.thread for turn in page})
        plan.turns |= {
            turn.id: turn
            for turn in page
            if turn.id in ids
            or turn.thread in threads
            or phrases.occur_in("\0".join([turn.text, *turn.detail.texts()]), turn.at)
        }
    whole = {revision_name(r): r for r in plan.revisions() if not r.erased}
    plan.drop(whole[name] for name in tombstoned(tx, "revision", whole))
    older = [r for r in plan.revisions() if phrases.occur_in(r.model_dump_json(), r.recorded_at)]
    erase_matches(plan, older)
    plan.close()
    if plan.turns or plan.edits:
        every_receipt = RemainsSearch(matching=None, projects=[], until=tx.recorded_until)
        remains = erase(ontology, plan).model_copy(update={"search": every_receipt})
        Clearing(remains, phrases.occur_in).at_once(tx)
