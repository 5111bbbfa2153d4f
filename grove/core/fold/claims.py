"""What records and link slots share: claims in spoken order, and those that await a person."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from grove.core.revisions import Evidence, Revision, flatten
from grove.core.values import Basis, Outcome, digest

# Stored in the inbox as a reason, and recognised by it: rewording needs a new PROJECTION_VERSION.
PERSONS_WORD = "a person stated this, and only a person's word can change it"
PERSONS_REJECTION = "a person's rejection is at issue here, and only a person can undo or renew it"
OUTDATED = "counts as inferred: the words quoted are older than the person's last on this"
SAME_TIME = "another value is claimed for the same time; to replace it, name it in 'corrects'"


@dataclass(slots=True, eq=False)
class Claim:
    """A revision, after later ones have confirmed or settled it."""

    source: Revision
    fields: dict[str, Any]
    basis: Basis
    evidence: list[Evidence]
    said: datetime
    valid: datetime
    dated: bool
    depth: int = 0  # a correction is replayed after what it corrects
    quoted_at: datetime | None = None  # when the person said the words that make it stated
    corrected: "Claim | None" = None  # what it names in `corrects`
    field_times: dict[str, datetime] = field(default_factory=dict)  # where they are not `valid`
    moves: set[str] = field(default_factory=set)  # the fields whose date it corrects

    @classmethod
    def of(cls, revision: Revision) -> "Claim":
        return cls(
            source=revision,
            fields=flatten(revision.fields),
            basis=revision.basis,
            evidence=revision.evidence,
            said=revision.said_at,
            valid=revision.valid_from or revision.said_at,
            dated=revision.valid_from is not None,
            quoted_at=revision.quoted_at,
        )

    @property
    def number(self) -> int:
        return self.source.revision

    @property
    def stated(self) -> bool:
        return self.basis is Basis.STATED

    @property
    def overrides(self) -> bool:
        """A correction, or a person's verdict in review, replaces what it meets."""
        return self.source.corrects is not None or bool(self.source.settles)

    def valid_for(self, name: str) -> datetime:
        return self.field_times.get(name, self.valid)

    def continues(self, earlier: "Claim") -> bool:
        """Undated claims of one directive or turn are steps in a row, not rivals."""
        together = self.source.receipt == earlier.source.receipt and self.said == earlier.said
        return together and not self.dated and self.source.position > earlier.source.position


@dataclass(slots=True, eq=False)
class Issue:
    """A proposal or a dispute that nobody has settled."""

    outcome: Outcome
    reason: str
    claims: list[Claim]  # the first, then its repeats
    fields: dict[str, Any]  # the part at issue
    rival: Claim | None = None
    whole: bool = True  # none of the claim took effect
    contested: frozenset[str] = frozenset()  # under rule 4: the fields that have a rival value

    @property
    def claim(self) -> Claim:
        return self.claims[0]

    @property
    def numbers(self) -> list[int]:
        return [claim.number for claim in self.claims]


class Word(NamedTuple):
    """One time that a person spoke on a subject."""

    said: datetime  # of the claim that carries it
    spoken: datetime  # earlier, if the claim quotes a turn


@dataclass(slots=True)
class Timeline:
    """The replay of one subject's revisions. Subclasses say what a claim does."""

    revisions: Sequence[Revision]
    outcomes: dict[int, tuple[Outcome, str | None]] = field(default_factory=dict, init=False)
    withdrawn: set[int] = field(default_factory=set, init=False)
    rejected: set[int] = field(default_factory=set, init=False)  # and not since restored
    words: list[Word] = field(default_factory=list, init=False)  # those that rule 3 protects
    outdated: set[int] = field(default_factory=set, init=False)  # they quote an overtaken word
    _issues: dict[str, Issue] = field(default_factory=dict, init=False)

    @property
    def issues(self) -> list[Issue]:
        return list(self._issues.values())

    @property
    def revision(self) -> int:
        return max((revision.revision for revision in self.revisions), default=0)

    def outcome(self, number: int) -> tuple[Outcome, str | None]:
        """Both sides of a dispute read as disputed, since either may have arrived last."""
        for issue in self._issues.values():
            rival = issue.rival
            is_the_rival = rival is not None and rival.number == number
            if is_the_rival and number > issue.claim.number:
                return issue.outcome, issue.reason
        outcome, reason = self.outcomes.get(number, (Outcome.WRITTEN, None))
        if number in self.outdated:
            return outcome, "; ".join(filter(None, [reason, OUTDATED]))
        return outcome, reason

    def rejections(self) -> list[Revision]:
        """Those that have not been undone, oldest first."""
        return [r for r in self.revisions if r.op == "reject" and r.revision not in self.withdrawn]

    def _is_persons(self, claim: Claim) -> bool:
        """Whether rule 3 keeps others from withdrawing this claim."""
        raise NotImplementedError

    def _live_claims(self) -> list[Claim]:
        """The claims that are not withdrawn, in the order in which they were said."""
        claims = _claims(self.revisions)
        ordered = sorted(claims.values(), key=spoken_order)
        for claim in ordered:
            self._date_word(claim)
        self._apply_withdrawals(ordered, claims)
        for claim in ordered:
            if claim.source.settles and claim.number not in self.withdrawn:
                _settle(claim.source, claims)
        settled = self._wholly_settled()
        self.outcomes.update(dict.fromkeys(settled, (Outcome.PROPOSED, "settled in review")))
        for review in self.rejections():
            self.rejected.update(settled.intersection(review.settles))
        gone = self.withdrawn | settled
        return [claim for claim in ordered if claim.number not in gone and _asserts(claim)]

    def _apply_withdrawals(self, ordered: list[Claim], claims: dict[int, Claim]) -> None:
        last_word: dict[int, Claim] = {}
        # Verdicts are undone first, since that decides which other withdrawals are still open.
        for of_a_verdict in (True, False):
            reviewed = self._wholly_settled()
            for claim in ordered:
                target = claims.get(claim.source.target or 0)
                if target is None or claim.source.op == "confirm" or claim.number in reviewed:
                    continue
                is_a_verdict = bool(target.source.settles)
                if is_a_verdict == of_a_verdict:
                    self._withdraw_or_restore(claim, target, last_word)

    def _date_word(self, claim: Claim) -> None:
        """Rule 3. A directive is said now, so last week's quote would beat yesterday's decision."""
        if not self._is_persons(claim) or claim.source.op in ("verify", "confirm", "supersede"):
            return
        spoken = claim.quoted_at or claim.said
        earlier = (word for word in self.words if word.said <= claim.said)
        quotes_overtaken_words = claim.quoted_at and any(word.spoken > spoken for word in earlier)
        if quotes_overtaken_words:
            claim.basis = Basis.INFERRED
            self.outdated.add(claim.number)
        elif not claim.source.held:
            self.words.append(Word(claim.said, min(spoken, claim.said)))

    def _wholly_settled(self) -> set[int]:
        """The revisions on which a verdict stands that covers all their fields."""
        settled: set[int] = set()
        for verdict in self.revisions:
            covers_all_fields = not verdict.settled_fields
            if covers_all_fields and verdict.revision not in self.withdrawn:
                settled.update(verdict.settles)
        return settled

    def _withdraw_or_restore(
        self, claim: Claim, target: Claim, last_word: dict[int, Claim]
    ) -> None:
        withdraws = claim.source.op == "retract"
        # A rejection is a person's own, whatever the type of the record.
        last = last_word.get(target.number, target)
        is_rejection = target.source.op == "reject"
        guarded = self._is_persons(last) or is_rejection
        is_so_already = withdraws == (target.number in self.withdrawn)
        if is_so_already:
            self._note(claim, changed=False)
        elif claim.source.held:
            self._hold(claim)
        elif guarded and not claim.stated:
            reason = PERSONS_REJECTION if is_rejection else PERSONS_WORD
            self._raise(Issue(Outcome.DISPUTED, reason, [claim], {}, target))
        else:
            if withdraws:
                self.withdrawn.add(target.number)
            else:
                self.withdrawn.remove(target.number)
            if claim.stated:
                last_word[target.number] = claim

    def _note(self, claim: Claim, *, changed: bool) -> None:
        if changed:
            self.outcomes[claim.number] = (Outcome.WRITTEN, None)
        else:
            self.outcomes[claim.number] = (Outcome.UNCHANGED, "already known")

    def _hold(self, claim: Claim) -> None:
        reason = claim.source.reason or "held for review"
        self._raise(Issue(Outcome.PROPOSED, reason, [claim], dict(claim.fields)))

    def _raise(self, issue: Issue) -> None:
        claim = issue.claim
        self.outcomes[claim.number] = (issue.outcome, issue.reason)
        own_date = claim.valid if claim.dated else None
        key = digest(issue.outcome, claim.source.op, claim.source.target, issue.fields, own_date)
        if key in self._issues:
            self._issues[key].claims.append(claim)
        else:
            self._issues[key] = issue

    def _close(self, issues: Iterable[Issue]) -> None:
        closed = set(issues)
        self._issues = {key: issue for key, issue in self._issues.items() if issue not in closed}


def _claims(revisions: Sequence[Revision]) -> dict[int, Claim]:
    claims: dict[int, Claim] = {}
    for revision in sorted(revisions, key=lambda revision: revision.revision):
        claim = claims[revision.revision] = Claim.of(revision)
        if corrected := claims.get(revision.corrects or 0):
            claim.corrected = corrected
            claim.valid = revision.valid_from or corrected.valid
            claim.dated = True
            claim.said = max(claim.said, corrected.said)
            claim.depth = corrected.depth + 1
        if revision.op == "confirm" and revision.target in claims:
            _confirm(claims[revision.target], revision)
    return claims


def _confirm(claim: Claim, confirmation: Revision) -> None:
    """The person's turn has arrived, and its checked quotes take the place of the unchecked."""
    found = {evidence.quote for evidence in confirmation.evidence}
    others = [evidence for evidence in claim.evidence if evidence.quote not in found]
    claim.basis = Basis.STATED
    claim.evidence = [*confirmation.evidence, *others]
    claim.quoted_at = confirmation.quoted_at


def _asserts(claim: Claim) -> bool:
    """Whether it speaks of the subject, and not of another revision."""
    return claim.source.target is None and claim.source.op not in ("reject", "supersede")


def _settle(review: Revision, claims: dict[int, Claim]) -> None:
    for number in review.settles:
        if claim := claims.get(number):
            for name in review.settled_fields:
                claim.fields.pop(name, None)


def spoken_order(claim: Claim) -> tuple[datetime, int, bool, int, int, str]:
    # Ties fall to the content, since the revision number only says which arrived first.
    content = f"{claim.valid} {claim.source.op} {sorted(claim.fields.items())}"
    source = claim.source
    judged = not source.extracted  # a reader of the same turn comes after extraction
    return (claim.said, claim.depth, judged, source.position, -claim.basis.strength, content)
