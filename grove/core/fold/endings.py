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
    at: datetime
    claim: Claim


class Endings:
    """Each word on the ending replaces the one before it, unless a status reopened in between."""

    def __init__(self, status: Track) -> None:
        self._status = status
        self._words: list[tuple[Claim, datetime | None]] = []  # by valid time; None lifts it

    def set(self, at: datetime | None, claim: Claim) -> None:
        insort(self._words, (claim, at), key=_valid)

    def drop(self, unwanted: Callable[[Claim, datetime | None], bool]) -> list[Claim]:
        dropped = [claim for claim, at in self._words if unwanted(claim, at)]
        self._words = [word for word in self._words if word[0] not in dropped]
        return dropped

    def last_set(self, moment: datetime) -> datetime | None:
        """The ending that the claims up to `moment` have set, unless a status has undone it."""
        index = bisect_right(self._words, moment, key=_valid)
        claim, at = self._words[index - 1] if index else (None, None)
        if claim is None or at is None:
            return None
        return None if self._reopened_by(Ending(at, claim), moment) else at

    def bounding(self, moment: datetime) -> Ending | None:
        """The ending of the life that `moment` falls in, or follows."""
        return next((e for e in self._in_force() if not self._reopened_by(e, moment)), None)

    def ended(self, moment: datetime) -> bool:
        ending = self.bounding(moment)
        return ending is not None and ending.at <= moment

    def boundaries(self) -> list[datetime]:
        moments = [moment for e in self._in_force() for moment in (e.at, self._reopened(e))]
        return [moment for moment in moments if moment is not None]

    def _in_force(self) -> list[Ending]:
        following = [claim.valid for claim, _ in self._words[1:]]
        return [
            Ending(at, claim)
            for (claim, at), replaced in zip_longest(self._words, following)
            if at and (replaced is None or self._reopened_by(Ending(at, claim), replaced))
        ]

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
