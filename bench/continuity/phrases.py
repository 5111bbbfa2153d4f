"""What a text says, as far as code can tell. Nothing here knows of any system's format."""

import re

_DENIAL = re.compile(
    r"\b(?:nothing|unknown|no (?:match|record|mention|information|entry|data|evidence)"
    r"|(?:not|never|n't) (?:\w+ )?(?:know|known|find|found|mention|record|discuss|have|hold))"
)
_CLAUSE_END = re.compile(r"[.;!?](?:\s|$)|\n|\bbut\b")


def holds(text: str, phrase: str) -> bool:
    """As whole words, apart from letter case and spacing."""
    pattern = r"\s+".join(map(re.escape, phrase.casefold().split()))
    return re.search(rf"(?<!\w){pattern}(?!\w)", text.casefold()) is not None


def admits_missing(text: str, term: str) -> bool:
    """One clause both names the term and denies having anything."""
    return any(holds(clause, term) for clause in _denials(text))


def lists_as_missing(text: str, term: str) -> bool:
    """The term is an item of a list such as `no match for: a, b`."""
    items = (item for clause in _denials(text) for item in clause.partition(":")[2].split(","))
    return term.casefold() in map(str.strip, items)


def _denials(text: str) -> list[str]:
    plain = text.casefold().replace("’", "'").replace("n't", " n't")
    return [clause for clause in _CLAUSE_END.split(plain) if _DENIAL.search(clause)]
