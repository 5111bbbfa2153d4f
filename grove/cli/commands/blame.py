"""`grove blame`."""

from typing import Annotated

import typer

from grove.cli.common import READING, Json, Project, app, emit, session
from grove.client.blaming import blame_here


@app.command(rich_help_panel=READING)
def blame(
    path: Annotated[str, typer.Argument(metavar="PATH[:LINE]", help="Such as src/app.py:42.")],
    limit: Annotated[int | None, typer.Option(min=1, max=100)] = None,
    project: Project = None,
    as_json: Json = False,
) -> None:
    """Say which conversation wrote a line or a file, at whose request, and why."""
    with session() as grove:
        found = blame_here(grove.connection, path, project, line=None, limit=limit)
    emit(found, as_json, lambda: found.text)
