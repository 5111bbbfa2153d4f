"""Notes that a person can edit."""

from grove.core.callers import Caller
from grove.core.schemas.notes import NotePage, NoteRead, NotesRequest, SavedNote
from grove.core.schemas.reads import Scope
from grove.features.memory import Memory
from grove.features.notes.reader import read_note
from grove.features.notes.rendering import note_page
from grove.features.routes.table import operation


@operation("GET", "/v1/notes", "read")
def list_notes(memory: Memory, caller: Caller, request: NotesRequest) -> NotePage:
    """A Markdown note for each record. Pass `next` as `after` until it is null."""
    with memory.graphs.open(caller, Scope(project=request.project)) as graph:
        return note_page(graph, request.after, request.limit)


@operation("POST", "/v1/notes", "write")
def take_note(memory: Memory, caller: Caller, request: SavedNote) -> NoteRead:
    """Takes what a person changed in a note, with the basis `stated`. Not for agents."""
    return read_note(memory.context, caller, request)
