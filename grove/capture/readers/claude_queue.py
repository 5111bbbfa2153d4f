"""Messages typed while Claude Code works, which its log may or may not show a second time."""

from typing import NamedTuple

from grove.capture.readers.identity import digest
from grove.capture.readers.values import Json

_MOST_QUEUED = 32
_MOST_LINES = 200
# A message leaves the queue unseen by `remove`. Once the agent has replied, it was delivered so.
_WAITING, _REMOVED, _ANSWERED = "waiting", "removed", "answered"


class Delivery(NamedTuple):
    ids: tuple[str, ...]  # of the queued messages that a later one holds
    whole: bool  # it holds nothing else


class MessageQueue:
    """Matches each delivery with what was queued. The state keeps hashes, and no words."""

    def __init__(self, state: Json) -> None:
        self._state = state
        self._entries: list[Json] = state.setdefault("queued", [])

    def add(self, id: str, text: str) -> None:
        entry = {"id": id, "hash": digest(text), "length": len(text), "stage": _WAITING}
        self._entries[:] = [*self._entries[1 - _MOST_QUEUED :], entry]

    def note(self, operation: object) -> None:
        if operation == "dequeue":
            self._state["dequeued"] = True
        for entry in self._entries:
            if operation == "remove" and entry["stage"] == _WAITING:
                entry["stage"] = _REMOVED
            elif operation == "popAll" and entry["stage"] != _ANSWERED:
                entry["edited"] = True

    def note_reply(self) -> None:
        self._state.pop("dequeued", None)
        for entry in self._entries:
            if entry["stage"] == _REMOVED:
                entry["stage"] = _ANSWERED

    def waiting(self) -> list[str]:
        return [entry["id"] for entry in self._entries if entry["stage"] != _ANSWERED]

    def deliver(self, text: str, from_the_queue: bool) -> Delivery:
        """Takes out what `text` holds. The same words typed afresh are another message."""
        from_the_queue = from_the_queue or "dequeued" in self._state
        candidates = [e for e in self._entries if from_the_queue or e["stage"] != _ANSWERED]
        return self._take(text, candidates)

    def requeue(self, text: str) -> Delivery:
        """Takes out what the person pulled back to edit, and has now sent again."""
        return self._take(text, [entry for entry in self._entries if entry.get("edited")])

    def _take(self, text: str, candidates: list[Json]) -> Delivery:
        """Several queued messages may be delivered as one, each from the start of a line."""
        ids, rest, whole = [], text, True
        for _ in range(_MOST_LINES):
            if not (rest and candidates):
                break
            entry = next((e for e in reversed(candidates) if _opens(rest, e)), None)
            if entry:
                ids.append(entry["id"])
                candidates.remove(entry)
                self._entries.remove(entry)
                rest = rest[entry["length"] :].lstrip()
            else:
                rest, whole = rest.partition("\n")[2].lstrip(), False
        return Delivery(tuple(ids), whole and not rest)


def _opens(text: str, entry: Json) -> bool:
    length = entry["length"]
    ends_there = entry.get("edited") or text[length : length + 1] in ("", "\n")
    return bool(ends_there and digest(text[:length]) == entry["hash"])
