"""Hashes of what was forgotten, so that it is not captured or restored again."""

import unicodedata
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Literal

from grove.core.revisions import Revision
from grove.core.times import Instant, micros
from grove.core.values import Value, digest
from grove.store import StoredKind, Tx
from grove.store.policies import only_if_empty

Kind = Literal["turn", "thread", "revision", "receipt", "phrase", "finding"]
_CHECKSUMS = 1_021


class Tombstone(Value):
    kind: Kind
    # A phrase's length and checksum rule out most stretches of a text without hashing them.
    length: int = 0
    checksum: int = 0
    at: Instant | None = None  # when a phrase was forgotten; what is said later is new


# A store in use takes an export's tombstones before anything else, and erases what they name.
TOMBSTONES = StoredKind("tombstone", Tombstone, merge=only_if_empty, forget=None)


def key(kind: Kind, name: str) -> str:
    return f"{kind}/{digest(kind, name)}"


def revision_name(revision: Revision) -> str:
    """A record that is made again after being forgotten reuses numbers, but never times."""
    return f"{revision.subject} {revision.revision} {micros(revision.recorded_at)}"


def finding_name(subject: str, turn: str | None) -> str:
    """What extraction made of one turn. The same words in a later turn are new."""
    return f"{subject} {turn}"


def add_tombstones(tx: Tx, kind: Kind, names: Iterable[str]) -> None:
    TOMBSTONES.on(tx.session).put_many({key(kind, name): Tombstone(kind=kind) for name in names})


def tombstoned(tx: Tx, kind: Kind, names: Collection[str]) -> set[str]:
    entries = TOMBSTONES.on(tx.session)
    if not names or not entries.items(f"{kind}/", last=1):
        return set()
    keys = {key(kind, name): name for name in names}
    return {keys[found] for found in entries.get_many(keys)}


def plain(text: str) -> str:
    """Text as forgetting compares it: apart from case, spacing and Unicode forms."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def add_phrase_tombstone(tx: Tx, phrase: str) -> None:
    spelt = plain(phrase)
    checksum = sum(map(ord, spelt)) % _CHECKSUMS
    tombstone = Tombstone(kind="phrase", length=len(spelt), checksum=checksum, at=tx.now)
    TOMBSTONES.on(tx.session).put(key("phrase", spelt), tombstone)


class ForgottenPhrases:
    """Finds a forgotten phrase in text that was not there to be erased."""

    def __init__(self, tx: Tx) -> None:
        self._tombstones = TOMBSTONES.on(tx.session).items("phrase/")

    def occur_in(self, text: str, said_at: datetime | None = None) -> bool:
        """With `said_at`, only a phrase that was forgotten after that time counts."""
        wanted = {
            name: tombstone
            for name, tombstone in self._tombstones.items()
            if not (said_at and tombstone.at and tombstone.at < said_at)
        }
        if not wanted:
            return False
        import numpy as np  # only a store that has forgotten a phrase pays for it

        spelt = plain(text)
        codes = np.frombuffer(f"\0{spelt}".encode("utf-32-le", "replace"), "<u4")
        sums = codes.cumsum(dtype=np.int64)
        return any(
            key("phrase", spelt[start : start + t.length]) == name
            for name, t in wanted.items()
            if t.length <= len(spelt)
            for start in np.flatnonzero(
                (sums[t.length :] - sums[: -t.length]) % _CHECKSUMS == t.checksum
            )
        )
