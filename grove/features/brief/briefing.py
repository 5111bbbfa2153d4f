"""Chooses what an agent should know before it starts."""

from collections.abc import Collection, Iterable

from grove.core.callers import Caller
from grove.core.errors import NotFound
from grove.core.handoffs import HANDOFF, is_handoff
from grove.core.ids import SHARED, RecordId, canonical, slugify
from grove.core.records import Record
from grove.core.rendering import day
from grove.core.schemas.briefs import Brief, CheckedBriefRequest, Mirror
from grove.core.times import micros
from grove.core.values import DOUBTS, Basis, Flag, Standing
from grove.features.brief.last_conversation import last_words
from grove.features.brief.text import BriefSection, Contents, brief_text
from grove.graph import Graph
from grove.phases.cleanup.verification import is_due
from grove.phases.phase import Context
from grove.phases.update.batches import sees_thread
from grove.store import Tx

_HEADINGS = {
    "blocker": "Open blockers",
    "task": "Open tasks",
    "convention": "Standing conventions",
    "decision": "Standing decisions",
    "goal": "Goals",
    "question": "Open questions",
}
_TOKENS_PER_ITEM = 20  # at the very least
_OTHER_HANDOFFS = 5


def brief(context: Context, caller: Caller, request: CheckedBriefRequest) -> Brief:
    with context.store.read() as tx:
        graph = _open(context, tx, caller, request.project)
        records = _candidates(graph)
        handoffs = _handoffs(records, request.topic)
        live = [record for record in records if record.active and not is_handoff(record.id)]
        mirrors = _mirrors(graph, [*handoffs[:1], *live])
        drift = {m.id: request.drift[m.id] for m in mirrors if m.id in request.drift}
        sections = _sections(graph, live, drift, request.max_tokens // _TOKENS_PER_ITEM)
        contents = Contents(
            opening=_opening(context, graph),
            handoff=next(iter(_detailed(graph, handoffs[:1])), None),
            sections=sections,
            notes=_notes(context, graph, records, handoffs[1:]),
            drift=drift,
            last_words=last_words(graph, handoffs[0].recorded_at if handoffs else None),
        )
        project = tx.projects.get(graph.project) if graph.project else None
    text, shown = brief_text(contents, request.max_tokens, context.settings.zone)
    return Brief(
        project=graph.project,
        locators=project.locators if project else [],
        text=text,
        shown=shown,
        handoff=contents.handoff.id if contents.handoff else None,
        to_verify=[record.id for section in sections[:2] for record in section.records],
        conflicts=list(drift),
        mirrors=mirrors,
    )


def _open(context: Context, tx: Tx, caller: Caller, name: str | None) -> Graph:
    """A repository that is new to Grove still gets what is shared. A wrong slug is an error."""
    try:
        project = context.projects.for_reading(tx, caller, name)
    except NotFound:
        place = context.projects.place(name or "")
        if not (place.remote or place.folder):
            raise
        return Graph(tx, context.ontology, caller.within(SHARED))
    return Graph(tx, context.ontology, caller.within(project), project=project)


def _candidates(graph: Graph) -> list[Record]:
    """Newest first."""
    projects = graph.caller.project_list
    rows = graph.tx.session.run(
        "brief_candidates",
        projects=None if projects is None else [SHARED, *projects],
        types=list(_HEADINGS),
        handoff=HANDOFF,
        now=micros(graph.valid_at),
    )
    records = graph.records(row["id"] for row in rows).values()
    return sorted(records, key=lambda r: (r.state_from, r.recorded_at, r.id), reverse=True)


def _handoffs(records: list[Record], topic: str | None) -> list[Record]:
    """The one to show comes first. One that waits for review is still the last word."""
    found = [r for r in records if is_handoff(r.id) and (r.active or _is_only_proposed(r))]
    if topic is None:
        return found
    topics = [RecordId.split(record.id).key.partition("/")[2] for record in found]
    for place, known in enumerate(topics):
        if known and canonical(known) in (canonical(topic), canonical(slugify(topic))):
            return [found.pop(place), *found]
    listed = ", ".join(filter(None, topics)) or "none"
    raise NotFound(f"There is no handoff on {topic[:80]!r}. The topics are: {listed}.")


def _is_only_proposed(record: Record) -> bool:
    return record.standing is Standing.PROPOSED and Flag.ENDED not in record.flags


def _mirrors(graph: Graph, records: list[Record]) -> list[Mirror]:
    """Not shared records: their files are in some other repository."""
    return [
        Mirror(id=record.id, locator=check.locator, hash=check.hash)
        for record in records
        if record.project and record.project == graph.project
        if (check := record.verify) and check.locator and check.hash
    ]


def _sections(
    graph: Graph, live: list[Record], drifted: Collection[str], most: int
) -> list[BriefSection]:
    """Each record is in the first section that suits it: conflicts, doubts, then by type."""
    derived = [record for record in live if record.basis is Basis.DERIVED][:most]
    unsound = {r.id for r in _detailed(graph, derived) if not DOUBTS.isdisjoint(r.flags)}
    conflicts, doubts = "In conflict with a repository file", "Needs checking"
    groups: dict[str, list[Record]] = {h: [] for h in (conflicts, doubts, *_HEADINGS.values())}
    for record in sorted(live, key=lambda record: -record.basis.strength):
        if record.id in drifted:
            groups[conflicts].append(record)
        elif record.id in unsound or _is_doubtful(graph, record):
            groups[doubts].append(record)
        elif record.type in _HEADINGS:
            groups[_HEADINGS[record.type]].append(record)
    whole = graph.detailed(record.id for group in groups.values() for record in group[:most])
    return [
        BriefSection(heading, [whole[record.id] for record in group[:most]], len(group))
        for heading, group in groups.items()
    ]


def _is_doubtful(graph: Graph, record: Record) -> bool:
    overdue = is_due(record, graph.valid_at)
    return overdue or Flag.CHECK_FAILED in record.flags or record.standing is Standing.DISPUTED


def _detailed(graph: Graph, records: Iterable[Record]) -> list[Record]:
    return list(graph.detailed(record.id for record in records).values())


def _opening(context: Context, graph: Graph) -> str:
    shared_only = graph.caller.projects == frozenset({SHARED})
    scope = graph.project or ("what all projects share" if shared_only else "all projects")
    today = day(graph.valid_at, context.settings.zone)
    return f"Grove's memory of {scope}, on {today}. Live state may have moved on."


def _notes(
    context: Context, graph: Graph, records: list[Record], others: list[Record]
) -> list[str]:
    notes = []
    if others:
        notes.append(f"Other handoffs: {', '.join(r.id for r in others[:_OTHER_HANDOFFS])}.")
    unsettled = [r for r in records if r.status == "proposed" and r.standing is Standing.CURRENT]
    unreviewed = [r for r in records if _is_only_proposed(r) and not is_handoff(r.id)]
    if proposed := len(unsettled) + len(unreviewed):
        notes.append(f"Records that are only proposed, and so not shown: {proposed}.")
    if waiting := _waiting_turns(context, graph):
        notes.append(
            f"Turns not yet interpreted, as Grove has no model: {waiting}. "
            "Its `pending` tool gives the next batch."
        )
    return notes


def _waiting_turns(context: Context, graph: Graph) -> int:
    if context.model.name or not graph.caller.may("write"):
        return 0
    return sum(t.pending for t in graph.tx.threads.with_pending() if sees_thread(graph.caller, t))
