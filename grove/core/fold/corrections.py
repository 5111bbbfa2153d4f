"""What a correction replaces: the value that was wrong, and every repeat of it."""

from collections import defaultdict
from datetime import datetime
from itertools import takewhile

from grove.core.fold.claims import Claim
from grove.core.fold.endings import Endings
from grove.core.fold.track import Entry, Track, same
from grove.core.ontology import RecordType
from grove.core.times import TICK
from grove.core.values import Basis


class Corrections:
    """Finds the time that each field of a correction speaks of, and clears the wrong value."""

    def __init__(self, kind: RecordType, tracks: defaultdict[str, Track], endings: Endings) -> None:
        self._kind = kind
        self._tracks = tracks
        self._endings = endings
        self._applied: dict[int, Claim] = {}  # all that took effect, even if corrected since
        self._corrected_by: dict[tuple[int, str], Claim] = {}

    def note_applied(self, claim: Claim) -> None:
        """A proposal that was accepted lives on in the revision that accepted it."""
        settled = [] if claim.source.settled_fields else claim.source.settles
        for number in (claim.number, *settled):
            self._applied[number] = claim

    def as_corrected(self, number: int) -> dict[str, object] | None:
        """A revision's fields with its corrections so far. None if it never took effect."""
        claim = self._applied.get(number)
        if claim is None:
            return None
        return {name: self._follow(claim, name).fields[name] for name in claim.fields}

    def aim(self, correction: Claim) -> None:
        """Gives each field the valid time of what it corrects, unless the date was wrong."""
        redated = self._redated_fields(correction)
        for name in correction.fields:
            was = self._wrong_since(correction, name)
            correction.field_times[name] = correction.valid if name in redated else was
            if correction.field_times[name] != was:
                correction.moves.add(name)
        correction.valid = min(correction.field_times.values(), default=correction.valid)

    def clear(self, correction: Claim, names: list[str], heard: dict[int, Claim]) -> None:
        """Takes the wrong values off their tracks, and out of `heard` what now says nothing."""
        for name in names:
            corrected = self._latest(correction, name)
            if corrected is None:
                continue
            wrong = [corrected]
            if name == "valid_to":
                self._endings.drop_claim(corrected)
            else:
                wrong += self._clear_track(correction, corrected, name, heard)
            for claim in wrong:
                self._corrected_by[claim.number, name] = correction
                if all((claim.number, own) in self._corrected_by for own in claim.fields):
                    heard.pop(claim.number, None)  # its quotes argue for what is gone

    def _redated_fields(self, correction: Claim) -> set[str]:
        """With a new status, the date is the status's. A title is not made younger by it."""
        if correction.source.valid_from is None:
            return set()
        standing = self.as_corrected(correction.source.corrects or 0) or {}
        fields = correction.fields.items()
        only_the_date = all(same(standing.get(name), value) for name, value in fields)
        if "status" in correction.fields and not only_the_date:
            return {"status"}
        return set(correction.fields)

    def _wrong_since(self, correction: Claim, name: str) -> datetime:
        corrected = self._latest(correction, name) or correction.corrected
        if corrected is None:  # it was forgotten
            return correction.valid
        moment = corrected.valid_for(name)
        if name == "body" and self._kind.family == "journal" and name not in corrected.fields:
            # The body is the claim itself, so it is meant whichever revision is named.
            entry = self._tracks[name].nearest(moment)
            return entry.valid if entry else moment
        return moment

    def _latest(self, correction: Claim, name: str) -> Claim | None:
        named = self._applied.get(correction.source.corrects or 0)
        return named and self._follow(named, name)

    def _follow(self, claim: Claim, name: str) -> Claim:
        """A revision that was corrected already lives on in its correction."""
        while newer := self._corrected_by.get((claim.number, name)):
            claim = newer
        return claim

    def _clear_track(
        self, correction: Claim, corrected: Claim, name: str, heard: dict[int, Claim]
    ) -> list[Claim]:
        """Returns the claims that repeated the wrong value."""
        track, since = self._tracks[name], self._wrong_since(correction, name)
        entry = track.at(since)
        if entry is None:
            return []
        was_replaced = name in corrected.fields and not same(entry.value, corrected.fields[name])
        if was_replaced:
            return []
        wrong, right = entry.value, correction.fields[name]
        begins = correction.valid_for(name)

        def gives_way(later: Entry) -> bool:
            guarded = self._kind.protected and later.basis is Basis.STATED and not correction.stated
            return same(later.value, wrong) and not guarded

        following = track.since(since + TICK)
        repeats = list(takewhile(gives_way, following))
        changes = following[len(repeats) :]
        until = changes[0].valid if changes else None
        if same(wrong, right):  # only the date was wrong, so what was said after it stands
            until = min(begins, until or begins)
        if entry.claim is corrected:
            track.remove(entry)
        for repeat in repeats:
            if repeat.valid <= begins:
                track.remove(repeat)
            elif not same(wrong, right):
                track.set(Entry(repeat.valid, right, correction, correction.basis))
        return [claim for claim in heard.values() if _says(claim, name, wrong, since, until)]


def _says(claim: Claim, name: str, value: object, since: datetime, until: datetime | None) -> bool:
    moment = claim.valid_for(name)
    within = since <= moment and (until is None or moment < until)
    return within and name in claim.fields and same(claim.fields[name], value)
