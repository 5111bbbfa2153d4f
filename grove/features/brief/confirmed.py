"""The brief's sections of records that a person, an agent or a model has written."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import tzinfo

from grove.core import record_lists
from grove.core.records import Record
from grove.core.schemas.briefs import Drift
from grove.core.values import DOUBTS, Basis
from grove.features.brief.lines import record_item
from grove.features.brief.page import Item, Section
from grove.graph import Graph
from grove.phases.cleanup.verification import is_due

CONFLICTS, DOUBTFUL = "conflicts", record_lists.DOUBTFUL
_HEADINGS = {  # by group
    CONFLICTS: "In conflict with a repository file",
    DOUBTFUL: "Needs checking",
    "blocker": "Open blockers",
    "task": "Open tasks",
    "convention": "Standing conventions",
    "decision": "Standing decisions",
    "goal": "Goals",
    "question": "Open questions",
    record_lists.FINDINGS: "What people found",
    record_lists.LEARNED: "What agents learned here (no person confirmed it)",
}
MOST_FINDINGS = 10
_DRIFT = {
    "changed": "has changed since this record was taken from it",
    "missing": "is gone from this checkout",
}


def grouped(
    graph: Graph, live: Sequence[Record], drift: Mapping[str, Drift], most: int
) -> dict[str, list[Record]]:
    """Each record is in the first group that suits it: conflicts, doubts, then its list's."""
    derived = graph.detailed([r.id for r in live if r.basis is Basis.DERIVED][:most]).values()
    unsound = {record.id for record in derived if not DOUBTS.isdisjoint(record.flags)}
    groups: dict[str, list[Record]] = {name: [] for name in _HEADINGS}
    for record in sorted(live, key=lambda record: -record.basis.strength):
        if record.id in drift:
            groups[CONFLICTS].append(record)
        elif record.id in unsound or _is_doubtful(graph, record):
            groups[DOUBTFUL].append(record)
        elif list_name := record_lists.listed_on(record):
            groups[list_name].append(record)
    return groups


def sections_of(
    graph: Graph,
    groups: Mapping[str, list[Record]],
    unread: Counter[str],
    drift: Mapping[str, Drift],
    most: int,
    zone: tzinfo,
) -> list[Section]:
    """`unread` says how many more each list holds."""
    findings = (record_lists.FINDINGS, record_lists.LEARNED)
    chosen = {
        name: records[: MOST_FINDINGS if name in findings else most]
        for name, records in groups.items()
    }
    whole = graph.detailed(record.id for records in chosen.values() for record in records)
    sections = []
    for name, records in chosen.items():
        items: list[Item] = [record_item(whole[r.id], zone, conflict(r, drift)) for r in records]
        sections.append(Section(_HEADINGS[name], items, len(groups[name]) + unread[name]))
    return sections


def conflict(record: Record, drift: Mapping[str, Drift]) -> str:
    if record.id not in drift or not record.verify:
        return ""
    return f"conflict: {record.verify.locator} {_DRIFT[drift[record.id]]}. Neither was overwritten."


def _is_doubtful(graph: Graph, record: Record) -> bool:
    return is_due(record, graph.valid_at) or record_lists.is_in_doubt(record)
