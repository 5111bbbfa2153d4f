"""When a record stops being valid, and when a later status reopens it."""

from dataclasses import dataclass
from datetime import datetime

from grove.domain.fold.claims import Claim
from grove.domain.fold.track import Track


@dataclass(frozen=True, slots=True)
class Ending:
    at: datetime
    claim: Claim


class Endings:
    def __init__(self, status: Track) -> None:
        self._status = status
        self.all: list[Ending] = []

    def standing(self) -> Ending | None:
        """The last ending, unless a status has reopened the record."""
        return self.all[-1] if self.all and not self.reopened(self.all[-1]) else None

    def set(self, at: datetime | None, claim: Claim) -> None:
        """A new ending moves the standing one; null lifts it."""
        if self.standing():
            self.all.pop()
        if at is not None:
            self.all.append(Ending(at, claim))

    def drop(self, number: int) -> None:
        self.all = [ending for ending in self.all if ending.claim.number != number]

    def reopened(self, ending: Ending) -> datetime | None:
        for entry in self._status.since(ending.at):
            # A status that merely preceded the news of the ending does not undo it.
            later = entry.claim.dated or entry.claim.said > ending.claim.said
            if later and entry.claim is not ending.claim:
                return entry.valid
        return None

    def bounding(self, moment: datetime) -> Ending | None:
        """The ending of the life that `moment` falls in, or follows."""
        for ending in sorted(self.all, key=lambda ending: ending.at):
            reopened = self.reopened(ending)
            if reopened is None or moment < reopened:
                return ending
        return None

    def ended(self, moment: datetime) -> bool:
        ending = self.bounding(moment)
        return ending is not None and ending.at <= moment

    def boundaries(self) -> list[datetime]:
        moments = [moment for ending in self.all for moment in (ending.at, self.reopened(ending))]
        return [moment for moment in moments if moment is not None]
