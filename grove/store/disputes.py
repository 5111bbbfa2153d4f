"""Finds a record's `contradicts` links without loading the rest of its links."""

from collections.abc import Collection

from grove.store.protocol import Session


def contradictions_touching(session: Session, records: Collection[str]) -> set[str]:
    rows = session.run("contradictions_touching", records=list(records)) if records else []
    return {row["subject"] for row in rows}
