"""A link slot's claims, replayed into the stretches in which each link holds."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime

from grove.core.fold.claims import PERSONS_WORD, Claim, Issue, Timeline, Word
from grove.core.records import Dispute, Link
from grove.core.revisions import Revision
from grove.core.values import Basis, Outcome, Standing, stronger

TWO_HOLDERS = "another link is claimed for the same time; withdraw one of the two"
CONTRADICTS = "contradicts"
TWO_CLAIMS = "these two records cannot both be true; accept to keep that on record, or reject it"


@dataclass(slots=True, eq=False)
class _Step:
    """A link or an unlinking that took effect."""

    claim: Claim
    basis: Basis

    @property
    def links(self) -> bool:
        return self.claim.source.op == "link"


def _ends(claim: Claim) -> tuple[str, str]:
    return claim.source.fields["from"], claim.source.fields["to"]


def _is_found_contradiction(claim: Claim) -> bool:
    source = claim.source
    derived_link = source.op == "link" and source.basis is Basis.DERIVED
    return derived_link and source.held and source.fields["verb"] == CONTRADICTS


def _conflict(first: _Step, second: _Step) -> bool:
    """A link against its own unlinking, or against another link for the same slot."""
    if _ends(first.claim) == _ends(second.claim):
        return first.links != second.links
    return first.links and second.links


def _valid(step: _Step) -> datetime:
    return step.claim.valid


class SlotTimeline(Timeline):
    """A link slot's revisions, replayed into the links that hold it in turn.

    Endings are computed, so a successor that is withdrawn gives the slot back.

    `void` holds records that cannot fill an exclusive slot, because they are retracted.
    `guarded` means that the slot would replace a record which rule 3 protects, and `words` are
    the times that a person spoke on that record.
    """

    def __init__(
        self,
        revisions: Sequence[Revision],
        void: Collection[str] = (),
        guarded: bool = False,
        words: Sequence[Word] = (),
    ) -> None:
        super().__init__(revisions)
        self.words += words
        self._guarded = guarded
        self._steps: list[_Step] = []
        self._heard: list[Claim] = []  # those that linked, or said so again
        for claim in self._live_claims():
            if not any(end in void for end in _ends(claim)):
                self._take(claim)

    @property
    def is_challenged(self) -> bool:
        return any(issue.outcome is Outcome.DISPUTED for issue in self.issues)

    def challenges(self, record: str) -> list[Dispute]:
        """The disputed claims that something should replace the record, or no longer does."""
        disputes = []
        for issue in self.issues:
            if issue.outcome is Outcome.DISPUTED:
                claim, source = issue.claim, issue.claim.source
                [other] = set(_ends(claim)) - {record}
                disputes.append(
                    Dispute(
                        op="supersede" if source.op == "link" else "unlink",
                        fields={"by": other},
                        basis=claim.basis,
                        revision=source.revision,
                        project=source.project,
                    )
                )
        return disputes

    def revisions_behind(self, link: Link) -> list[int]:
        """The revision that made a link, and each that repeated it while it held."""
        return [
            claim.number
            for claim in self._heard
            if _ends(claim) == (link.from_, link.to) and link.holds_at(claim.valid)
        ]

    def signature(self) -> object:
        return [(link.from_, link.to, link.valid_from, link.valid_to) for link in self.held()]

    def links(self) -> list[Link]:
        """Every stretch, then the links that are only proposed."""
        proposals = [
            issue.claim for issue in self.issues if issue.claim.source.op == "link" and issue.whole
        ]
        return self.held() + [self._waiting(claim) for claim in proposals]

    def _waiting(self, claim: Claim) -> Link:
        """A reader of either side is shown a contradiction, though nobody has accepted it."""
        standing = Standing.DISPUTED if _is_found_contradiction(claim) else Standing.PROPOSED
        return self._link(claim, claim.basis, None, standing)

    def _hold(self, claim: Claim) -> None:
        if _is_found_contradiction(claim):
            self._raise(Issue(Outcome.DISPUTED, TWO_CLAIMS, [claim], dict(claim.fields)))
        else:
            super()._hold(claim)

    def _is_persons(self, claim: Claim) -> bool:
        return self._guarded and claim.stated

    def _holder(self, moment: datetime) -> _Step | None:
        """The latest link up to that moment, unless it was unlinked by then."""
        ended = set()
        for index in reversed(range(bisect_right(self._steps, moment, key=_valid))):
            step = self._steps[index]
            if step.links:
                is_ended = _ends(step.claim) in ended
                return None if is_ended else step
            ended.add(_ends(step.claim))
        return None

    def _take(self, claim: Claim) -> None:
        step, holder = _Step(claim, claim.basis), self._holder(claim.valid)
        in_force = holder is not None and _ends(holder.claim) == _ends(claim)
        is_news = in_force != step.links  # it links what is not linked, or unlinks what is
        self._note(claim, changed=is_news)
        if step.links and not claim.source.held:
            self._heard.append(claim)
        goes_against_a_person = self._guarded and not claim.stated
        needs_a_person = claim.source.held or goes_against_a_person
        if needs_a_person and not is_news:
            return
        if claim.source.held:
            self._hold(claim)
        elif goes_against_a_person:
            self._raise(Issue(Outcome.DISPUTED, PERSONS_WORD, [claim], dict(claim.fields)))
        elif not is_news and not claim.dated:
            if holder and in_force:
                holder.basis = stronger(holder.basis, claim.basis)
        elif rival := self._rival(step):
            self._contest(rival, step)
        else:
            insort(self._steps, step, key=_valid)
            if claim.stated:
                self._close(issue for issue in self.issues if self._same_claim(issue, claim))

    @staticmethod
    def _same_claim(issue: Issue, claim: Claim) -> bool:
        return issue.claim.source.op == claim.source.op and issue.fields == claim.fields

    def _rival(self, step: _Step) -> _Step | None:
        """The step that says otherwise about the very same moment."""
        start = bisect_left(self._steps, step.claim.valid, key=_valid)
        end = bisect_right(self._steps, step.claim.valid, key=_valid)
        for other in reversed(self._steps[start:end]):
            if _conflict(other, step):
                return other
        return None

    def _contest(self, old: _Step, new: _Step) -> None:
        replaces = new.claim.overrides or new.claim.continues(old.claim)
        if replaces or new.basis.strength > old.basis.strength:
            self._steps[self._steps.index(old)] = new
        if not replaces:
            fields = dict(new.claim.fields)
            self._raise(
                Issue(Outcome.DISPUTED, TWO_HOLDERS, [new.claim], fields, old.claim, whole=False)
            )

    def held(self) -> list[Link]:
        contested = {issue.claim.valid for issue in self.issues if not issue.whole}
        links: list[Link] = []
        current: _Step | None = None

        def close(until: datetime | None) -> None:
            if current and current.claim.valid != until:
                disputed = current.claim.valid in contested
                standing = Standing.DISPUTED if disputed else Standing.CURRENT
                links.append(self._link(current.claim, current.basis, until, standing))

        for step in self._steps:
            concerns_current = current is not None and _ends(current.claim) == _ends(step.claim)
            if current and concerns_current and step.links:
                current.basis = stronger(current.basis, step.basis)
            elif step.links or concerns_current:
                close(step.claim.valid)
                current = _Step(step.claim, step.basis) if step.links else None
        close(None)
        return links

    @staticmethod
    def _link(claim: Claim, basis: Basis, until: datetime | None, standing: Standing) -> Link:
        source = claim.source
        return Link(
            id=source.subject,
            from_=source.fields["from"],
            verb=source.fields["verb"],
            to=source.fields["to"],
            valid_from=claim.valid,
            valid_to=until,
            basis=basis,
            standing=standing,
            revision=source.revision,
            recorded_at=source.recorded_at,
            reason=source.reason,
            project=source.project,
        )
