"""Lists what would be forgotten, and on confirmation forgets it."""

from dataclasses import replace
from itertools import islice

from grove.core.callers import Caller
from grove.core.ids import is_link
from grove.core.ontology import Ontology
from grove.core.schemas.forgetting import DoomedTurn, ForgetCounts, ForgetRequest, Forgotten
from grove.core.times import start_of
from grove.core.turns import EVERYONE
from grove.features.forget.erasure import erase, scrubbed_receipts
from grove.features.forget.plan import ForgetPlan
from grove.features.forget.selection import ForgetSelection, erase_matches, spellings
from grove.graph import Graph
from grove.phases.phase import Context
from grove.store import Tx
from grove.store.registry import adopt_files, remove_unowned_files
from grove.store.tombstones import (
    ForgottenPhrases,
    add_phrase_tombstone,
    add_tombstones,
    revision_name,
    tombstoned,
)

_LISTED = 1_000
_COPIES = "Grove's copy is erased. The logs themselves, earlier exports and notes are untouched."
_NEO4J = "Neo4j keeps old bytes in its files and transaction logs until it reuses that space."


def forget(context: Context, caller: Caller, request: ForgetRequest) -> Forgotten:
    store = context.store
    before = start_of(request.before, context.settings.zone) if request.before else None
    with store.write(long=True) if request.confirm else store.read() as tx:
        project = context.projects.for_reading(tx, caller, request.project)
        # An admin forgets everyone's turns, though the listing shows none of their text.
        reach = tx.merges.within(replace(caller, owner=EVERYONE), project)
        plan = ForgetSelection(
            Graph(tx, context.ontology, reach, project=project), request, before
        ).plan()
        receipts = scrubbed_receipts(tx, plan)
        counts = _counts(plan, len(receipts))
        if not request.confirm:
            return _listing(plan, counts, caller, _staying(tx, context, reach, plan))
        adopt_files(tx, context.settings.home)
        erase(tx, context.ontology, plan, receipts)
        _bury_for_the_future(tx, plan, request, reach)
    remove_traces(context)
    notes = [_COPIES, *[_NEO4J] * (store.backend.kind == "neo4j")]
    return Forgotten(confirmed=True, counts=counts, notes=notes)


def remove_traces(context: Context) -> None:
    """After the commit: the erased documents' files, and what deleted rows leave in the store's."""
    remove_unowned_files(context.store, context.settings.home)
    context.store.backend.scrub()


def erase_tombstoned(tx: Tx, ontology: Ontology) -> None:
    """Erases whatever the store still holds although a tombstone, newly restored, buries it."""
    phrases = ForgottenPhrases(tx)
    plan = ForgetPlan.over(tx, phrases.occur_in)
    turns = tx.turns.scan()
    while page := list(islice(turns, _LISTED)):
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
        erase(tx, ontology, plan, scrubbed_receipts(tx, plan))


def _bury_for_the_future(tx: Tx, plan: ForgetPlan, request: ForgetRequest, reach: Caller) -> None:
    """Turn ids stop a second reading. These stop what has not been read yet."""
    if request.ids or request.before:
        return
    if request.conversation and not request.matching:
        add_tombstones(tx, "thread", {turn.thread for turn in plan.turns.values()})
    elif request.matching and not request.conversation and reach.projects is None:
        for spelling in spellings(request.matching):
            add_phrase_tombstone(tx, spelling)


def _counts(plan: ForgetPlan, receipts: int) -> ForgetCounts:
    edited = sum(edit is not None for edit in plan.edits.values())
    return ForgetCounts(
        turns=len(plan.turns),
        records=sum(not is_link(subject) for subject in plan.gone()),
        revisions=len(plan.edits) - edited,
        edited_revisions=edited,
        receipts=receipts,
    )


def _listing(plan: ForgetPlan, counts: ForgetCounts, caller: Caller, notes: list[str]) -> Forgotten:
    gone = plan.gone()
    records = [s for s in sorted(plan.touched()) if not is_link(s) and caller.sees_record(s)]
    return Forgotten(
        confirmed=False,
        counts=counts,
        turns=[DoomedTurn(**dict(turn)) for turn in islice(plan.turns.values(), _LISTED)],
        records=[record for record in records if record in gone][:_LISTED],
        edited=[record for record in records if record not in gone][:_LISTED],
        notes=notes,
    )


def _staying(tx: Tx, context: Context, reach: Caller, plan: ForgetPlan) -> list[str]:
    return [
        f"The project {project.slug!r} has the text in its name or a locator, which stay "
        "unless the project is forgotten."
        for project in context.projects.visible(tx, reach)
        if any(map(plan.matches, [project.slug, *project.merged, *project.locators]))
    ]
