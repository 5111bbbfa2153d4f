"""A record's claims, replayed under rules 2 to 4."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from grove.core.fold.claims import PERSONS_WORD, SAME_TIME, Claim, Issue, Timeline, spoken_order
from grove.core.fold.corrections import Corrections
from grove.core.fold.endings import Endings
from grove.core.fold.track import Entry, Track, same
from grove.core.ontology import RecordType
from grove.core.revisions import Revision
from grove.core.times import TICK
from grove.core.values import Basis, Outcome, stronger

NEW_BODY = "a journal record keeps its body; correct it, or supersede the record"
AMENDED = "this amends a proposal, which still waits for a person"
# Rule 3 covers these even where the person left them unset, since they carry the meaning.
_SUBSTANCE = ("title", "body", "status", "valid_to")


class Rival(NamedTuple):
    """A value that stands against one field of a new claim."""

    reason: str
    entry: Entry


class RecordTimeline(Timeline):
    """A record's revisions, replayed into a track of values for each field."""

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
        self.corrections = Corrections(kind, self.tracks, self.endings)
        claims = self._live_claims()
        self._last = claims[-1] if claims else None
        for claim in claims:
            if claim.source.op == "put":
                self._put(claim)
            elif claim.source.op == "verify":
                self._verify(claim)
            else:
                self._retract_or_reinstate(claim)
        verdicts = {revision.revision for revision in revisions if revision.op == "reject"}
        withdrawn_claims = self.withdrawn - verdicts
        for revision in revisions:
            if revision.op == "retract" and revision.target in withdrawn_claims:
                self._corrected(revision)

    def extend(self, revision: Revision) -> bool:
        """Takes a plain put that was said after all the rest. If False, fold afresh."""
        claim = Claim.of(revision)
        is_plain = revision.op == "put" and not claim.overrides
        is_latest = self._last is None or spoken_order(claim) > spoken_order(self._last)
        if not (is_plain and is_latest):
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
        is_so_already = retracts == (self.retraction is not None)
        goes_against_a_person = rival is not None and self._is_persons(rival)
        if is_so_already:
            if retracts and claim.stated and not claim.source.held:
                self.retraction = claim  # now it is the person's own
            self._note(claim, changed=False)
        elif claim.source.held:
            self._hold(claim)
        elif goes_against_a_person and not claim.stated:
            self._raise(Issue(Outcome.DISPUTED, PERSONS_WORD, [claim], {}, rival))
        else:
            self.retraction = claim if retracts else None
            self._close(issue for issue in self.issues if issue.claim.source.op == claim.source.op)

    def _put(self, claim: Claim) -> None:
        if claim.source.extracted and self._has_a_better_reader():
            claim.fields = self._gaps_filled_by(claim)
        if proposal := self._proposal_amended_by(claim):
            if self._amend(proposal, claim):
                return
        elif claim.source.corrects is not None:
            self.corrections.aim(claim)
        news = {name: value for name, value in claim.fields.items() if self._is_news(claim, name)}
        if claim.source.held and (news or not self.heard):
            self._hold(claim)
        elif issue := self._needs_a_person(claim, news):
            self._raise(issue)
        else:
            self._apply_or_dispute(claim, news)

    def _has_a_better_reader(self) -> bool:
        """Whether anybody but extraction has worded the record."""
        return any(not earlier.source.extracted for earlier in self.heard.values())

    def _gaps_filled_by(self, claim: Claim) -> dict[str, Any]:
        """The claim's fields that the record does not have yet."""
        fields = claim.fields.items()
        return {name: value for name, value in fields if not self.tracks[name].entries}

    def _proposal_amended_by(self, claim: Claim) -> Issue | None:
        """The proposal that the claim corrects, or that is all there is of the record."""
        source = claim.source
        if source.held or source.extracted or source.settles or not claim.fields:
            return None
        only_rewords = source.corrects is None and "status" not in claim.fields
        for issue in self._issues.values():
            if issue.outcome is not Outcome.PROPOSED or issue.claim.source.op != "put":
                continue
            is_the_record = not self.heard and not issue.claim.source.held
            if source.corrects in issue.numbers or (only_rewords and is_the_record):
                return issue
        return None

    def _amend(self, proposal: Issue, claim: Claim) -> bool:
        """Folds the proposal into the claim. False if the claim goes on, with its own status."""
        persons = [each for each in proposal.claims if each.source.basis is Basis.STATED]
        if self.kind.protected and persons and not claim.stated:
            fields = dict(claim.fields)
            self._raise(Issue(Outcome.DISPUTED, PERSONS_WORD, [claim], fields, persons[0]))
            return True
        first = proposal.claim
        amended = first.fields | claim.fields
        valid = claim.source.valid_from or first.valid
        sets_status = "status" in claim.fields
        only_repeats = amended == first.fields and valid == first.valid
        if only_repeats and not sets_status:
            proposal.claims.append(claim)
            self._note(claim, changed=False)
            return True
        self._close([proposal])
        claim.fields, claim.valid = amended, valid
        claim.dated = first.dated or claim.dated
        claim.evidence = [*first.evidence, *claim.evidence]
        if sets_status:
            return False
        claim.basis = first.basis
        self._raise(Issue(Outcome.PROPOSED, AMENDED, [claim, *proposal.claims], dict(amended)))
        return True

    def _is_news(self, claim: Claim, name: str) -> bool:
        value, moment = claim.fields[name], claim.valid_for(name)
        if name == "verify":
            return True
        if name == "valid_to":
            return self.endings.last_set(moment) != _moment(value)
        reopens = name == "status" and self.endings.ended(moment)
        if reopens or name in claim.moves:
            return True
        entry = self.tracks[name].at(moment)
        return not same(entry.value if entry else None, value)

    def _needs_a_person(self, claim: Claim, news: dict[str, Any]) -> Issue | None:
        """Rules 2 and 3. A dispute if it changes a person's word, a proposal if it needs one."""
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
        stretch = track.stretch(claim.valid_for(name))
        if stretch and stretch.basis is Basis.STATED:
            return True
        if name not in _SUBSTANCE:
            return False
        assert self.persons_word is not None
        overtaken = any(later.basis is Basis.STATED for later in track.since(claim.valid))
        fills_in_the_past = overtaken and claim.valid < self.persons_word.valid
        return claim.overrides or not fills_in_the_past

    def _apply_or_dispute(self, claim: Claim, news: dict[str, Any]) -> None:
        """Rule 4. A claim with a rival applies whole if its basis is stronger, else not at all."""
        rivals: dict[str, Rival] = {}
        for name in news:
            if rival := self._rival(claim, name):
                rivals[name] = rival
        strength = claim.basis.strength
        prevails = all(strength > rival.entry.basis.strength for rival in rivals.values())
        if prevails:
            self._apply(claim, news)
        if rivals:
            reason, entry = rivals[min(rivals)]
            at_issue = {name: news[name] for name in rivals} if prevails else news
            issue = Issue(Outcome.DISPUTED, reason, [claim], at_issue, entry.claim)
            issue.whole, issue.contested = not prevails, frozenset(rivals)
            self._raise(issue)

    def _rival(self, claim: Claim, name: str) -> Rival | None:
        if claim.overrides or self._is_persons(claim) or name in ("verify", "valid_to"):
            return None
        # A journal record's body is the claim itself, so it has rivals at every valid time.
        is_the_claim = name == "body" and self.kind.family == "journal"
        track = self.tracks[name]
        entry = track.nearest(claim.valid) if is_the_claim else track.at(claim.valid)
        if entry is None or same(entry.value, claim.fields[name]):
            return None
        if claim.continues(entry.claim) or entry.claim.source.extracted:
            return None  # a next step, or a better reader
        is_new_finding = claim.stated and claim.dated and claim.valid > entry.valid
        if is_the_claim and entry.value and not is_new_finding:
            return Rival(NEW_BODY, entry)
        return Rival(SAME_TIME, entry) if entry.valid == claim.valid else None

    def _apply(self, claim: Claim, news: dict[str, Any]) -> None:
        first = not self.heard
        if claim.source.corrects is not None and news:
            self._corrected(claim.source)
            self.corrections.clear(claim, list(news), self.heard)
        self.heard[claim.number] = claim
        self.corrections.note_applied(claim)
        if self._is_persons(claim) and not claim.source.held:
            self.persons_word = self.persons_word or claim
            self._overrule_guesses(claim)
        if self._issues and (claim.stated or claim.overrides):
            self._close_answered(claim, is_first=first)
        for name, value in claim.fields.items():
            if name == "verify":
                self.checks.append(claim)
            elif name != "valid_to":
                self._set(claim, name, is_news=name in news)
            elif name in news or self._dates_a_repeat(claim, name):
                self.endings.set(_moment(value), claim)
        self._note(claim, changed=first or bool(news))

    def _set(self, claim: Claim, name: str, *, is_news: bool) -> None:
        track = self.tracks[name]
        new = Entry(claim.valid_for(name), claim.fields[name], claim, claim.basis)
        old = track.at(new.valid)
        if old is None or not same(old.value, new.value):
            track.set(new)
            return
        stands_alone = is_news or self._dates_a_repeat(claim, name)
        if stands_alone and old.valid < new.valid:
            track.set(new)
        elif not claim.source.held:
            old.basis = stronger(old.basis, claim.basis)

    def _dates_a_repeat(self, claim: Claim, name: str) -> bool:
        """A dated repeat outlasts later news of an earlier change, so it needs the same right."""
        if not claim.dated or claim.source.held:
            return False
        if claim.stated:
            return True
        is_reserved = name == "status" and claim.fields[name] in self.kind.needs_person
        return not is_reserved and self.persons_word is None

    def _overrule_guesses(self, word: Claim) -> None:
        """What was guessed before a person spoke must not take over from their word."""
        if self.retraction and not self.retraction.stated:
            self.retraction = None  # the person has spoken since, and takes it to be so

        def is_planned_by_a_guess(claim: Claim, at: datetime | None) -> bool:
            return not claim.stated and at is not None and at > word.said

        for guess in self.endings.drop(is_planned_by_a_guess):
            self._dispute_field(guess, "valid_to", word)
        for name in sorted({*word.fields, *_SUBSTANCE} - {"valid_to", "verify"}):
            self._drop_later_guesses(word, name)

    def _drop_later_guesses(self, word: Claim, name: str) -> None:
        """Removes the guessed values of one field that would take effect after the word."""
        track = self.tracks[name]
        start = word.valid_for(name) if name in word.fields else max(word.valid, word.said)
        for entry in track.since(start + TICK):
            if entry.basis is Basis.STATED:
                continue
            track.remove(entry)
            disagrees = not same(entry.value, word.fields.get(name))
            if disagrees and entry.claim.dated:
                self._dispute_field(entry.claim, name, word)

    def _dispute_field(self, guess: Claim, name: str, word: Claim) -> None:
        fields = {name: guess.fields[name]}
        self._raise(Issue(Outcome.DISPUTED, PERSONS_WORD, [guess], fields, word, whole=False))

    def _corrected(self, by: Revision) -> None:
        self.corrected_at = max(by.recorded_at, self.corrected_at or by.recorded_at)

    def _close_answered(self, claim: Claim, *, is_first: bool) -> None:
        answered = [issue for issue in self.issues if self._answers(claim, issue)]
        self._close(answered)
        for issue in answered:
            agreed = issue.fields.get("status") == claim.fields.get("status")
            if issue.outcome is Outcome.PROPOSED and (agreed or is_first):
                self._adopt(issue.claim, claim)

    def _answers(self, claim: Claim, issue: Issue) -> bool:
        if issue.claim.source.held or not issue.fields:
            return False
        if issue.outcome is Outcome.PROPOSED:
            return claim.stated and "status" in claim.fields
        at_issue = issue.contested or issue.fields.keys()
        speaks_of_all = claim.fields.keys() >= at_issue
        if not speaks_of_all:
            return False
        sides = {side.number for side in (*issue.claims, issue.rival) if side}
        return self._is_persons(claim) or claim.source.corrects in sides

    def _adopt(self, proposal: Claim, answer: Claim) -> None:
        """The person answered in conversation, so the proposal fills in what they left out."""
        self.heard[proposal.number] = proposal
        self.corrections.note_applied(proposal)
        for name, value in proposal.fields.items():
            unset = name not in answer.fields and not self.tracks[name].at(answer.valid)
            if unset and name not in ("valid_to", "verify"):
                proposal.field_times[name] = answer.valid
                self.tracks[name].set(Entry(answer.valid, value, proposal, proposal.basis))


def _moment(value: str | None) -> datetime | None:
    return None if value is None else datetime.fromisoformat(value)
