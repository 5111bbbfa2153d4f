"""The record that notes a person's words."""

from grove.core.changes import Citation, Put
from grove.core.notes import CHANCE
from grove.core.rendering import one_line
from grove.core.turns import Turn
from grove.phases.extract.excerpt import Finding

_LAST_SAID = "last_said"  # it changes with each repeat, which so renews the record's state


def note(
    record: str,
    title: str | None,
    turn: Turn,
    evidence: list[Citation],
    chance: float | None = None,
) -> Finding:
    """With no title, it only adds evidence to a record that is worded better."""
    guess = {} if chance is None else {CHANCE: round(chance, 2)}
    attributes = {_LAST_SAID: turn.at.isoformat(timespec="seconds"), **guess}
    put = Put(id=record, title=title and one_line(title), evidence=evidence, attributes=attributes)
    return Finding(put, noted=True)
