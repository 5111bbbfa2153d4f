"""Records and turns as upkeep shows them to a model, and the way back from what it cites."""

import json
from collections.abc import Iterable
from datetime import tzinfo
from typing import Any

from grove.core.errors import BadReply
from grove.core.records import Record
from grove.core.rendering import clipped, day
from grove.core.turns import Turn, prompt_limit

_BODY_CHARACTERS = 900
_TITLE_CHARACTERS = 300
_TURN_CHARACTERS = 1_500


def as_prompt(**sections: Any) -> str:
    """JSON, so that no stored text can pass for a part of the prompt."""
    return json.dumps(sections, ensure_ascii=False, indent=1)


def record_for_prompt(record: Record, zone: tzinfo) -> dict[str, Any]:
    """Without its quotes, which the model could otherwise copy into a new record."""
    shown = {
        "id": record.id,
        "title": clipped(record.title, _TITLE_CHARACTERS),
        "body": clipped(record.body, _BODY_CHARACTERS),
        "status": record.status,
        "basis": record.basis,
        "since": day(record.state_from, zone),
    }
    return {name: value for name, value in shown.items() if value}


def turn_for_prompt(turn: Turn, zone: tzinfo) -> dict[str, Any]:
    limit = prompt_limit(turn.role, turn.source.locator) or _TURN_CHARACTERS
    text = clipped(turn.text, limit)
    return {"turn": turn.id, "role": turn.role, "on": day(turn.at, zone), "text": text}


def cited(name: str, shown: Iterable[Record]) -> Record:
    """A model may leave out the project. One record that it was not shown fails the reply."""
    records = {record.id: record for record in shown}
    found = records.get(name) or next(
        (record for record in records.values() if record.id == f"{record.project}/{name}"), None
    )
    if found is None:
        raise BadReply("The reply cites a record that it was not shown, so none of it is used.")
    return found
