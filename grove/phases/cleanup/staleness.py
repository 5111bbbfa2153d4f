"""Open work that has probably ended. That is only proposed, except for an agent's own to-do."""

from datetime import datetime, timedelta

from grove.core.changes import Citation, Put
from grove.core.records import Link, Record
from grove.core.rendering import day
from grove.core.settings import Settings
from grove.core.values import Basis, digest
from grove.graph import Graph
from grove.phases.shared.plans import Plan
from grove.phases.shared.records import by_upkeep, fingerprint, pointing_to

# Shelved work is not among them: it may be waiting for that very blocker.
_FINISHED = ("done", "achieved", "abandoned", "answered", "cleared", "retired")
_CITED = 20


def stale_state(graph: Graph, record: Record, links: list[Link], settings: Settings) -> Plan | None:
    if record.active and record.type == "blocker":
        return _stale_blocker(graph, record, links)
    if record.active and record.type == "task":
        return _idle_task(graph, record, links, settings)
    return None


def proposed_status(record: Record, status: str, reason: str, evidence: list[Citation]) -> Put:
    return Put(
        id=record.id,
        status=status,
        shared=record.project is None or None,
        basis=Basis.DERIVED,
        reason=reason,
        evidence=evidence,
        expected_revision=record.revision,
    )


def _stale_blocker(graph: Graph, blocker: Record, links: list[Link]) -> Plan | None:
    blocks = (link for link in links if link.verb == "blocks" and link.from_ == blocker.id)
    targets = {graph.survivor(link.to) for link in blocks}
    blocked = list(graph.records(sorted(targets)).values())
    if not blocked or len(blocked) < len(targets):
        return None  # some of it is in another project, or has not begun
    if any(phase_run.status not in _FINISHED for phase_run in blocked):
        return None
    cited = [pointing_to(phase_run) for phase_run in blocked[:_CITED]]
    change = proposed_status(blocker, "cleared", "all that it blocks is finished", cited)
    key = digest("stale", fingerprint(blocker), [(w.id, w.set_by.get("status")) for w in blocked])
    return Plan("stale_blockers", key, [change], [blocker, *blocked], held=True)


def _idle_task(graph: Graph, task: Record, links: list[Link], settings: Settings) -> Plan | None:
    touched = _last_touched(graph, task, links)
    if graph.valid_at - touched < timedelta(days=settings.cleanup.stale_task_days):
        return None
    blockers = [link.from_ for link in links if link.verb == "blocks"]
    if any(blocker.active for blocker in graph.records(set(blockers) - {task.id}).values()):
        return None  # it waits for a reason
    since = day(touched, settings.zone)
    cited = Citation(source="its history", locator=f"{task.id} as of {since}")
    change = proposed_status(task, "shelved", f"nothing has touched it since {since}", [cited])
    return Plan(
        "stale_tasks", digest("idle", task.id, touched), [change], [task], held=not task.extracted
    )


def _last_touched(graph: Graph, task: Record, links: list[Link]) -> datetime:
    """By when things were said, since an old log may have been read only today."""
    revisions = graph.timelines.revisions(task.id)
    said = [r.said_at for r in revisions if not by_upkeep(r) and r.op != "reject"]
    linked = [link.valid_from for link in links if link.basis is not Basis.DERIVED]
    return max([task.valid_from, *said, *linked])
