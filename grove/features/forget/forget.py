"""Lists what would be forgotten, and on confirmation forgets it."""

from dataclasses import replace
from itertools import islice

from grove.capture.documents import table_files
from grove.core.callers import Caller
from grove.core.ids import is_link
from grove.core.ontology import Ontology
from grove.core.schemas.forgetting import DoomedTurn, ForgetCounts, ForgetRequest, Forgotten
from grove.core.times import start_of
from grove.core.turns import EVERYONE
from grove.features.forget.erasure import erase, scrubbed_receipts
from grove.features.forget.plan import Plan
from grove.features.forget.selection import Selection, erase_matches, spellings
from grove.graph import Graph
from grove.phases.phase import Parts
from grove.store import Tx
from grove.store.tombstones import BuriedPhrases, buried, bury, bury_phrase, revision_name

_LISTED = 1_000
_COPIES = "Grove's copy is erased. The logs themselves, earlier exports and notes are untouched."
_NEO4J = "Neo4j keeps old bytes in its files and transaction logs until it reuses that space."


def forget(parts: Parts, caller: Caller, request: ForgetRequest) -> Forgotten:
    store = parts.store
    before = start_of(request.before, parts.settings.zone) if request.before else None
    with store.write(long=True) if request.confirm else store.read() as tx:
        project = parts.projects.for_reading(tx, caller, request.project)
        # An admin forgets everyone's turns, though the listing shows none of their text.
        reach = replace(caller, owner=EVERYONE).within(project)
        plan = Selection(Graph(tx, parts.ontology, reach, project=project), request, before).plan()
        receipts = scrubbed_receipts(tx, plan)
        counts = _counts(plan, len(receipts))
        if not request.confirm:
            return _listing(plan, counts, caller, _staying(tx, parts, reach, plan))
        erase(tx, parts.ontology, plan, receipts)
        _bury_for_the_future(tx, plan, request, reach)
    remove_traces(parts, {turn.conversation for turn in plan.turns.values() if turn.source.locator})
    notes = [_COPIES, *[_NEO4J] * (store.backend.kind == "neo4j")]
    return Forgotten(confirmed=True, counts=counts, notes=notes)


def remove_traces(parts: Parts, conversations: set[str]) -> None:
    """After the commit: erased documents' tables, and what deleted rows leave in files."""
    for conversation in conversations:
        for table in table_files(parts.settings.home / "tables", conversation):
            table.unlink(missing_ok=True)
    parts.store.backend.scrub()


def erase_buried(tx: Tx, ontology: Ontology) -> None:
    """Erases whatever the store still holds although a tombstone, newly restored, buries it."""
    phrases = BuriedPhrases(tx)
    plan = Plan.over(tx, phrases.occur_in)
    turns = tx.turns.scan()
    while page := list(islice(turns, _LISTED)):
        ids = buried(tx, "turn", [turn.id for turn in page])
        threads = buried(tx, "thread", {turn.thread for turn in page})
        plan.turns |= {
            turn.id: turn
            for turn in page
            if turn.id in ids or turn.thread in threads or phrases.occur_in(turn.text, turn.at)
        }
    whole = {revision_name(r): r for r in plan.revisions() if not r.erased}
    plan.drop(whole[name] for name in buried(tx, "revision", whole))
    older = [r for r in plan.revisions() if phrases.occur_in(r.model_dump_json(), r.recorded_at)]
    erase_matches(plan, older)
    plan.close()
    if plan.turns or plan.fates:
        erase(tx, ontology, plan, scrubbed_receipts(tx, plan))


def _bury_for_the_future(tx: Tx, plan: Plan, request: ForgetRequest, reach: Caller) -> None:
    """Turn ids stop a second reading. These stop what has not been read yet."""
    if request.ids or request.before:
        return
    if request.conversation and not request.matching:
        bury(tx, "thread", {turn.thread for turn in plan.turns.values()})
    elif request.matching and not request.conversation and reach.projects is None:
        for spelling in spellings(request.matching):
            bury_phrase(tx, spelling)


def _counts(plan: Plan, receipts: int) -> ForgetCounts:
    edited = sum(fate is not None for fate in plan.fates.values())
    return ForgetCounts(
        turns=len(plan.turns),
        records=sum(not is_link(subject) for subject in plan.gone()),
        revisions=len(plan.fates) - edited,
        edited_revisions=edited,
        receipts=receipts,
    )


def _listing(plan: Plan, counts: ForgetCounts, caller: Caller, notes: list[str]) -> Forgotten:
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


def _staying(tx: Tx, parts: Parts, reach: Caller, plan: Plan) -> list[str]:
    return [
        f"The project {project.slug!r} has the text in its name or a locator, which stay "
        "unless the project is forgotten."
        for project in parts.projects.visible(tx, reach)
        if any(map(plan.matches, [project.slug, *project.locators]))
    ]
