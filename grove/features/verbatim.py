"""Keeps prose word for word, where no model is there to make records of it."""

import re

from grove.core.changes import Citation, Put
from grove.core.record_lists import ACCOUNT
from grove.core.values import Basis
from grove.core.work import headline

_TITLE = 200  # characters
_CHOICE = re.compile(
    r"^decision\b"
    r"|\b(?:we|i)(?: have|['’]ve)? (?:decided|chose|chosen|agreed|settled on|went with)\b",
    re.IGNORECASE,
)
_RULE = re.compile(
    r"^(?:please )?(?:use|run|keep|write|ask|put|do not|don['’]?t|no|only|rule)\b"
    r"|\b(?:always|never|must|should|prefers?|avoid|from now on|we use"
    r"|toujours|jamais|siempre|nunca|sempre|immer|niemals|всегда|никогда)\b",
    re.IGNORECASE,
)


def as_written(text: str, author: str, *, by_person: bool) -> Put:
    """A choice is a decision, and a rule a convention. Anything else is an observation."""
    text = text.strip()
    kind, status = "observation", None
    if _CHOICE.search(text):
        kind, status = "decision", "accepted"
    elif _RULE.search(text):
        kind, status = "convention", "active"
    title = headline(text, _TITLE)
    # From an agent, a rule is a proposal until these words are found in a person's turn.
    needs_quote = status is not None and not by_person
    return Put(
        type=kind,
        title=title,
        body=None if title == text else text,
        status=status,
        basis=Basis.STATED if status else Basis.INFERRED,
        evidence=[Citation(source=f"{ACCOUNT} {author}", quote=text)] if needs_quote else [],
    )
