"""Stores turns that do not come from a watched path."""

import os
from pathlib import Path

from grove.capture.documents import is_document
from grove.capture.reading import LogPlace, Message
from grove.capture.tailer import Options, ReadProgress, Tailer
from grove.capture.turn_writer import PlacedMessage, TurnWriter
from grove.core.callers import OWNER, Caller
from grove.core.errors import Forbidden, InvalidInput
from grove.core.redaction.text import redact, without_echo
from grove.core.schemas.deliveries import Delivered, Ingested, IngestRequest, Shipment, ShippedTurn
from grove.core.times import start_of
from grove.core.values import digest
from grove.features.notes.folders import NoteFolders
from grove.phases.phase import Context
from grove.phases.update.estimate import input_tokens

_STEP_SECONDS = 2.0
_BETWEEN_CHARACTERS = 1_100
_TURNS_AN_EXCHANGE = 3


class Ingest:
    """Takes in shipped turns, and files that the user names."""

    def __init__(
        self, context: Context, turn_writer: TurnWriter, tailer: Tailer, notes: NoteFolders
    ) -> None:
        self._context = context
        self._turn_writer = turn_writer
        self._tailer = tailer
        self._notes = notes
        self._zone = context.settings.zone

    def receive(self, caller: Caller, shipment: Shipment) -> Delivered:
        placed_messages = [self._arrival(caller, turn) for turn in shipment.turns]
        kept = [placed for placed in placed_messages if placed.message.text.strip()]
        with self._context.store.write() as tx:
            stored = self._turn_writer.store(tx, kept, caller, shared=shipment.shared)
            ids = {placed.message.id for placed in kept}
            refused = len(ids - tx.turns.known(ids)) if stored < len(ids) else 0
        return Delivered(received=len(placed_messages), stored=stored, refused=refused)

    def read_file(self, caller: Caller, request: IngestRequest) -> Ingested:
        if caller != OWNER:
            raise Forbidden("Only the daemon's own token may read its files. Use `grove ship`.")
        path = Path(request.path)
        if not path.is_absolute() or not os.path.isfile(path):  # noqa: PTH113
            raise InvalidInput(f"{request.path[:300]} is not the absolute path of a file.")
        # A note that was only come across, as in an editor's bin, is neither read nor a document.
        dry_run = request.dry_run or not request.named
        if note := self._notes.read(path, project=request.project, dry_run=dry_run):
            return Ingested(error=note.error if request.named else None)
        document = is_document(path)
        resumable = not (document or request.since or request.dry_run)
        options = Options(
            project=request.project,
            since=start_of(request.since, self._zone) if request.since else None,
            dry_run=request.dry_run,
            seconds=_STEP_SECONDS if resumable else None,
            named=request.named,
            document=document,
        )
        progress = self._tailer.read(path, options)
        return Ingested(
            turns=progress.turns,
            tokens=self._estimate(progress) if request.dry_run else 0,
            broken_lines=progress.broken,
            offset=progress.offset,
            finished=progress.finished,
            error=progress.error,
        )

    def _estimate(self, progress: ReadProgress) -> int:
        """A digest holds what the person said, and a little of what came between."""
        most = progress.said_characters + progress.said_turns * _BETWEEN_CHARACTERS
        turns = min(progress.turns, progress.said_turns * _TURNS_AN_EXCHANGE)
        characters = min(progress.characters, most)
        return input_tokens(self._context, characters, turns, conversations=min(turns, 1))

    def _arrival(self, caller: Caller, turn: ShippedTurn) -> PlacedMessage:
        place = self._context.projects.place(turn.project)
        # One person's ids must not shadow another's, or reveal that another's exist.
        own_id = turn.id if caller.owner == OWNER.owner else digest(caller.owner, turn.id)
        message = Message(
            id=own_id,
            conversation=turn.conversation,
            role=turn.role,
            speaker=redact(turn.speaker) or turn.role,
            text=redact(without_echo(turn.text)),  # the sender may be older than these rules
            at=start_of(turn.at, self._zone) if turn.at else None,
            line=turn.source.line,
            origin=LogPlace(),
            locator=turn.source.locator,
            detail=turn.detail.cleaned(redact),
        )
        return PlacedMessage(
            message, place._replace(folder=turn.folder or place.folder), turn.source.path
        )
