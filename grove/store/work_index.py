"""The index of what tool turns did: a projection, which the table of turns keeps in step."""

from collections.abc import Collection, Iterable
from datetime import datetime

from grove.core.callers import Caller
from grove.core.times import from_micros, micros
from grove.core.turns import Turn
from grove.core.work_keys import work_keys
from grove.store.protocol import Session


class WorkIndex:
    """Finds turns by the keys of `core.work_keys`."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def add(self, turns: Iterable[Turn]) -> None:
        rows = [
            {
                "key": key,
                "project": turn.project,
                "at": micros(turn.at),
                "turn": turn.id,
                "audience": turn.audience,
            }
            for turn in turns
            if turn.role == "tool"
            for key in work_keys(turn)
        ]
        self._session.run_each("add_work_key", rows)

    def drop(self, seqs: Collection[int]) -> None:
        """Call it while the turns are still stored."""
        self._session.run_each("delete_work_keys", [{"seq": seq} for seq in seqs])

    def latest(self, caller: Caller, keys: Collection[str], limit: int) -> list[str]:
        """The ids of the turns with any of the keys that the caller may see, newest first."""
        projects = caller.project_list
        rows = self._session.run(
            "work_with_keys" if projects is None else "work_with_keys_in",
            keys=list(keys),
            projects=projects,
            audiences=caller.audiences,
            limit=limit,
        )
        return list(dict.fromkeys(row["turn"] for row in rows))

    def last_times(self, caller: Caller, keys: Collection[str]) -> dict[str, datetime]:
        """By key, the time of the latest turn with it, in the caller's listed projects."""
        rows = self._session.run(
            "last_work_times",
            keys=list(keys),
            projects=caller.project_list or [],
            audiences=caller.audiences,
        )
        return {row["key"]: from_micros(row["at"]) for row in rows}
