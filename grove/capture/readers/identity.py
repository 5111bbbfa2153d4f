"""Message ids that come out the same on every reading."""

from datetime import datetime
from hashlib import blake2b

from grove.capture.readers.values import Json

_BLOCK_MESSAGES = 1000


def digest(*parts: object) -> str:
    joined = "\x1f".join(map(str, parts))
    return blake2b(joined.encode(errors="surrogatepass"), digest_size=16).hexdigest()


class Occurrences:
    """Ids for messages that have none, such that the same words sent twice get two.

    The counters start again with each era and each full block, and both are part of the id. So
    the state stays small, and a repeat is never taken for a copy.
    """

    def __init__(self, state: Json) -> None:
        self._state = state

    def enter(self, era: str) -> None:
        """Starts a stretch of the log that has a name of its own, such as a turn."""
        name = digest(era)
        if name != self._state.get("era"):
            self._state.update(era=name, block=0, counts={})

    def reach(self, at: datetime | None, as_written: object) -> None:
        """Each new latest time is an era, so ids survive the removal of earlier lines."""
        if at and at.timestamp() > self._state.get("latest", float("-inf")):
            self._state["latest"] = at.timestamp()
            self.enter(str(as_written))

    def next_id(self, *content: object) -> str:
        state, key = self._state, digest(*content)
        if len(state.setdefault("counts", {})) >= _BLOCK_MESSAGES:
            state.update(block=state.get("block", 0) + 1, counts={})
        count = state["counts"][key[:12]] = state["counts"].get(key[:12], 0) + 1
        return digest(key, state.get("era", ""), state.get("block", 0), count)
