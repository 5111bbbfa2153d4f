"""Has newly read logs extracted, and says what they taught."""

import math
import time
from datetime import datetime

from grove.cli.common import CommandSession, table
from grove.cli.progress import progress
from grove.core.schemas.learning import Extracted, Learned, Lesson
from grove.core.short_ids import short_record_id
from grove.core.work import headline

_FIRST_STEP, _STEP = 0.2, 1.0  # seconds
_PROJECTS_SHOWN = 10
_TITLE = 110  # characters


def learn(grove: CommandSession, since: datetime) -> Learned:
    extract(grove)
    return learned_since(grove, since)


def extract(grove: CommandSession, seconds: float = math.inf) -> int:
    """Waits for extraction, for about `seconds` at most. Gives how many turns are left."""

    def step(length: float) -> int:
        request = {"seconds": length}
        return grove.call("POST", "/v1/extract", Extracted, request, seconds=None).backlog

    deadline = time.monotonic() + seconds
    total = waiting = step(_FIRST_STEP)
    with progress("Extracting", total) as show:
        while waiting and time.monotonic() < deadline:
            waiting = step(_STEP)
            show(max(total - waiting, 0))
    return waiting


def learned_since(grove: CommandSession, since: datetime) -> Learned:
    return grove.call("GET", "/v1/learned", Learned, {"since": since.isoformat()}, seconds=None)


def learned_text(learned: Learned) -> str:
    projects = learned.projects
    if not projects:
        return ""
    totals = {
        "project": len(projects),
        "conversation": sum(found.conversations for found in projects),
        "rule": sum(found.rules for found in projects),
        "decision": sum(found.decisions for found in projects),
    }
    counts = [f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in totals.items()]
    rows: list[tuple[object, ...]] = [
        ("project", "conversations", "rules", "decisions", "pieces of work", "open tasks")
    ]
    rows += [tuple(dict(found).values()) for found in projects[:_PROJECTS_SHOWN]]
    if len(projects) > _PROJECTS_SHOWN:
        rows.append((f"and {len(projects) - _PROJECTS_SHOWN} more", *[""] * 5))
    parts = [
        f"Learned: {', '.join(counts)}.",
        table(rows),
        _examples("Rules, as you said them (`grove keep ID` confirms one):", learned.rules),
        _examples("Latest decisions:", learned.decisions),
    ]
    return "\n\n".join(filter(None, parts))


def _examples(heading: str, lessons: list[Lesson]) -> str:
    lines = [f"- [{short_record_id(one.id)}] {headline(one.title, _TITLE)}" for one in lessons]
    return "\n".join([heading, *lines]) if lines else ""
