"""Running totals, kept in the transaction that changes what they count."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple

from grove.store.protocol import Row, Session


class Part(NamedTuple):
    project: str
    audience: str = ""


def counted(rows: Iterable[Row]) -> Counter[Part]:
    """For rows with a project, an audience and a count."""
    counts: Counter[Part] = Counter()
    for row in rows:
        counts[Part(row["project"], row["audience"])] += row["count"]
    return counts


class RunningTotal:
    """One total, in parts."""

    def __init__(self, session: Session, name: Literal["turns", "waiting"]) -> None:
        self._session = session
        self._name = name

    def parts(self) -> Counter[Part]:
        return counted(self._session.run("tallies", name=self._name))

    def change(self, added: Counter[Part], removed: Counter[Part]) -> None:
        rows = [
            {"name": self._name, **part._asdict(), "count": added[part] - removed[part]}
            for part in added.keys() | removed.keys()
            if added[part] != removed[part]
        ]
        self._session.run_each("add_to_tally", rows)

    def clear(self) -> None:
        self._session.run("clear_tallies", name=self._name)
