"""Rules 1 and 7: whether a change's quotes are real, and what basis they earn it."""

from dataclasses import dataclass
from datetime import datetime

from grove.core.changes import Change
from grove.core.revisions import Evidence
from grove.core.turns import BASIS_OF_ROLE, Turn, normalise_quote
from grove.core.values import Basis
from grove.graph.write.submission import Declined, Submission, WriteOrigin
from grove.store import Tx

_SHORTEST_QUOTE = 2  # characters


@dataclass(frozen=True, slots=True)
class CheckedEvidence:
    """A change's evidence, once each cited turn has been looked at."""

    basis: Basis
    evidence: list[Evidence]
    said_at: datetime
    from_tool: bool = False
    wants_stated: bool = False  # it is `inferred` until `PersonsWord` finds that it is more


def found_in(turn: Turn, quote: str | None, source: str = "") -> Evidence:
    label = source or f"{turn.speaker} in {turn.conversation}"
    return Evidence(source=label, locator=turn.id, quote=quote, checked=True, project=turn.project)


def check_evidence(
    tx: Tx, submission: Submission, change: Change, project: str, now: datetime
) -> CheckedEvidence:
    if submission.origin is WriteOrigin.LOG:
        return _from_log(submission, change, now)
    if submission.origin is WriteOrigin.EXTRACTION:
        return _from_extraction(submission, change, now)
    return _from_directive(tx, submission, change, project, now)


def _from_directive(
    tx: Tx, submission: Submission, change: Change, project: str, now: datetime
) -> CheckedEvidence:
    caller = tx.merges.within(submission.caller, project or None)
    cited = tx.turns.by_id({c.locator for c in change.evidence if c.locator and c.quote})
    evidence: list[Evidence] = []
    roles: set[str | None] = set()
    for citation in change.evidence:
        turn = cited.get(citation.locator or "")
        visible = turn is not None and caller.sees_turn(turn.project, turn.audience)
        if turn and visible and turn.holds(citation.quote or ""):
            evidence.append(found_in(turn, citation.quote, citation.source))
            roles.add(turn.role)
        else:
            evidence.append(Evidence(**citation.model_dump(exclude={"checked"}), project=project))
            roles.add(None)
    if submission.origin is WriteOrigin.PERSON:
        return CheckedEvidence(Basis.STATED, evidence, now)
    claims_stated = change.basis is Basis.STATED
    return CheckedEvidence(
        Basis.INFERRED if claims_stated else change.basis,
        evidence,
        now,
        from_tool=roles == {"tool"},
        wants_stated=claims_stated and submission.origin is WriteOrigin.AGENT,
    )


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
        shortest = min(_SHORTEST_QUOTE, len(normalise_quote(turn.text)))
        if len(normalise_quote(citation.quote or "")) < shortest:
            raise Declined("the quote is too short to show anything")
        quoted.append((turn, citation.quote or ""))
    lead = max((turn for turn, _ in quoted), key=_strongest_then_latest)
    return CheckedEvidence(
        Basis.INFERRED if lead.role == "human" else BASIS_OF_ROLE[lead.role],
        [found_in(turn, quote) for turn, quote in quoted],
        min(lead.at, now),  # a clock that runs ahead must not hide the claim
        from_tool=lead.role == "tool",
        wants_stated=lead.role == "human",
    )


def _strongest_then_latest(turn: Turn) -> tuple[int, datetime]:
    return BASIS_OF_ROLE[turn.role].strength, turn.at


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
    said_at = now
    if not submission.said_now:
        latest = max(turn.at for turn in turns)
        said_at = min(latest, now)
    return CheckedEvidence(
        change.basis,
        [found_in(turn, quote) for turn, quote in cited],
        said_at,
        from_tool=all(turn.role == "tool" for turn in turns),
    )
