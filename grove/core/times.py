"""Instants, bare days, and what a bare day means in a claim and in a read."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Annotated

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

Clock = Callable[[], datetime]

TICK = timedelta(microseconds=1)
CLOCK_SLACK = timedelta(seconds=5)  # a time further ahead than this came from a wrong clock
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Wide enough for any memory, and clear of the limits where a change of zone overflows.
YEARS = range(1000, 9000)
_BARE_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def iso(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def micros(moment: datetime) -> int:
    return (moment - EPOCH) // TICK


def from_micros(count: int) -> datetime:
    return EPOCH + count * TICK


def has_come(due: datetime, planned_at: datetime, now: datetime) -> bool:
    """Whether a wait is over. One that began later than now was planned by a wrong clock."""
    return now >= due or planned_at > now + CLOCK_SLACK


def has_passed(wait: timedelta, since: datetime, now: datetime) -> bool:
    return has_come(since + wait, since, now)


def parse_when(value: object) -> datetime | date:
    """Reads a time with an offset, or a bare day."""
    when = value
    if isinstance(value, str):
        try:
            bare = _BARE_DAY.fullmatch(value)
            when = date.fromisoformat(value) if bare else datetime.fromisoformat(value)
        except ValueError:
            when = None
    if not isinstance(when, date):
        raise ValueError("write a date (2026-09-21) or a time with an offset (2026-09-21T09:00Z)")
    if when.year not in YEARS:
        raise ValueError(f"the year must be from {YEARS[0]} to {YEARS[-1]}")
    if not isinstance(when, datetime):
        return when
    if when.tzinfo is None:
        raise ValueError("a time of day needs an offset, such as Z or +09:00")
    return when.astimezone(UTC)


def _spell(when: datetime | date) -> str:
    return iso(when) if isinstance(when, datetime) else when.isoformat()


Instant = Annotated[datetime, PlainSerializer(iso, return_type=str, when_used="json")]
When = Annotated[
    datetime | date,
    PlainValidator(parse_when),
    PlainSerializer(_spell, return_type=str, when_used="json"),
    WithJsonSchema({"type": "string", "description": "A date, or a time with an offset."}),
]


def start_of(when: datetime | date, zone: tzinfo) -> datetime:
    if isinstance(when, datetime):
        return when
    return datetime.combine(when, time.min, zone).astimezone(UTC)


def end_of(when: datetime | date, zone: tzinfo) -> datetime:
    """In a read, and as a deadline, a bare day means its last moment."""
    if isinstance(when, datetime):
        return when
    return start_of(when + timedelta(days=1), zone) - TICK


def claimed_from(when: datetime | date, said_at: datetime, zone: tzinfo) -> datetime:
    """An earlier day counts from its end, so that it follows that morning's events."""
    if isinstance(when, datetime):
        return when
    today = said_at.astimezone(zone).date()
    if when == today:
        return said_at
    return end_of(when, zone) if when < today else start_of(when, zone)
