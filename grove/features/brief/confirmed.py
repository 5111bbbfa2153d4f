"""The brief's sections of records that a person, an agent or a model has written."""

from collections.abc import Mapping, Sequence
from datetime import tzinfo

from grove.core.records import Record
from grove.core.schemas.briefs import Drift
from grove.core.values import DOUBTS, Basis, Flag, Standing
from grove.features.brief.lines import record_item
from grove.features.brief.page import Item, Section
from grove.features.verbatim import ACCOUNT
from grove.graph import Graph
from grove.phases.cleanup.verification import is_due

CONFLICTS, DOUBTFUL = "In conflict with a repository file", "Needs checking"
LEARNED = "What agents learned here (no person confirmed it)"
HEADINGS = {
    "blocker": "Open blockers",
    "task": "Open tasks",
    "convention": "Standing conventions",
    "decision": "Standing decisions",
    "goal": "Goals",
    "question": "Open questions",
}
_FINDINGS = "What people found"
_MOST_FINDINGS = 10
_DRIFT = {
    "changed": "has changed since this record was taken from it",
    "missing": "is gone from this checkout",
}


def is_only_proposed(record: Record) -> bool:
    return record.standing is Standing.PROPOSED and Flag.ENDED not in record.flags


def is_an_agents_rule(record: Record, *, curated: bool = False) -> bool:
    """Only a person can make a convention active, but what an agent worked out is worth knowing."""
    if record.type != "convention" or record.basis is not Basis.INFERRED or record.extracted:
        return False
    if is_only_proposed(record):  # as `grove remember` leaves it, away from a terminal
        return not curated and any(item.source.startswith(ACCOUNT) for item in record.evidence)
    is_current = record.standing is Standing.CURRENT and Flag.ENDED not in record.flags
    return is_current and record.status == "proposed"


def grouped(
    graph: Graph, live: Sequence[Record], drift: Mapping[str, Drift], most: int
) -> dict[str, list[Record]]:
    """Each record is under the first heading that suits it: conflicts, doubts, then by type."""
    derived = graph.detailed([r.id for r in live if r.basis is Basis.DERIVED][:most]).values()
    unsound = {record.id for record in derived if not DOUBTS.isdisjoint(record.flags)}
    headings = (CONFLICTS, DOUBTFUL, *HEADINGS.values(), _FINDINGS, LEARNED)
    groups: dict[str, list[Record]] = {heading: [] for heading in headings}
    for record in sorted(live, key=lambda record: -record.basis.strength):
        if record.id in drift:
            groups[CONFLICTS].append(record)
        elif record.id in unsound or _is_doubtful(graph, record):
            groups[DOUBTFUL].append(record)
        elif record.type == "observation" or is_an_agents_rule(record):
            groups[_FINDINGS if record.basis is Basis.STATED else LEARNED].append(record)
        elif record.type in HEADINGS:
            groups[HEADINGS[record.type]].append(record)
    return groups


def sections_of(
    graph: Graph,
    groups: Mapping[str, list[Record]],
    drift: Mapping[str, Drift],
    most: int,
    zone: tzinfo,
) -> list[Section]:
    chosen = {
        heading: records[: _MOST_FINDINGS if heading in (_FINDINGS, LEARNED) else most]
        for heading, records in groups.items()
    }
    whole = graph.detailed(record.id for records in chosen.values() for record in records)
    sections = []
    for heading, records in chosen.items():
        items: list[Item] = [record_item(whole[r.id], zone, conflict(r, drift)) for r in records]
        sections.append(Section(heading, items, len(groups[heading])))
    return sections


def conflict(record: Record, drift: Mapping[str, Drift]) -> str:
    if record.id not in drift or not record.verify:
        return ""
    return f"conflict: {record.verify.locator} {_DRIFT[drift[record.id]]}. Neither was overwritten."


def _is_doubtful(graph: Graph, record: Record) -> bool:
    overdue = is_due(record, graph.valid_at)
    return overdue or Flag.CHECK_FAILED in record.flags or record.standing is Standing.DISPUTED
