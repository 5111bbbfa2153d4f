"""Sends a machine's turns to a daemon elsewhere. A cursor moves only on acknowledgement."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from grove.capture.documents import is_document, read_document, table_files
from grove.capture.files import Stamp, find_files, placed_messages, shown
from grove.capture.logs import NotALog, is_candidate, read_file
from grove.capture.reading import Chunk, Message, Position
from grove.capture.tailer import Cursor
from grove.capture.turn_writer import PlacedMessage
from grove.capture.watcher import watch
from grove.client.connection import Connection
from grove.core.errors import Forbidden, Unavailable, UnreadableFile
from grove.core.schemas.deliveries import Delivered, Ingested
from grove.core.values import digest
from grove.graph.projects import Projects
from grove.local.files import write_private

_CHARACTERS_A_REQUEST = 1_000_000  # safely under the body limit, at six bytes a character
_TURN_OVERHEAD = 1_000
_LONGEST_NAME = 2_000  # that a shipment may hold; a refusal would hold up the log for good
_LONGEST_PAUSE = 60


class Shipper:
    """Reads this machine's logs, and sends their turns to a team's daemon."""

    def __init__(self, connection: Connection, *, shared: bool, project: str | None = None) -> None:
        self._connection = connection
        self._settings = connection.settings
        self._projects = Projects(self._settings.capture, self._settings.home)
        self._ignore_rules = self._projects.ignore_rules
        self._shared = shared
        self._project = project
        self._cursors = self._settings.home / "ship" / digest(self._settings.url)
        self._sent: dict[Path, Stamp] = {}

    def send(self, path: Path, named: bool) -> Iterator[Ingested]:
        """A file's own trouble is in the result. An outage is raised, and the cursor stays."""
        refused = 0
        try:
            for chunk in [] if self._ignore_rules.cover_path(str(path)) else self._chunks(path):
                answers = self._deliver(path, chunk.messages)
                stored = sum(answer.stored for answer in answers)
                refused += sum(answer.refused for answer in answers)
                for table in [] if refused else chunk.tables:
                    write_private(
                        self._settings.home / table_files.FOLDER / table.name, table.content
                    )
                cursor = Cursor(host=self._projects.host, path=shown(path), position=chunk.position)
                write_private(self._cursor_file(path), cursor.model_dump_json())
                # There is no ledger on this side, so the sender must hear of a broken line now.
                broken = "; ".join(f"line {item.line}: {item.cause}" for item in chunk.broken[:3])
                yield Ingested(turns=stored, offset=chunk.position.offset, error=broken or None)
        except (UnreadableFile, OSError, Forbidden) as error:
            if named or not isinstance(error, NotALog):
                yield Ingested(error=str(error))

    def follow(self, roots: Sequence[Path], tell: Callable[[str], None]) -> None:
        """Runs until interrupted, and rides out outages."""
        changed, stop = threading.Event(), threading.Event()
        watcher = threading.Thread(
            target=watch, args=(lambda: roots, lambda _: changed.set(), changed.set, stop)
        )
        watcher.start()
        pause = 1
        try:
            while True:
                changed.clear()
                try:
                    self._send_changed(roots, tell)
                    pause = 1
                    changed.wait(self._settings.capture.rescan_seconds)
                except Unavailable as error:
                    tell(f"grove: {error} Trying again in {pause} s.")
                    stop.wait(pause)
                    pause = min(pause * 2, _LONGEST_PAUSE)
        finally:
            stop.set()
            watcher.join()

    def _send_changed(self, roots: Sequence[Path], tell: Callable[[str], None]) -> None:
        for path in find_files(roots, is_candidate):
            with suppress(FileNotFoundError):
                stamp = Stamp.of(path)
                if self._sent.get(path) != stamp:
                    for error in filter(
                        None, (step.error for step in self.send(path, path in roots))
                    ):
                        tell(f"grove: {path}: {error}")
                    self._sent[path] = stamp

    def _chunks(self, path: Path) -> Iterator[Chunk]:
        if is_document(path):
            return read_document(path, self._settings.zone)
        try:
            position = Cursor.model_validate_json(self._cursor_file(path).read_bytes()).position
        except (FileNotFoundError, ValidationError):
            position = Position()  # the daemon absorbs whatever is sent again
        return read_file(path, position, self._settings.zone)

    def _cursor_file(self, path: Path) -> Path:
        return self._cursors / f"{digest(shown(path))}.json"

    def _deliver(self, path: Path, messages: list[Message]) -> list[Delivered]:
        """The daemon's answers, after one of this machine's own for what it ignores."""
        found = placed_messages(messages, path, self._projects, self._project)
        kept = [a for a in found if not self._ignore_rules.cover_place(a.place)]
        answers = [Delivered(received=0, stored=0, refused=len(messages) - len(kept))]
        for turns in _requests(kept):
            shipment = {"turns": turns, "shared": self._shared}
            answers.append(self._connection.call("POST", "/v1/turns", Delivered, shipment))
        return answers


def _requests(found: list[PlacedMessage]) -> Iterator[list[dict[str, Any]]]:
    turns: list[dict[str, Any]] = []
    size = 0
    for turn in (turn for placed in found for turn in _shipped(placed)):
        if turns and size + len(turn["text"]) > _CHARACTERS_A_REQUEST:
            yield turns
            turns, size = [], 0
        turns.append(turn)
        size += len(turn["text"] + turn["conversation"] + turn["speaker"]) + _TURN_OVERHEAD
        size += len(str(turn["detail"]))
    if turns:
        yield turns


def _fitting(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[:200]}…{digest(name)}"


def _shipped(placed: PlacedMessage) -> Iterator[dict[str, Any]]:
    """A message too long for one request goes as several turns, so that none of it is lost."""
    message, place, path = placed
    for start in range(0, len(message.text), _CHARACTERS_A_REQUEST):
        yield {
            "id": digest(message.id, start) if start else message.id,
            "conversation": _fitting(message.conversation),
            "project": place.locator,
            "folder": place.folder,
            "role": message.role,
            "speaker": message.speaker[:_LONGEST_NAME],
            "text": message.text[start : start + _CHARACTERS_A_REQUEST],
            "at": message.at,
            "source": {"path": path, "line": message.line, "locator": message.locator},
            "detail": {} if start else message.detail.model_dump(mode="json"),
        }
