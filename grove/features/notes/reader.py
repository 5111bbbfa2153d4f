"""Reads a note back: what changed in it since it was exported or last read is a person's word."""

from collections.abc import Sequence

from grove.core.callers import Caller
from grove.core.changes import Change, Citation, Put, Receipt
from grove.core.errors import Forbidden, InvalidInput
from grove.core.failures import NewFailure, failure_id
from grove.core.ids import RecordId, project_of
from grove.core.ontology import unknown
from grove.core.projects import DEFAULT_PROJECT, slug_for
from grove.core.redaction.text import redact
from grove.core.schemas.notes import NoteRead, SavedNote
from grove.core.values import Outcome, digest
from grove.features.notes.fields import first_put, later_puts
from grove.features.notes.file_names import SHARED_FOLDER, linked_name, note_name
from grove.features.notes.front_matter import BadNote
from grove.features.notes.links import link_edits
from grove.features.notes.note import STAMP, Note, parse
from grove.features.notes.readings import Seen, Trail, record_of
from grove.graph import Graph
from grove.graph.names import Names
from grove.graph.write import Submission, WriteOrigin
from grove.phases.phase import Context
from grove.store import Tx
from grove.store.failures import close_failure, record_failure
from grove.store.policies import strings
from grove.store.tombstones import ForgottenPhrases

PHASE = "notes"
_AFRESH = f"To state all of it anew, remove its `{STAMP}` and `revision` properties"
_UNTRACEABLE = (
    f"without the `id` and `{STAMP}` that it was exported with, an edit cannot be told from a "
    f"stale value. {_AFRESH}"
)


def read_note(context: Context, caller: Caller, saved: SavedNote) -> NoteRead:
    """A note's own fault goes to the ledger and into the result; the store's is raised."""
    try:
        edited = _read(context, caller, saved)
    except (InvalidInput, Forbidden) as error:
        return NoteRead(edited=True, error=report(context, caller, saved, error))
    if not saved.dry_run:
        _close(context, failure_key(caller, saved.path))
    return NoteRead(edited=edited)


def failure_key(caller: Caller, path: str) -> str:
    return digest(caller.token, path)


def report(context: Context, caller: Caller, saved: SavedNote, error: Exception) -> str:
    cause = redact(str(error))
    if saved.last_try and not saved.dry_run:
        new_failure = NewFailure(
            phase=PHASE,
            key=failure_key(caller, saved.path),
            source=saved.path,
            line=error.line if isinstance(error, BadNote) else None,
            error=cause,
            next_step="Mend the note and save it. Its edits are taken when it is next read.",
            project=next(iter(caller.project_list or []), None),
            owner=caller.owner,
        )
        with context.store.write() as tx:
            known = tx.failures.get(new_failure.failure_id)
            if not known or known.error != cause or known.next_retry:
                record_failure(tx, new_failure)
    return cause


def _close(context: Context, key: str) -> None:
    with context.store.read() as tx:
        failure = tx.failures.get(failure_id(PHASE, key))
    if failure and not failure.skipped_at:
        with context.store.write() as tx:
            close_failure(tx, PHASE, key)


def _read(context: Context, caller: Caller, saved: SavedNote) -> bool:
    note = parse(saved.text)
    with context.store.read() as tx:
        sitting = _Sitting(context, caller, saved, note, tx)
        edited, renamed = sitting.is_edited(), sitting.is_renamed()
    if saved.dry_run or not (edited or renamed):
        return edited
    # A new record is committed before its links, so that two new notes can name each other.
    for step in (_Sitting.create, _Sitting.update):
        with context.store.write() as tx:
            step(_Sitting(context, caller, saved, note, tx))
    return edited


class _Sitting:
    """One note in one transaction."""

    def __init__(
        self, context: Context, caller: Caller, saved: SavedNote, note: Note, tx: Tx
    ) -> None:
        self._context = context
        self._caller = caller
        self._saved = saved
        self._note = note
        self._tx = tx
        self._graph = Graph(tx, context.ontology, caller)
        self._project = self._own_project()
        self._trail = Trail(tx, caller.owner, saved.path, self._project, note)
        self._baseline = self._trail.baseline()

    def is_edited(self) -> bool:
        return self._note.marks() != self._baseline.marks

    def is_renamed(self) -> bool:
        """Other notes now link to it by a name that only this file can explain."""
        record = self._note.fields["id"] if self._trail.exported else None
        if record is None or linked_name(self._trail.file_name) == linked_name(note_name(record)):
            return False
        return not self._trail.name_is_known(record) and self._record() is not None

    def create(self) -> None:
        note, trail = self._note, self._trail
        if trail.exported or not self.is_edited() or self._record():
            return
        if "revision" in note.fields and not note.stamp:
            raise BadNote(note.line("revision"), _UNTRACEABLE)
        context, saved = self._context, self._saved
        project = self._project or saved.project or self._usual_project()
        given = {"title": None if self._names_a_record(project) else trail.file_name}
        given |= {"shared": "true"} if SHARED_FOLDER in saved.folders else {}
        put = first_put(note, given, context.ontology, context.settings.zone)
        [item] = self._state([(put, self._line_of(put))], project).items
        if note.stamp and item.revision != 1:  # a copy may serve as the pattern for a new record
            raise BadNote(note.line("id"), _UNTRACEABLE)
        trail.save(str(item.record), Seen(marks=note.field_hashes()))

    def update(self) -> None:
        note, context, id = self._note, self._context, self._record()
        record = self._graph.records([id]).get(id) if id else None
        if not self.is_edited():
            if id:
                self._trail.save_name(id)
            return
        if record is None:
            raise BadNote(note.line("id"), f"Grove holds no such record now. {_AFRESH}")
        if note.fields.get("type", record.type) != record.type:
            raise BadNote(note.line("type"), f"a record keeps its type, here {record.type!r}")
        puts = later_puts(
            note, self._baseline.marks, record, context.ontology, context.settings.zone
        )
        links, linked = link_edits(self._graph, record.id, note, self._baseline)
        if puts or links:
            self._state([*((put, self._line_of(put)) for put in puts), *links], record.project)
        self._trail.save(record.id, Seen(marks=note.marks(), links=linked))

    def _record(self) -> str | None:
        if not self._trail.exported:
            return record_of(self._graph, self._trail.reading)
        id: str = self._note.fields["id"]
        return id if self._graph.records([id]) else None

    def _own_project(self) -> str | None:
        """The one that the note names, or else the folder that it lies in."""
        fields = self._note.fields
        if named := project_of(fields.get("id", "")) or fields.get("project"):
            return str(named)
        slugs = [slug_for(name) for name in self._saved.folders if name != SHARED_FOLDER]
        known = self._tx.projects.get_many(slugs)
        return next((s for s in slugs if s in known and self._caller.sees_project(s)), None)

    def _usual_project(self) -> str:
        only = self._caller.project_list or []
        return only[0] if len(only) == 1 else DEFAULT_PROJECT

    def _names_a_record(self, project: str) -> bool:
        """Whether a new note's id is that of a record which exists, and so has a title."""
        fields, ontology = self._note.fields, self._context.ontology
        try:
            wanted = RecordId.parse(fields["id"]) if "id" in fields else None
        except InvalidInput as error:
            raise BadNote(self._note.line("id"), str(error)) from None
        kind = fields.get("type") or (wanted.type if wanted else "")
        if kind not in ontology.types:
            raise BadNote(self._note.line("type"), unknown("type", kind, ontology.types))
        known = self._context.projects.find(self._tx, self._context.projects.place(project))
        names = Names(self._tx, ontology, self._caller)
        return bool(wanted and names.matches(wanted, known.slug if known else project))

    def _line_of(self, put: Put) -> int:
        return self._note.line("status" if put.status else "id")

    def _state(self, edits: Sequence[tuple[Change, int]], project: str | None) -> Receipt:
        """Raises if any change is declined, which ends the transaction with nothing written."""
        evidence = [Citation(source=f"note {self._trail.file_name[:200]}")]
        changes = [change.model_copy(update={"evidence": evidence}) for change, _ in edits]
        submission = Submission(
            changes, self._caller, WriteOrigin.PERSON, project, self._caller.owner
        )
        self._refuse_the_forgotten(edits)
        receipt = self._context.reconciler.apply(self._tx, submission)
        for item, (_, line) in zip(receipt.items, edits, strict=True):
            if item.outcome is Outcome.DECLINED:
                raise BadNote(line, item.reason or "it was declined")
        return receipt

    def _refuse_the_forgotten(self, edits: Sequence[tuple[Change, int]]) -> None:
        """An old note may still hold a forgotten phrase, even under a new file name."""
        phrases = ForgottenPhrases(self._tx)
        for change, _ in edits:
            for name in ("title", "body", "aliases", "attributes"):
                if any(map(phrases.occur_in, strings(getattr(change, name, None)))):
                    cause = f"a phrase in its {name} has been forgotten. Take that out"
                    raise BadNote(self._note.line(name), cause)
