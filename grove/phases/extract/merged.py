"""Brings extracted records in line with a merge of projects, or with its undoing.

What both sides extracted stands once: one copy is retracted, and its turns are read again, so
that they strengthen the other. Each step is a short transaction that is harmless to repeat.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Literal

from grove.core.callers import GROVE
from grove.core.changes import Citation, Retract
from grove.core.extracted import private_mark
from grove.core.ids import canonical, is_link, project_of
from grove.core.records import Record
from grove.core.revisions import Revision
from grove.core.values import Standing
from grove.graph import Graph
from grove.graph.lookups import named, revisions_since
from grove.graph.write import Submission, WriteOrigin
from grove.phases.extract.cursor import rewind
from grove.phases.extract.excerpt import STEP
from grove.phases.phase import Context
from grove.store.merges import MERGES, Merge

_AT_ONCE = 200
_MAY_BE_DOUBLED = ("convention", "decision", "task", "system")
# Stored as a reason, and recognised by it, so the wording must never change.
DOUBLED = "a project that was merged with this one has the same record"
_APART = "the projects are apart again"


def settle_merges(context: Context) -> None:
    with context.store.read() as tx:
        waiting = MERGES.on(tx.session).with_pending()
    for merge in sorted(waiting, key=lambda merge: merge.at):
        with context.store.read() as tx:
            graph = Graph(tx, context.ontology, GROVE)
            changes = iter(
                list(_partings(graph, merge) if merge.undone else _doubles(graph, merge))
            )
        while step := list(islice(changes, _AT_ONCE)):
            _write(context, merge, step)
        with context.store.write() as tx:
            if MERGES.on(tx.session).get(merge.project) == merge:
                tx.merges.put(merge.model_copy(update={"settled": True}))


def _write(context: Context, merge: Merge, changes: list[Retract]) -> None:
    with context.store.write() as tx:
        turns = tx.turns.by_id({e.locator or "" for change in changes for e in change.evidence})
        if turns and MERGES.on(tx.session).get(merge.project) == merge:
            submission = Submission(
                changes, GROVE, WriteOrigin.EXTRACTION, author=STEP, turns=turns, said_now=True
            )
            context.reconciler.apply(tx, submission)
            rewind(tx, min(turn.seq for turn in turns.values()) - 1)


def _doubles(graph: Graph, merge: Merge) -> Iterator[Retract]:
    merges = graph.tx.merges
    joined = merges.below(merge.project)
    other_side = set(merges.members(merge.project)).difference(joined)
    side = Graph(graph.tx, graph.ontology, GROVE.within(*joined))
    ids = [record for type in _MAY_BE_DOUBLED for record in side.ids(type)]
    ours = [record for record in side.records(ids).values() if record.project and _stands(record)]
    names = named(graph, {canonical(record.title) for record in ours})
    theirs: dict[object, Record] = {}
    for record in graph.records(sorted(name.record for name in names)).values():
        if record.project in other_side and _stands(record):
            theirs.setdefault(_identity(record), record)
    for record in ours:
        twin = theirs.get(_identity(record))
        if twin is None or merges.is_split(record.project or "", twin.project or ""):
            continue
        double = record if record.extracted else twin
        if double.extracted:
            evidence = [Citation(locator=item.locator) for item in double.evidence]
            yield Retract(id=double.id, basis=double.basis, reason=DOUBLED, evidence=evidence)


def _stands(record: Record) -> bool:
    return record.standing is Standing.CURRENT


def _identity(record: Record) -> object:
    state = record.status if record.type == "task" else None
    return record.type, private_mark(record.id), canonical(record.title), record.body, state


def _partings(graph: Graph, merge: Merge) -> Iterator[Retract]:
    """The doubles come back, and no extracted record keeps the other side's words."""
    merges = graph.tx.merges
    parted = set(merges.members(merge.project))
    concerned = parted.union(merges.members(merge.into))
    for revision in revisions_since(graph, merge.at):
        project = "" if is_link(revision.subject) else project_of(revision.subject)
        if not revision.extracted or project not in concerned:
            continue
        crosses = any((e.project in parted) != (project in parted) for e in revision.evidence)
        if revision.op == "put" and crosses:
            yield _taking_back(revision, op="retract", number=revision.revision)
        elif revision.reason == DOUBLED and _has_lost_its_twin(graph, revision.subject):
            yield _taking_back(revision, op="reinstate", number=None)


def _has_lost_its_twin(graph: Graph, id: str) -> bool:
    record = graph.records([id]).get(id)
    if record is None or record.standing is not Standing.RETRACTED or record.reason != DOUBLED:
        return False
    members = graph.tx.merges.members(record.project or "")
    rivals = graph.records(name.record for name in named(graph, [canonical(record.title)]))
    return not any(
        rival.project in members and _stands(rival) and _identity(rival) == _identity(record)
        for rival in rivals.values()
    )


def _taking_back(
    revision: Revision, op: Literal["retract", "reinstate"], number: int | None
) -> Retract:
    return Retract(
        op=op,
        id=revision.subject,
        revision=number,
        basis=revision.basis,
        reason=_APART,
        evidence=[Citation(locator=item.locator) for item in revision.evidence],
    )
