"""Takes back what was extracted from turns that should have given nothing."""

from grove.core.changes import Retract
from grove.core.revisions import Revision
from grove.core.turn_details import TurnKind
from grove.core.turns import Turn
from grove.graph import Graph
from grove.phases.extract.excerpt import Excerpt, Finding, citing

_OFF_THE_RECORD = "its conversation is off the record"
_NOT_A_PERSONS = "no person typed these words"
_NOT_TYPED = (TurnKind.RELAYED, TurnKind.PASTED, TurnKind.PLAN)


def off_the_record(excerpt: Excerpt) -> list[Finding]:
    """Takes back what a conversation gave before the person said not to save it."""
    graph, key = excerpt.graph, excerpt.conversation.key
    return [
        _retraction(claim, sources, _OFF_THE_RECORD)
        for claim, sources in _claims(graph, graph.tx.projections.resting_on(key))
        if any(turn.thread == key for turn in sources)
    ]


def misheard(excerpt: Excerpt) -> list[Finding]:
    """Takes back what was noted from a turn that has since proved not to be a person's."""
    graph = excerpt.graph
    untyped = {turn.id for turn in excerpt.turns if turn.detail.kind in _NOT_TYPED}
    return [
        _retraction(claim, sources, _NOT_A_PERSONS)
        for claim, sources in _claims(graph, graph.tx.projections.citing(untyped))
        if claim.noted and claim.evidence[-1].locator in untyped
    ]


def _claims(graph: Graph, records: list[str]) -> list[tuple[Revision, list[Turn]]]:
    """What extraction still says of these records, each with the turns that it cites."""
    if not records:
        return []
    graph.timelines.load(records)
    claims = [
        revision
        for record in records
        for revision in graph.timelines.revisions(record)
        if revision.extracted
        and revision.op == "put"
        and revision.revision not in graph.timelines.timeline(record).withdrawn
    ]
    turns = graph.tx.turns.by_id({item.locator or "" for c in claims for item in c.evidence})
    return [
        (claim, [turns[item.locator] for item in claim.evidence if item.locator in turns])
        for claim in claims
    ]


def _retraction(claim: Revision, sources: list[Turn], reason: str) -> Finding:
    evidence = [citing(turn) for turn in sources]
    return Finding(
        Retract(
            id=claim.subject,
            revision=claim.revision,
            basis=claim.basis,
            evidence=evidence,
            reason=reason,
        )
    )
