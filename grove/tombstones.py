"""Hashes of what was forgotten, so that it is not captured or restored again."""

import hashlib
import re
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Literal

from grove.domain.revisions import Revision
from grove.domain.times import Instant, micros
from grove.domain.values import Value, digest
from grove.store import Shelf, Tx

Kind = Literal["turn", "thread", "revision", "receipt", "phrase"]
_WORD = re.compile(r"\w+")


class Tombstone(Value):
    kind: Kind
    words: int = 0  # of a phrase, so that only runs of that length need hashing
    at: Instant | None = None  # when a phrase was forgotten; what is said later is new


TOMBSTONES = Shelf("tombstone", Tombstone)


def key(kind: Kind, name: str) -> str:
    return f"{kind}/{digest(kind, name)}"


def revision_name(revision: Revision) -> str:
    """A record that is made again after being forgotten reuses numbers, but never times."""
    return f"{revision.subject} {revision.revision} {micros(revision.recorded_at)}"


def bury(tx: Tx, kind: Kind, names: Iterable[str]) -> None:
    TOMBSTONES.on(tx.session).put_many({key(kind, name): Tombstone(kind=kind) for name in names})


def buried(tx: Tx, kind: Kind, names: Collection[str]) -> set[str]:
    shelf = TOMBSTONES.on(tx.session)
    if not names or not shelf.items(f"{kind}/", last=1):
        return set()
    keys = {key(kind, name): name for name in names}
    return {keys[found] for found in shelf.get_many(keys)}


def bury_phrase(tx: Tx, phrase: str) -> None:
    if words := _words(phrase):
        tombstone = Tombstone(kind="phrase", words=len(words), at=tx.now)
        TOMBSTONES.on(tx.session).put(_phrase_key(words), tombstone)


class BuriedPhrases:
    """Finds a forgotten phrase, as whole words, in text that was not there to be erased."""

    def __init__(self, tx: Tx) -> None:
        self._keys = TOMBSTONES.on(tx.session).items("phrase/")
        self._lengths = {tombstone.words for tombstone in self._keys.values()}

    def occur_in(self, text: str, said_at: datetime | None = None) -> bool:
        """With `said_at`, only a phrase that was forgotten after that time counts."""
        keys = {
            key
            for key, tombstone in self._keys.items()
            if not (said_at and tombstone.at and tombstone.at < said_at)
        }
        words = _words(text) if keys else []
        return any(
            _phrase_key(words[start : start + length]) in keys
            for length in self._lengths
            for start in range(len(words) - length + 1)
        )


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _phrase_key(words: list[str]) -> str:
    return "phrase/" + hashlib.sha256(" ".join(words).encode()).hexdigest()[:20]
