"""`grove export` and `grove restore`: all the data out, and in again."""

import shutil
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from grove.cli.common import OPERATING, CommandSession, Json, app, emit, session, warn
from grove.core.errors import InvalidInput
from grove.core.schemas.backup import Counts, Seal
from grove.local.detached import restoring

PIPE = Path("-")


@app.command(rich_help_panel=OPERATING)
def export(
    path: Annotated[
        Path, typer.Argument(metavar="FILE", help="- for standard output; a folder for notes.")
    ],
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Write a note per record into the folder.")
    ] = False,
    project: Annotated[
        str | None, typer.Option("--project", "-p", help="Notes of this project alone.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Write the whole memory to one checksummed file, or as notes to edit."""
    path = path.expanduser()
    if project and not markdown:
        raise InvalidInput("A backup holds every project. --project needs --markdown.")
    with session() as grove:
        if markdown:
            return _export_notes(grove, path, project, as_json)
        if path == PIPE or (path.exists() and not (path.is_file() or path.is_dir())):
            return _export_to_pipe(grove, path)
        seal = _export_to_file(grove, path)
        text = f"Exported {_spelt(seal.counts)} to {path}."
    return emit({"path": str(path), **seal.model_dump()}, as_json, lambda: text)


@app.command(rich_help_panel=OPERATING)
def restore(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="An export; - for standard input.")],
    as_json: Json = False,
) -> None:
    """Load an export, all or nothing. A store in use gets only what it lacks."""
    from grove.client.transfer import restore_from

    if path.is_dir():
        raise InvalidInput(f"{path} is a folder. Notes are read by `grove ingest`.")
    with (
        session() as grove,
        restoring(grove.settings.home),
        nullcontext(sys.stdin.buffer) if path == PIPE else path.expanduser().open("rb") as source,
    ):
        done = restore_from(grove.connection, source)
    parts = (("Already here:", done.present), ("Left out:", done.left_out))
    lines = [f"{label} {_spelt(counts)}." for label, counts in parts if counts != Counts()]
    emit(done, as_json, lambda: "\n".join([f"Restored {_spelt(done.added)}.", *lines]))


def _export_to_file(grove: CommandSession, path: Path) -> Seal:
    from grove.client.transfer import export_into
    from grove.local.files import replacing

    target, home = path.resolve(), grove.settings.home.resolve()
    if target.is_dir():
        raise InvalidInput(f"{path} is a folder. Name a file, or add --markdown for notes.")
    if not target.parent.is_dir():
        raise InvalidInput(f"The folder {path.parent} does not exist. Make it first.")
    if target.parent == home and target.name.startswith(("grove.db", "grove.toml")):
        raise InvalidInput(f"{path} is Grove's own file. Name another.")
    with replacing(target) as file:
        return export_into(grove.connection, file)


def _export_to_pipe(grove: CommandSession, path: Path) -> None:
    from grove.client.transfer import export_into
    from grove.features.backup.files import scratch

    pipe: BinaryIO
    with nullcontext(sys.stdout.buffer) if path == PIPE else path.open("wb") as pipe:
        if pipe.isatty():
            raise InvalidInput("An export is not for a terminal. Name a file, or add a pipe.")
        with scratch(grove.settings.home) as file:
            export_into(grove.connection, file)
            file.seek(0)
            shutil.copyfileobj(file, pipe)


def _export_notes(grove: CommandSession, folder: Path, project: str | None, as_json: bool) -> None:
    from grove.client.notes import NoteExport

    if folder == PIPE or folder.is_file():
        raise InvalidInput("--markdown writes a note per record. Name a folder for them.")
    report = NoteExport(grove.connection, folder.absolute()).run(project)
    for path in report.kept:
        warn(f"grove: {path} has edits that were not read, so it was kept. `grove ingest` it.")
    for path in report.orphans:
        warn(f"grove: {path} is the note of a record that Grove does not hold. Delete it at will.")
    text = f"Wrote {report.written:,} note(s) to {folder}; {report.unchanged:,} were up to date."
    emit(report, as_json, lambda: text)


def _spelt(counts: Counts) -> str:
    return (
        f"{counts.turns:,} turn(s), {counts.revisions:,} revision(s), "
        f"{counts.receipts:,} receipt(s) and {counts.entries:,} other item(s)"
    )
