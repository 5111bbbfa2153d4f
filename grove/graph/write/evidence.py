"""Rules 1 and 7: whether a change's quotes are real, and what basis they earn it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from grove.core.callers import Caller
from grove.core.changes import Change, Citation
from grove.core.revisions import Evidence, Revision
from grove.core.terms import query_terms
from grove.core.turns import BASIS_OF_ROLE, Turn, normalise_quote
from grove.core.values import Basis
from grove.graph.write.submission import Declined, Origin, Submission
from grove.store import Tx

_MIN_WORDS = 3
_MIN_UNSPACED_CHARACTERS = 6
_SHORTEST_QUOTE = 2  # characters
_CANDIDATES = 2_000
_TERMS = 24
_AWAITS_QUOTE = "counts as inferred until its quote is found in a person's turn"
_NO_QUOTE = "counts as inferred: it has no quote"


@dataclass(frozen=True, slots=True)
class CheckedEvidence:
    basis: Basis
    evidence: list[Evidence]
    said_at: datetime
    from_tool: bool = False
    awaits_quote: bool = False  # claims `stated`, and the person's turn may yet arrive
    note: str | None = None  # why it did not get the basis that it claims


def is_persons_word(turn: Turn, quote: str) -> bool:
    """A word or two proves nothing, unless it is all that the person said."""
    if turn.role != "human" or not turn.holds(quote):
        return False
    unspaced = sum(ord(char) >= 0x0E00 and char.isalpha() for char in quote)
    long_enough = len(quote.split()) >= _MIN_WORDS or unspaced >= _MIN_UNSPACED_CHARACTERS
    return long_enough or normalise_quote(quote) == normalise_quote(turn.text)


def found_in(turn: Turn, quote: str | None, source: str = "") -> Evidence:
    label = source or f"{turn.speaker} in {turn.conversation}"
    return Evidence(source=label, locator=turn.id, quote=quote, checked=True, project=turn.project)


def check_evidence(
    tx: Tx, submission: Submission, change: Change, project: str, now: datetime
) -> CheckedEvidence:
    if submission.origin is Origin.LOG:
        return _from_log(submission, change, now)
    if submission.origin is Origin.EXTRACTION:
        return _from_extraction(submission, change, now)
    caller = submission.caller.within(project or None)
    wants_stated = change.basis is Basis.STATED and submission.origin is Origin.AGENT
    cited = tx.turns.by_id({c.locator for c in change.evidence if c.locator and c.quote})
    turns = [
        _turn_behind(tx, caller, citation, cited, search=wants_stated)
        for citation in change.evidence
    ]
    pairs = list(zip(change.evidence, turns, strict=True))
    evidence = [
        found_in(turn, citation.quote or "", citation.source)
        if turn
        else Evidence(**citation.model_dump(exclude={"checked"}), project=project)
        for citation, turn in pairs
    ]
    if submission.origin is Origin.PERSON or (
        wants_stated and any(turn and is_persons_word(turn, c.quote or "") for c, turn in pairs)
    ):
        return CheckedEvidence(Basis.STATED, evidence, now)
    awaits_quote = wants_stated and any(citation.quote for citation in change.evidence)
    return CheckedEvidence(
        Basis.INFERRED if change.basis is Basis.STATED else change.basis,
        evidence,
        now,
        from_tool=bool(turns) and all(turn and turn.role == "tool" for turn in turns),
        awaits_quote=awaits_quote,
        note=_AWAITS_QUOTE if awaits_quote else _NO_QUOTE if wants_stated else None,
    )


def quote_already_used(
    checked: CheckedEvidence, revisions: list[Revision], fields: dict[str, Any] | None
) -> bool:
    """Whether the same words already stand behind other values. No `fields` ends the record."""
    quotes = {(e.locator, normalise_quote(e.quote or "")) for e in checked.evidence if e.checked}
    return any(
        fields is None or any(word.fields.get(k, value) != value for k, value in fields.items())
        for word in revisions
        if word.basis is Basis.STATED
        and word.op == "put"
        and quotes <= {(e.locator, normalise_quote(e.quote or "")) for e in word.evidence}
    )


def is_overtaken(tx: Tx, checked: CheckedEvidence, revisions: list[Revision]) -> bool:
    """Whether the person has spoken on the record again since the words that are quoted."""
    words = [r for r in revisions if r.basis is Basis.STATED and r.op != "verify"]
    cited = [*checked.evidence, *(item for word in words for item in word.evidence)]
    turns = tx.turns.by_id({item.locator or "" for item in cited if item.checked})

    def latest(evidence: list[Evidence]) -> Turn | None:
        human = [
            t for item in evidence if (t := turns.get(item.locator or "")) and t.role == "human"
        ]
        return max(human, key=lambda turn: turn.at, default=None)

    quoted = latest(checked.evidence)
    if quoted is None:
        return False
    for word in words:
        theirs = None if word.settles else latest(word.evidence)
        if theirs.at > quoted.at if theirs else word.said_at > max(quoted.at, quoted.recorded_at):
            return True
    return False


def _from_log(submission: Submission, change: Change, now: datetime) -> CheckedEvidence:
    if not change.evidence:
        raise Declined("a claim from a log must cite a turn (its id as 'locator') and quote it")
    quoted: list[tuple[Turn, str]] = []
    for citation in change.evidence:
        turn = submission.turns.get(citation.locator or "")
        if turn is None:
            raise Declined(f"the turn {(citation.locator or '')[:60]!r} is not in this batch")
        if not turn.holds(citation.quote or ""):
            raise Declined(f"the quote is not in turn {turn.id}")
        if len(normalise_quote(citation.quote or "")) < min(
            _SHORTEST_QUOTE, len(normalise_quote(turn.text))
        ):
            raise Declined("the quote is too short to show anything")
        quoted.append((turn, citation.quote or ""))
    lead = max((turn for turn, _ in quoted), key=lambda t: (BASIS_OF_ROLE[t.role].strength, t.at))
    return CheckedEvidence(
        BASIS_OF_ROLE[lead.role],
        [found_in(turn, quote) for turn, quote in quoted],
        min(lead.at, now),  # a clock that runs ahead must not hide the claim
        from_tool=lead.role == "tool",
    )


def _from_extraction(submission: Submission, change: Change, now: datetime) -> CheckedEvidence:
    """A turn whose structure is the proof, as with a commit, is cited with no quote."""
    cited: list[tuple[Turn, str | None]] = []
    for citation in change.evidence:
        turn = submission.turns.get(citation.locator or "")
        if turn is None or (citation.quote and not turn.holds(citation.quote)):
            raise Declined(f"the quote is not in turn {citation.locator}")
        cited.append((turn, citation.quote))
    turns = [turn for turn, _ in cited]
    vouched = any(turn.role == "human" or turn.detail.approved for turn in turns)
    if change.basis is Basis.STATED and not vouched:
        raise Declined("no person said or approved this")
    return CheckedEvidence(
        change.basis,
        [found_in(turn, quote) for turn, quote in cited],
        min(max(turn.at for turn in turns), now),
        from_tool=all(turn.role == "tool" for turn in turns),
    )


def _turn_behind(
    tx: Tx, caller: Caller, citation: Citation, cited: dict[str, Turn], *, search: bool
) -> Turn | None:
    quote = citation.quote
    if not quote:
        return None
    turn = cited.get(citation.locator or "")
    if not (turn and caller.sees_turn(turn.project, turn.audience) and turn.holds(quote)):
        turn = None
    if search and not (turn and is_persons_word(turn, quote)):
        return _search_persons_turns(tx, caller, quote) or turn
    return turn


def _search_persons_turns(tx: Tx, caller: Caller, quote: str) -> Turn | None:
    # The first and last words may be cut, so the index is asked for the ones between.
    words = quote.split()
    terms = query_terms(" ".join(words[1:-1]) or quote)
    if not terms:
        return next((t for t in tx.turns.scan(caller, "human") if is_persons_word(t, quote)), None)
    hits = tx.search.turns(terms[:_TERMS], caller, _CANDIDATES, every=True, role="human")
    seqs = [seq for seq, _ in hits]
    for start in range(0, len(seqs), 50):
        for turn in tx.turns.by_seq(seqs[start : start + 50]).values():
            if is_persons_word(turn, quote):
                return turn
    return None
