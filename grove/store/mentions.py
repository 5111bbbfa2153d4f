"""Which revisions and receipts name a turn or a record, so that forgetting need not read them all.

The ledger's tables keep it in step. It holds the names as hashes.
"""

from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from grove.core.values import digest
from grove.store.protocol import Row, Session


class Mention(NamedTuple):
    name: str
    holder: str  # a revision's subject, or a receipt's id
    number: int = 0  # of the revision


class Mentions:
    """The mentions in one of the ledger's tables."""

    def __init__(self, session: Session, table: Literal["revisions", "receipts"]) -> None:
        self._session = session
        self._table = table

    def add(self, mentions: Iterable[Mention]) -> None:
        self._session.run_each("add_mention", self._rows(mentions))

    def delete(self, mentions: Iterable[Mention]) -> None:
        self._session.run_each("delete_mention", self._rows(mentions))

    def holders(self, names: Collection[str]) -> set[str]:
        hashed = [digest(self._table, name) for name in names]
        rows = self._session.run("mention_holders", names=hashed) if hashed else []
        return {row["holder"] for row in rows}

    def _rows(self, mentions: Iterable[Mention]) -> list[Row]:
        return [
            {"name": digest(self._table, name), "holder": holder, "number": number}
            for name, holder, number in set(mentions)
        ]
