"""Records and turns as upkeep shows them to a model, and the way back from what it cites."""

import json
from collections.abc import Iterable
from datetime import tzinfo
from typing import Any, NamedTuple

from grove.core.errors import BadReply
from grove.core.records import Record
from grove.core.rendering import clipped, day
from grove.core.turns import Turn, prompt_limit
from grove.llm.model import Model


class Sizes(NamedTuple):
    """How much one prompt shows: characters of each text, and numbers of things."""

    title: int
    body: int
    turn: int
    cases: int  # of cleanup
    changed: int
    nearby: int
    patterns: int
    sources: int  # of a summary, or of a conclusion that is derived again


_FULL = Sizes(300, 900, 1_500, cases=12, changed=16, nearby=30, patterns=10, sources=60)
# These fit a context of 4,096 tokens, with the reply.
_SMALL = Sizes(120, 200, 1_000, cases=1, changed=4, nearby=6, patterns=2, sources=12)


def sizes_for(model: Model) -> Sizes:
    return _SMALL if model.is_small else _FULL


def as_prompt(**sections: Any) -> str:
    """JSON, so that no stored text can pass for a part of the prompt."""
    return json.dumps(sections, ensure_ascii=False, indent=1)


def record_for_prompt(record: Record, zone: tzinfo, sizes: Sizes) -> dict[str, Any]:
    """Without its quotes, which the model could otherwise copy into a new record."""
    shown = {
        "id": record.id,
        "title": clipped(record.title, sizes.title),
        "body": clipped(record.body, sizes.body),
        "status": record.status,
        "basis": record.basis,
        "since": day(record.state_from, zone),
    }
    return {name: value for name, value in shown.items() if value}


def turn_for_prompt(turn: Turn, zone: tzinfo, sizes: Sizes) -> dict[str, Any]:
    limit = prompt_limit(turn.role, turn.source.locator) or sizes.turn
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
