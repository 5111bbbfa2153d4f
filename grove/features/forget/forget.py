"""Lists what would be forgotten, and on confirmation forgets it."""

from contextlib import suppress
from dataclasses import replace

from grove.core.callers import Caller
from grove.core.errors import StoreUnavailable
from grove.core.schemas.forgetting import ForgetRequest, Forgotten
from grove.core.times import start_of
from grove.core.turns import EVERYONE
from grove.features.forget.account import Account
from grove.features.forget.job import carry_out, finish_forgetting
from grove.features.forget.remains import Clearing, Remains, RemainsSearch
from grove.features.forget.selection import Conditions, ForgetSelection, matcher
from grove.features.forget.survey import Survey
from grove.graph import Graph
from grove.phases.phase import Context
from grove.store import Tx

_LISTING_STEP = 500
_COPIES = "Grove's copy is erased. The logs themselves, earlier exports and notes are untouched."
_NEO4J = "Neo4j keeps old bytes in its files and transaction logs until it reuses that space."


def forget(context: Context, caller: Caller, request: ForgetRequest) -> Forgotten:
    store = context.store
    before = start_of(request.before, context.settings.zone) if request.before else None
    if request.confirm:  # even if this one is a repeat, which names what is gone already
        with suppress(StoreUnavailable):  # which would pass for this one's outcome; status tells
            finish_forgetting(context, wait=True)
    with store.read() as tx:
        project = context.projects.for_reading(tx, caller, request.project)
        # An admin forgets everyone's turns, though the listing shows none of their text.
        reach = tx.merges.within(replace(caller, owner=EVERYONE), project)
        graph = Graph(tx, context.ontology, reach, project=project)
        conditions = Conditions.of(graph, request, before)
        if not request.confirm:
            return _rehearse(tx, conditions).listing(caller, _staying(tx, context, reach, request))
    counts = carry_out(context, conditions).counts()
    notes = [_COPIES, *[_NEO4J] * (store.backend.kind == "neo4j")]
    return Forgotten(confirmed=True, counts=counts, notes=notes)


def _rehearse(tx: Tx, conditions: Conditions) -> Account:
    survey, account = Survey(ForgetSelection(conditions)), Account()
    remains = Remains(search=RemainsSearch.of(tx, conditions))
    survey.advance(tx, tx.head)
    while not survey.is_done:
        plan = survey.step(tx, _LISTING_STEP, earlier=account.edits)
        remains.add_names(Remains.of(plan))
        remains.turns.clear()  # no receipt names one
        account.add(plan)
    account.receipts.update(Clearing(remains).receipts(tx))
    return account


def _staying(tx: Tx, context: Context, reach: Caller, request: ForgetRequest) -> list[str]:
    matches = matcher(request.matching)
    return [
        f"The project {project.slug!r} has the text in its name or a locator, which stay "
        "unless the project is forgotten."
        for project in context.projects.visible(tx, reach)
        if any(map(matches, [project.slug, *project.merged, *project.locators]))
    ]
