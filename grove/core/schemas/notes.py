"""Notes on their way out to a folder, and on their way back."""

from typing import Annotated

from pydantic import Field

from grove.core.changes import Name
from grove.core.schemas.reads import InProject, Limit
from grove.core.values import Request, Value


class NotesRequest(InProject):
    after: Annotated[str, Field(max_length=1_000)] = ""
    limit: Limit = 500


class NoteFile(Value):
    record: str
    path: str  # relative to the folder, with / between its parts
    text: str


class NotePage(Value):
    notes: list[NoteFile]
    next: str | None


class SavedNote(Request):
    path: Annotated[str, Field(min_length=1, max_length=5_000, description="On the sender's side.")]
    text: str
    folders: Annotated[list[str], Field(max_length=100)] = Field(
        default=[], description="Those it lies in, innermost first. One may name its project."
    )
    project: Name | None = Field(default=None, description="For a new note that names none.")
    dry_run: bool = False
    last_try: bool = Field(default=True, description="False: keep an error out of the ledger.")


class NoteRead(Value):
    edited: bool = False  # it held edits that had not been read
    error: str | None = None
