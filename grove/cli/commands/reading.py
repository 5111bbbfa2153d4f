"""Commands that ask, and that show records."""

import json
from itertools import islice
from typing import Annotated

import typer

from grove.cli.common import (
    READING,
    CommandSession,
    Everywhere,
    Json,
    KnownAt,
    Project,
    RecordId,
    ValidAt,
    app,
    emit,
    session,
    table,
)
from grove.client.lookup import look_up
from grove.core.conversation_text import conversation_text
from grove.core.ontology import Ontology
from grove.core.records import Record
from grove.core.rendering import answer_text, change_text, evidence_text, one_line, ontology_text
from grove.core.schemas.history import History
from grove.core.schemas.reads import RecordList, TurnPage
from grove.core.turns import Turn

NOTHING = "Memory holds nothing on that."


@app.command(rich_help_panel=READING)
def recall(
    query: list[str],
    project: Project = None,
    everywhere: Everywhere = False,
    limit: int = 10,
    max_tokens: int = 1_500,
    valid_at: ValidAt = None,
    known_at: KnownAt = None,
    retracted: Annotated[
        bool, typer.Option("--retracted", help="Include retracted records.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Find the records and turns that bear on a query. No model is called."""
    with session() as grove:
        found = grove.read(
            project,
            everywhere,
            lambda scope: grove.client.recall(
                " ".join(query),
                project=scope,
                limit=limit,
                max_tokens=max_tokens,
                valid_at=valid_at,
                known_at=known_at,
                retracted=retracted,
            ),
        )
    emit(found, as_json, lambda: found.text or NOTHING)


@app.command(rich_help_panel=READING)
def ask(
    question: list[str],
    project: Project = None,
    everywhere: Everywhere = False,
    valid_at: ValidAt = None,
    known_at: KnownAt = None,
    as_json: Json = False,
) -> None:
    """Ask the memory agent, which answers with sources. With no model, this is recall."""
    with session() as grove:
        answer = grove.read(
            project,
            everywhere,
            lambda scope: grove.client.ask(
                " ".join(question), project=scope, valid_at=valid_at, known_at=known_at
            ),
        )
    emit(answer, as_json, lambda: answer_text(answer) or NOTHING)


@app.command(rich_help_panel=READING)
def show(
    id: Annotated[
        str, typer.Argument(metavar="ID", help="Such as decision:retry-policy, or a short id.")
    ],
    project: Project = None,
    valid_at: ValidAt = None,
    known_at: KnownAt = None,
    revision: Annotated[int | None, typer.Option(help="As it stood after this revision.")] = None,
    as_json: Json = False,
) -> None:
    """Show a record with its evidence and its links, or a turn, or a conversation."""
    id = id.strip("[]")
    with session() as grove:

        def read(scope: str | None) -> Record:
            return grove.client.get(
                id, project=scope, valid_at=valid_at, known_at=known_at, revision=revision
            )

        found = look_up(
            grove.connection,
            id,
            lambda: grove.read_record(id, project, read),
            project=project and grove.here(project),
        )
        if isinstance(found, Record):
            emit(found, as_json, lambda: _record_text(grove, found))
        elif isinstance(found, TurnPage):
            emit(found.turns[0], as_json, lambda: _turn_text(grove, found.turns[0]))
        else:
            emit(found, as_json, lambda: conversation_text(found, grove.settings.zone))


@app.command(rich_help_panel=READING)
def history(id: RecordId, project: Project = None, as_json: Json = False) -> None:
    """Show every revision of a record: when it was true, and when Grove learned it."""
    with session() as grove:
        found = grove.read_record(
            id, project, lambda scope: grove.client.history(id, project=scope)
        )
        emit(found, as_json, lambda: _history_text(grove, found))


@app.command("list", rich_help_panel=READING)
def list_records(
    type: str | None = None,
    status: str | None = None,
    standing: Annotated[str | None, typer.Option(help="Default: all but retracted.")] = None,
    verb: Annotated[str | None, typer.Option(help="Only records with such a link.")] = None,
    active: Annotated[bool | None, typer.Option("--active/--inactive")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Default: all.")] = None,
    project: Project = None,
    everywhere: Everywhere = False,
    valid_at: ValidAt = None,
    known_at: KnownAt = None,
    as_json: Json = False,
) -> None:
    """List records."""
    with session() as grove:

        def read(scope: str | None) -> list[Record]:
            records = grove.client.records(
                project=scope,
                type=type,
                status=status,
                standing=standing,
                verb=verb,
                active=active,
                valid_at=valid_at,
                known_at=known_at,
            )
            return list(islice(records, limit))

        found = RecordList(records=grove.read(project, everywhere, read))
    rows = [(r.id, r.status, r.standing, r.basis, r.title) for r in found.records]
    emit(found, as_json, lambda: table(rows) or "No records.")


@app.command(rich_help_panel=READING)
def schema(as_json: Json = False) -> None:
    """Show the ontology: types, statuses and verbs."""
    with session() as grove:
        ontology = grove.call("GET", "/v1/schema", Ontology)
    emit(ontology, as_json, lambda: ontology_text(ontology))


def _record_text(grove: CommandSession, record: Record) -> str:
    check = record.verify
    facts = [
        ("status", record.status and f"{record.status}, since {grove.time(record.state_from)}"),
        ("standing", ", ".join([record.standing, *record.flags])),
        ("basis", record.basis),
        ("reason", record.reason),
        ("replaced by", record.replaced_by),
        ("valid from", grove.time(record.valid_from)),
        ("valid to", record.valid_to and grove.time(record.valid_to)),
        ("revision", f"{record.revision}, recorded {grove.time(record.recorded_at)}"),
        ("aliases", ", ".join(record.aliases)),
        ("check at", check and check.locator),
        ("check due", check and check.due and grove.time(check.due)),
        ("check found", check and check.finding),
        ("run", record.run),
        *(
            (name, json.dumps(value, ensure_ascii=False))
            for name, value in record.attributes.items()
        ),
        *(("link", f"{link.from_} {link.verb} {link.to}") for link in record.links),
        *(("evidence", evidence_text(evidence)) for evidence in record.evidence),
    ]
    parts = [
        f"{record.id}\n{one_line(record.title)}",
        record.body,
        table([f for f in facts if f[1]]),
    ]
    return "\n\n".join(filter(None, parts))


def _turn_text(grove: CommandSession, turn: Turn) -> str:
    facts = [
        ("said by", turn.role if turn.speaker == turn.role else f"{turn.speaker}, {turn.role}"),
        ("at", grove.time(turn.at)),
        ("about", turn.detail.question),
        ("conversation", f"{turn.conversation}, in {turn.project}"),
        ("source", f"{turn.source.path}:{turn.source.line}"),
    ]
    return "\n\n".join([turn.id, turn.text, table([fact for fact in facts if fact[1]])])


def _history_text(grove: CommandSession, found: History) -> str:
    rows: list[tuple[object, ...]] = [
        ("rev", "true from", "recorded", "basis", "outcome", "change")
    ]
    rows += [
        (
            revision.revision
            if revision.subject == found.id
            else f"{revision.subject}#{revision.revision}",
            grove.time(revision.valid_from or revision.said_at),
            grove.time(revision.recorded_at),
            revision.basis,
            "withdrawn" if revision.withdrawn else revision.outcome,
            change_text(revision),
        )
        for revision in (*found.revisions, *found.links)
    ]
    return f"{found.id}\n{table(rows)}"
