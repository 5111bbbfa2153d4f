"""Plays the invented history through the real capture and the real reconciler."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from importlib.resources import files
from typing import Any

import yaml

from grove.cli.demo.logs import write_log
from grove.core.callers import OWNER
from grove.core.changes import Directive
from grove.core.settings import Settings
from grove.features.memory import Memory

SOURCE = "invented demo"
_FRIDAY = 4
_STARTS = time(10)
_SITTING = timedelta(minutes=5)


def last_full_week(today: date) -> date:
    """The Monday of the latest week whose Friday is over."""
    return today - timedelta(days=today.weekday() + (0 if today.weekday() > _FRIDAY else 7))


def play(settings: Settings, monday: date) -> None:
    sittings = yaml.safe_load(files("grove.cli.demo").joinpath("history.yaml").read_bytes())
    now = datetime.now(UTC)
    story_time = [now]
    with Memory(settings, lambda: story_time[0]) as memory:
        for number, sitting in enumerate(sittings, start=1):
            today = sitting["day"] == "today"
            began = now - _SITTING if today else _morning(monday, sitting["day"], settings.zone)
            story_time[0] = began + _SITTING
            write_log(settings.watch[0], number, sitting, began)
            memory.scanner.scan()
            changes = [
                c for short in sitting["changes"] for c in _spelt_out(short, monday, settings.zone)
            ]
            directive = {"project": sitting["project"], "author": SOURCE, "changes": changes}
            memory.directives.direct(OWNER, Directive.model_validate(directive))


def _morning(monday: date, day: int, zone: tzinfo) -> datetime:
    return datetime.combine(monday + timedelta(days=day), _STARTS, zone).astimezone(UTC)


def _spelt_out(short: dict[str, Any], monday: date, zone: tzinfo) -> Iterator[dict[str, Any]]:
    change = {"op": "put", **short}
    grounds: dict[str, Any] = {}
    if "said" in change:
        grounds = {"basis": "stated", "evidence": [{"quote": change.pop("said")}]}
    if "seen" in change:
        source, quote = change.pop("seen")
        grounds = {"basis": "observed", "evidence": [{"source": source, "quote": quote}]}
    if "from_day" in change:
        grounds["valid_from"] = _morning(monday, change.pop("from_day"), zone)
    links = change.pop("links", {})
    yield change | grounds
    for verb, targets in links.items():
        for target in [targets] if isinstance(targets, str) else targets:
            yield {"op": "link", "from": change["id"], "verb": verb, "to": target}
