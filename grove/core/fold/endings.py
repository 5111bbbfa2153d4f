"""When a record stops being valid, and when a later status reopens it."""

from bisect import bisect_right, insort
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from itertools import zip_longest

from grove.core.fold.claims import Claim
from grove.core.fold.track import Track


@dataclass(frozen=True, slots=True)
class Ending:
    """When a record ends, and the claim that says so."""

    at: datetime
    claim: Claim


class Endings:
    """The claims about when a record ends.

    Each replaces the one before it, unless a status reopened the record in between.
    """

    def __init__(self, status: Track) -> None:
        self._status = status
        self._words: list[tuple[Claim, datetime | None]] = []  # by valid time; None lifts it

    def set(self, at: datetime | None, claim: Claim) -> None:
        insort(self._words, (claim, at), key=_valid)

    def drop(self, unwanted: Callable[[Claim, datetime | None], bool]) -> list[Claim]:
        dropped = [claim for claim, at in self._words if unwanted(claim, at)]
        self._words = [word for word in self._words if word[0] not in dropped]
        return dropped

    def drop_claim(self, unwanted: Claim) -> None:
        self.drop(lambda claim, _: claim is unwanted)

    def last_set(self, moment: datetime) -> datetime | None:
        """The ending that the claims up to `moment` have set, unless a status has undone it."""
        index = bisect_right(self._words, moment, key=_valid)
        if not index:
            return None
        claim, at = self._words[index - 1]
        if at is None or self._reopened_by(Ending(at, claim), moment):
            return None
        return at

    def bounding(self, moment: datetime) -> Ending | None:
        """The ending of the life that `moment` falls in, or follows."""
        for ending in self._in_force():
            if not self._reopened_by(ending, moment):
                return ending
        return None

    def ended(self, moment: datetime) -> bool:
        ending = self.bounding(moment)
        return ending is not None and ending.at <= moment

    def boundaries(self) -> list[datetime]:
        moments = []
        for ending in self._in_force():
            moments.append(ending.at)
            if reopened := self._reopened(ending):
                moments.append(reopened)
        return moments

    def _in_force(self) -> list[Ending]:
        following = [claim.valid for claim, _ in self._words[1:]]
        endings = []
        for (claim, at), next_word in zip_longest(self._words, following):
            if at is None:
                continue
            ending = Ending(at, claim)
            # The next word replaces this one, unless it speaks of a life that began since.
            if next_word is None or self._reopened_by(ending, next_word):
                endings.append(ending)
        return endings

    def _reopened_by(self, ending: Ending, moment: datetime) -> bool:
        reopened = self._reopened(ending) if ending.at <= moment else None
        return reopened is not None and reopened <= moment

    def _reopened(self, ending: Ending) -> datetime | None:
        for entry in self._status.since(ending.at):
            # A status that merely preceded the news of the ending does not undo it.
            later = entry.claim.dated or entry.claim.said > ending.claim.said
            if later and entry.claim is not ending.claim:
                return entry.valid
        return None


def _valid(word: tuple[Claim, datetime | None]) -> datetime:
    return word[0].valid
