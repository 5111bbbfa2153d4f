"""A record's claims, replayed under rules 2 to 4."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from grove.core.fold.claims import PERSONS_WORD, SAME_TIME, Claim, Issue, Timeline, spoken_order
from grove.core.fold.endings import Endings
from grove.core.fold.track import Entry, Track, same
from grove.core.ontology import RecordType
from grove.core.revisions import Revision
from grove.core.times import TICK
from grove.core.values import Basis, Outcome, stronger

NEW_BODY = "a journal record keeps its body; correct it, or supersede the record"
# Rule 3 covers these even where the person left them unset, since they carry the meaning.
_SUBSTANCE = ("title", "body", "status", "valid_to")


class RecordTimeline(Timeline):
    def __init__(self, kind: RecordType, revisions: Sequence[Revision]) -> None:
        super().__init__(revisions)
        self.kind = kind
        self.tracks: defaultdict[str, Track] = defaultdict(Track)
        self.endings = Endings(self.tracks["status"])
        self.heard: dict[int, Claim] = {}  # puts that set or repeated something
        self.checks: list[Claim] = []
        self.retraction: Claim | None = None
        self.persons_word: Claim | None = None  # the first, on a protected type
        self.corrected_at: datetime | None = None
        self._puts: dict[int, Claim] = {}  # all that took effect, even if corrected since
        self._corrected_by: dict[tuple[int, str], Claim] = {}
        claims = self._live_claims()
        self._last = claims[-1] if claims else None
        for claim in claims:
            if claim.source.op == "put":
                self._put(claim)
            elif claim.source.op == "verify":
                self._verify(claim)
            else:
                self._retract_or_reinstate(claim)
        for revision in revisions:
            if revision.op == "retract" and revision.target in self.withdrawn:
                self._corrected(revision)

    def extend(self, revision: Revision) -> bool:
        """Takes a plain put that was said after all the rest. If False, fold afresh."""
        claim = Claim.of(revision)
        plain = revision.op == "put" and not claim.overrides
        if not plain or (self._last and spoken_order(claim) <= spoken_order(self._last)):
            return False
        self.revisions, self._last = [*self.revisions, revision], claim
        self._date_word(claim)
        self._put(claim)
        return True

    def signature(self) -> object:
        """Equal for two timelines that show the same state at every valid time (rule 8)."""
        tracks = {name: track.changes() for name, track in self.tracks.items() if track.entries}
        replaced = sum(revision.op == "supersede" for revision in self.revisions)
        return tracks, self.endings.boundaries(), self.retraction is not None, replaced

    @property
    def is_only_extracted(self) -> bool:
        """Whether extraction made the record, and nobody has kept it."""
        extracted = any(revision.extracted for revision in self.revisions)
        return extracted and not any(map(self._keeps, self.heard.values()))

    def _keeps(self, claim: Claim) -> bool:
        source = claim.source
        if source.extracted or source.held or claim.basis is Basis.DERIVED:
            return False
        ends_it = "status" in claim.fields and claim.fields["status"] not in self.kind.active
        return not (ends_it or claim.fields.get("valid_to"))

    def _is_persons(self, claim: Claim) -> bool:
        return self.kind.protected and claim.stated

    def _verify(self, claim: Claim) -> None:
        if claim.source.held:
            self._hold(claim)
        else:
            self.checks.append(claim)

    def _retract_or_reinstate(self, claim: Claim) -> None:
        retracts = claim.source.op == "retract"
        rival = self.persons_word if retracts else self.retraction
        if retracts == (self.retraction is not None):
            if retracts and claim.stated and not claim.source.held:
                self.retraction = claim  # now it is the person's own
            self._note(claim, changed=False)
        elif claim.source.held:
            self._hold(claim)
        elif not claim.stated and rival and self._is_persons(rival):
            self._raise(Issue(Outcome.DISPUTED, PERSONS_WORD, [claim], {}, rival))
        else:
            self.retraction = claim if retracts else None
            self._close(issue for issue in self.issues if issue.claim.source.op == claim.source.op)

    def _put(self, claim: Claim) -> None:
        if claim.source.extracted and not all(c.source.extracted for c in self.heard.values()):
            # A better reader has worded the record, so extraction only fills the gaps.
            claim.fields = {n: v for n, v in claim.fields.items() if not self.tracks[n].entries}
        if claim.source.corrects is not None:
            self._aim(claim)
        news = {name: value for name, value in claim.fields.items() if self._is_news(claim, name)}
        if claim.source.held and (news or not self.heard):
            self._hold(claim)
        elif issue := self._needs_a_person(claim, news):
            self._raise(issue)
        else:
            self._apply(claim, news)

    def _is_news(self, claim: Claim, name: str) -> bool:
        value = claim.fields[name]
        if name == "verify":
            return True
        if name == "valid_to":
            return self.endings.last_set(claim.valid) != _moment(value)
        if name == "status" and self.endings.ended(claim.valid):
            return True
        if claim.source.valid_from and claim.source.corrects:
            return True  # the date may be what is corrected
        entry = self.tracks[name].at(claim.valid)
        return not same(entry.value if entry else None, value)

    def _needs_a_person(self, claim: Claim, news: dict[str, Any]) -> Issue | None:
        if claim.stated:
            return None
        guarded = self.persons_word and any(self._is_guarded(claim, name) for name in news)
        if guarded and not claim.source.extracted:
            return Issue(Outcome.DISPUTED, PERSONS_WORD, [claim], news, self.persons_word)
        if news.get("status") in self.kind.needs_person:
            reason = f"the status {news['status']!r} needs a person's word"
            return Issue(Outcome.PROPOSED, reason, [claim], dict(claim.fields))
        return None

    def _is_guarded(self, claim: Claim, name: str) -> bool:
        """Rule 3. Filling in the time before a person spoke changes nothing that they said."""
        track = self.tracks[name]
        stretch = track.stretch(claim.valid)
        if stretch and stretch.basis is Basis.STATED:
            return True
        if name not in _SUBSTANCE:
            return False
        assert self.persons_word is not None
        overtaken = any(later.basis is Basis.STATED for later in track.since(claim.valid))
        return claim.overrides or not (overtaken and claim.valid < self.persons_word.valid)

    def _apply(self, claim: Claim, news: dict[str, Any]) -> None:
        first = not self.heard
        if claim.source.corrects is not None and news:
            self._erase_corrected(claim, news)
        self.heard[claim.number] = self._puts[claim.number] = claim
        if self._is_persons(claim) and not claim.source.held:
            self.persons_word = self.persons_word or claim
            self._overrule_guesses(claim)
        if self._issues and (claim.stated or claim.overrides):
            self._close_answered(claim)
        contested: dict[str, Any] = {}
        conflict: tuple[str, Claim] | None = None
        for name, value in claim.fields.items():
            if name == "verify":
                self.checks.append(claim)
            elif name == "valid_to":
                if name in news or self._dates_a_repeat(claim, name):
                    self.endings.set(_moment(value), claim)
            elif found := self._set(claim, name, is_news=name in news):
                contested[name], conflict = value, found
        self._note(claim, changed=first or bool(news))
        if conflict:
            reason, rival = conflict
            self._raise(Issue(Outcome.DISPUTED, reason, [claim], contested, rival, whole=False))

    def _set(self, claim: Claim, name: str, *, is_news: bool) -> tuple[str, Claim] | None:
        """Rule 4, for one field. Returns the reason and the other side of a dispute."""
        track, value = self.tracks[name], claim.fields[name]
        entry, new = track.at(claim.valid), Entry(claim.valid, value, claim, claim.basis)
        if entry and same(entry.value, value) and not (is_news and entry.valid < claim.valid):
            if entry.valid < claim.valid and self._dates_a_repeat(claim, name):
                track.set(new)
            elif not claim.source.held:
                entry.basis = stronger(entry.basis, claim.basis)
            return None
        if name == "body" and self.kind.family == "journal" and not self._is_persons(claim):
            # The body is the claim itself, so it has rivals at every valid time.
            entry = entry or next(iter(track.entries), None)
            if entry and entry.value and not same(entry.value, value):
                new.valid = entry.valid
                return self._contest(track, entry, new, NEW_BODY)
        if entry and entry.valid == claim.valid and not self._is_persons(claim):
            return self._contest(track, entry, new, SAME_TIME)
        track.set(new)
        return None

    def _dates_a_repeat(self, claim: Claim, name: str) -> bool:
        """A dated repeat outlasts later news of an earlier change, so it needs the same right."""
        if not claim.dated or claim.source.held:
            return False
        reserved = name == "status" and claim.fields[name] in self.kind.needs_person
        return claim.stated or not (reserved or self.persons_word)

    def _contest(
        self, track: Track, old: Entry, new: Entry, reason: str
    ) -> tuple[str, Claim] | None:
        replaces = new.claim.overrides or new.claim.continues(old.claim)
        replaces |= old.claim.source.extracted  # any later reader improves on extraction
        if replaces or new.basis.strength > old.basis.strength:
            track.set(new)
        return None if replaces else (reason, old.claim)

    def _overrule_guesses(self, word: Claim) -> None:
        """What was guessed before a person spoke must not take over from their word."""
        if self.retraction and not self.retraction.stated:
            self.retraction = None  # the person has spoken since, and takes it to be so
        for guess in self.endings.drop(
            lambda c, at: not c.stated and at is not None and at > word.said
        ):
            self._dispute_field(guess, "valid_to", word)
        for name in sorted({*word.fields, *_SUBSTANCE} - {"valid_to", "verify"}):
            track = self.tracks[name]
            start = word.valid if name in word.fields else max(word.valid, word.said)
            for entry in track.since(start + TICK):
                if entry.basis is not Basis.STATED:
                    track.remove(entry)
                    if entry.claim.dated and not same(entry.value, word.fields.get(name)):
                        self._dispute_field(entry.claim, name, word)

    def _dispute_field(self, guess: Claim, name: str, word: Claim) -> None:
        fields = {name: guess.fields[name]}
        self._raise(Issue(Outcome.DISPUTED, PERSONS_WORD, [guess], fields, word, whole=False))

    def _corrected(self, by: Revision) -> None:
        self.corrected_at = max(by.recorded_at, self.corrected_at or by.recorded_at)

    def _aim(self, correction: Claim) -> None:
        """A revision that was corrected already lives on in its correction."""
        targets = [self._latest(correction, name) for name in correction.fields]
        if any(targets) and correction.source.valid_from is None:
            correction.valid = max(filter(None, targets), key=lambda target: target.said).valid

    def _latest(self, correction: Claim, name: str) -> Claim | None:
        number = correction.source.corrects or 0
        latest = self._puts.get(number)
        while latest and (newer := self._corrected_by.get((latest.number, name))):
            latest = newer
        return latest

    def _erase_corrected(self, correction: Claim, news: dict[str, Any]) -> None:
        self._corrected(correction.source)
        for name in news:
            if corrected := self._latest(correction, name):
                self._erase(corrected, name)
                self._corrected_by[corrected.number, name] = correction
                if all((corrected.number, f) in self._corrected_by for f in corrected.fields):
                    self.heard.pop(corrected.number, None)  # its quotes argue for what is gone

    def _erase(self, corrected: Claim, name: str) -> None:
        if name == "valid_to":
            self.endings.drop(lambda claim, _: claim is corrected)
        elif (entry := self.tracks[name].at(corrected.valid)) and entry.claim is corrected:
            self.tracks[name].remove(entry)

    def _close_answered(self, claim: Claim) -> None:
        answered = [issue for issue in self.issues if self._answers(claim, issue)]
        self._close(answered)
        for issue in answered:
            agreed = issue.fields.get("status") == claim.fields.get("status")
            if issue.outcome is Outcome.PROPOSED and agreed:
                self._adopt(issue.claim, claim)

    def _answers(self, claim: Claim, issue: Issue) -> bool:
        if issue.claim.source.held or not issue.fields:
            return False
        if issue.outcome is Outcome.PROPOSED:
            return claim.stated and "status" in claim.fields
        if not issue.fields.keys() <= claim.fields.keys():
            return False
        sides = {side.number for side in (*issue.claims, issue.rival) if side}
        return self._is_persons(claim) or claim.source.corrects in sides

    def _adopt(self, proposal: Claim, assent: Claim) -> None:
        """The person said yes in conversation, so the proposal fills in what they left out."""
        self.heard[proposal.number] = proposal
        for name, value in proposal.fields.items():
            unset = name not in assent.fields and not self.tracks[name].at(assent.valid)
            if unset and name not in ("valid_to", "verify"):
                self.tracks[name].set(Entry(assent.valid, value, proposal, proposal.basis))


def _moment(value: str | None) -> datetime | None:
    return None if value is None else datetime.fromisoformat(value)
