"""Commands that write. At a terminal, all but `direct` are a person's word."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from grove.cli.common import (
    WRITING,
    CommandSession,
    Json,
    Project,
    RecordId,
    app,
    at_a_terminal,
    emit,
    session,
)
from grove.client.mirrors import with_hashes
from grove.client.spool import Pending
from grove.core.changes import Receipt
from grove.core.errors import DaemonUnreachable, InvalidInput
from grove.core.ids import project_of
from grove.core.rendering import receipt_text
from grove.core.revisions import nest
from grove.core.validation import MAX_BODY_BYTES, parse_json
from grove.core.values import Flag, Outcome

Reason = Annotated[str | None, typer.Option(help="Why. It is kept in the record's history.")]


@app.command(rich_help_panel=WRITING)
def direct(
    file: Annotated[str, typer.Argument(help="A directive as JSON, or - for standard input.")],
    project: Project = None,
    as_json: Json = False,
) -> None:
    """Send a directive, and get its receipt."""
    with sys.stdin.buffer if file == "-" else Path(file).open("rb") as source:
        directive = parse_json(source.read(MAX_BODY_BYTES + 1))
    if not isinstance(directive, dict):
        raise InvalidInput('A directive is a JSON object, such as {"changes": [...]}.')
    with session() as grove:
        named = project or directive.get("project")
        directive = with_hashes(
            grove.connection, directive, named if isinstance(named, str) else None
        )
        directive["project"] = (
            grove.here(project) if project or "project" not in directive else directive["project"]
        )
        report(grove.connection.write(directive), as_json)


@app.command(rich_help_panel=WRITING)
def remember(text: list[str], project: Project = None, as_json: Json = False) -> None:
    """Tell Grove something in prose. With no model, it is kept word for word."""
    with session() as grove:
        directive = {"text": " ".join(text), "verbatim": True, "project": grove.here(project)}
        report(grove.connection.write(directive, by_person=at_a_terminal()), as_json)


@app.command(rich_help_panel=WRITING)
def keep(
    id: RecordId,
    title: Annotated[str | None, typer.Option(help="Better words for it.")] = None,
    project: Project = None,
    as_json: Json = False,
) -> None:
    """Keep a record that was extracted: it becomes your word, which the project may read."""
    with session() as grove:
        record = grove.read_record(id, project, lambda scope: grove.client.get(id, project=scope))
        if Flag.NOTED in record.flags:
            status = "accepted" if record.type == "decision" else "active"
        else:
            status = record.status or ""
        # With no terminal, the words that were noted are what makes it a person's.
        said = [item.model_dump(include={"locator", "quote"}) for item in record.evidence[-1:]]
        change = {"op": "put", "id": record.id, "title": title or record.title, "basis": "stated"}
        _write(grove, [change | {"status": status or None, "evidence": said}], project, as_json)


@app.command(rich_help_panel=WRITING)
def correct(
    id: RecordId,
    title: str | None = None,
    body: str | None = None,
    status: str | None = None,
    attribute: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE")] = None,
    valid_from: Annotated[str | None, typer.Option(help="If the date was wrong.")] = None,
    revision: Annotated[
        int | None, typer.Option(help="The wrong one. Default: whichever set each field.")
    ] = None,
    reason: Reason = None,
    project: Project = None,
    as_json: Json = False,
) -> None:
    """Put right what was wrong all along. For a change in the world, use `direct`."""
    fields = {"title": title, "body": body, "status": status} | _attributes(attribute or [])
    given = {name: value for name, value in fields.items() if value is not None}
    if not given and not valid_from:
        raise InvalidInput(
            "Say what is right: --title, --body, --status, --attribute or --valid-from."
        )
    with session() as grove:
        common = {"op": "put", "id": id, "valid_from": valid_from, "reason": reason}
        if revision is None:
            changes = _corrections(grove, id, project, given, common)
        else:
            changes = [common | nest(given) | {"corrects": revision}]
        _write(grove, changes, project, as_json)


@app.command(rich_help_panel=WRITING)
def retract(
    id: RecordId,
    reason: Reason = None,
    revision: Annotated[int | None, typer.Option(help="Withdraw this revision alone.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Reinstate it.")] = False,
    project: Project = None,
    as_json: Json = False,
) -> None:
    """Mark a record as never having been true. Its history stays."""
    change = {"op": "reinstate" if undo else "retract", "id": id, "reason": reason}
    with session() as grove:
        if not grove.settings.url:  # a daemon elsewhere may be away, and the write must spool
            change["id"] = _located(grove, id, project)
        _write(grove, [change | {"revision": revision}], project, as_json)


def report(result: Receipt | Pending, as_json: bool) -> None:
    """A declined change is a non-zero status, so that a script cannot miss it."""
    if isinstance(result, Pending):
        waits = f"pending: {result.reason} The write is spooled, and a later command will send it."
        return emit(result, as_json, lambda: waits)
    emit(result, as_json, lambda: receipt_text(result))
    if any(item.outcome is Outcome.DECLINED for item in result.items):
        raise typer.Exit(1)
    return None


def _located(grove: CommandSession, id: str, project: str | None) -> str:
    return grove.read_record(id, project, lambda scope: grove.client.history(id, project=scope)).id


def _corrections(
    grove: CommandSession,
    id: str,
    project: str | None,
    given: dict[str, Any],
    common: dict[str, Any],
) -> list[dict[str, Any]]:
    try:
        record = grove.read_record(id, project, lambda scope: grove.client.get(id, project=scope))
    except DaemonUnreachable as error:
        raise DaemonUnreachable(
            f"{error} With --revision, the correction can be spooled."
        ) from None
    latest = max(record.set_by.values(), default=1)
    by_revision: dict[int, dict[str, Any]] = {}
    for name, value in given.items():
        by_revision.setdefault(record.set_by.get(name, latest), {})[name] = value
    guard = {"id": record.id, "expected_revision": record.revision}
    changes = [common | guard | nest(part) | {"corrects": n} for n, part in by_revision.items()]
    if common["valid_from"] and "status" not in given:
        # The date is that of the record's present state, whichever revisions set the other fields.
        redating = common | guard | {"corrects": record.set_by.get("status", latest)}
        return [*(change | {"valid_from": None} for change in changes), redating]
    return changes


def _attributes(pairs: list[str]) -> dict[str, str]:
    if bad := next((pair for pair in pairs if "=" not in pair), None):
        raise InvalidInput(f"Write --attribute as NAME=VALUE, not {bad!r}.")
    return {f"attributes.{name}": value for name, _, value in (p.partition("=") for p in pairs)}


def _write(
    grove: CommandSession, changes: list[dict[str, Any]], project: str | None, as_json: bool
) -> None:
    present = [{k: v for k, v in change.items() if v is not None} for change in changes]
    scope = grove.here(project or project_of(changes[0]["id"]))
    report(
        grove.connection.write({"project": scope, "changes": present}, by_person=at_a_terminal()),
        as_json,
    )
