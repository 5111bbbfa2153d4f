"""Records and links cut down to what a map needs, since validating them all would be slow."""

from datetime import datetime
from typing import Any, NamedTuple, Self

from grove.core.values import Flag, Standing
from grove.phases.extract.excerpt import SOURCE

_time = datetime.fromisoformat
_WAITING = (Standing.PROPOSED, Standing.DISPUTED)


class MapRecord(NamedTuple):
    id: str
    project: str | None
    type: str
    title: str
    aliases: list[str]
    status: str | None
    standing: str
    active: bool
    ended: bool
    noted: bool
    cited: tuple[str, ...]  # turns; of an event, only the last, which is its request
    is_a_folder: bool  # a part of the repository, which extraction's events are about
    waiting: bool
    valid_from: datetime
    state_from: datetime
    created_at: datetime
    recorded_at: datetime

    @classmethod
    def of(cls, record: dict[str, Any]) -> Self:
        """From a Record as JSON, whose defaults may be left out."""
        cited = tuple(filter(None, (item.get("locator") for item in record.get("evidence", []))))
        return cls(
            record["id"],
            record["project"],
            record["type"],
            record["title"],
            record.get("aliases", []),
            record.get("status"),
            record["standing"],
            record["active"],
            Flag.ENDED in record.get("flags", []),
            Flag.NOTED in record.get("flags", []),
            cited[-1:] if record["type"] == "event" else cited,
            record.get("attributes", {}).get(SOURCE) == "folder",
            record["standing"] in _WAITING or Flag.HAS_PROPOSAL in record.get("flags", []),
            _time(record["valid_from"]),
            _time(record["state_from"]),
            _time(record["created_at"]),
            _time(record["recorded_at"]),
        )


class MapLink(NamedTuple):
    """One stretch of a link, with only what the map draws."""

    slot: str
    source: str
    verb: str
    target: str
    proposed: bool
    valid_from: datetime
    valid_to: datetime | None
    recorded_at: datetime

    @classmethod
    def of(cls, link: dict[str, Any]) -> Self:
        """From a Link as JSON."""
        return cls(
            link["id"],
            link["from"],
            link["verb"],
            link["to"],
            link.get("standing") == Standing.PROPOSED,
            _time(link["valid_from"]),
            _time(link["valid_to"]) if link.get("valid_to") else None,
            _time(link["recorded_at"]),
        )

    def holds_at(self, moment: datetime) -> bool:
        begun = not self.proposed and self.valid_from <= moment
        return begun and (self.valid_to is None or moment < self.valid_to)
