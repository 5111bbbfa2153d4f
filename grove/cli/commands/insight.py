"""`grove why`, `changes`, `audit` and `query`."""

import json
from typing import Annotated

import typer

from grove.cli.common import (
    OPERATING,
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
    moment_or_age,
    session,
    standard_input,
    table,
)
from grove.core.rendering import change_text, evidence_text, one_line
from grove.core.schemas.insight import Audit, Changes, Lineage, QueryResult, Step


@app.command(rich_help_panel=READING)
def why(
    id: RecordId,
    downstream: Annotated[bool, typer.Option("--downstream", help="What rests on it.")] = False,
    project: Project = None,
    valid_at: ValidAt = None,
    known_at: KnownAt = None,
    as_json: Json = False,
) -> None:
    """Walk from a claim down to the turns that it quotes."""
    request = {"downstream": downstream, "valid_at": valid_at, "known_at": known_at}
    with session() as grove:
        found = grove.read_record(
            id,
            project,
            lambda scope: grove.call(
                "GET", "/v1/why/{id}", Lineage, request | {"project": scope}, id=id
            ),
        )
        lines = [line for step in found.steps for line in _step_lines(grove, step, downstream)]
    lines += ["Nothing rests on it."] * (downstream and len(found.steps) == 1)
    emit(found, as_json, lambda: "\n".join(lines + ["… and more."] * found.truncated))


@app.command(rich_help_panel=READING)
def changes(
    since: Annotated[str, typer.Option(help="A date, a time, or an age such as 2h or 7d.")] = "1d",
    limit: int = 200,
    project: Project = None,
    everywhere: Everywhere = False,
    as_json: Json = False,
) -> None:
    """Show what was added and what was revised."""
    request = {"since": moment_or_age(since), "limit": limit}
    with session() as grove:
        found = grove.read(
            project,
            everywhere,
            lambda scope: grove.call("GET", "/v1/changes", Changes, request | {"project": scope}),
        )
        emit(found, as_json, lambda: _changes_text(grove, found))


@app.command(rich_help_panel=OPERATING)
def audit(project: Project = None, everywhere: Everywhere = False, as_json: Json = False) -> None:
    """Measure whether the graph is connected, evidenced and being revisited."""
    with session() as grove:
        found = grove.read(
            project,
            everywhere,
            lambda scope: grove.call("GET", "/v1/audit", Audit, {"project": scope}),
        )
    week = found.seven_days
    rows = [
        ("records", f"{found.records:,} (and {found.retracted:,} retracted)"),
        ("links", f"{found.links:,}, or {found.links_per_record:.2f} a record"),
        ("isolated", f"{found.isolated:,} ({found.isolated_share:.0%})"),
        ("by type", ", ".join(f"{name} {count:,}" for name, count in found.by_type.items())),
        ("by verb", ", ".join(f"{name} {count:,}" for name, count in found.by_verb.items())),
        ("no checked quote", f"{found.unchecked:,}"),
        ("overdue checks", f"{found.overdue:,}"),
        ("open disputes", f"{found.disputes:,}"),
        ("in seven days", f"{week.created:,} records created"),
        ("", f"{week.revisited:,} revisited more than an hour after their creation"),
        ("", f"{week.late_links:,} new links between records over an hour old"),
    ]
    emit(found, as_json, lambda: table(rows))


@app.command(rich_help_panel=READING)
def query(
    text: Annotated[str, typer.Argument(metavar="QUERY", help="Or - for standard input.")],
    limit: Annotated[int, typer.Option(help="Rows at most.")] = 100,
    seconds: Annotated[float, typer.Option(help="The time limit.")] = 5,
    as_json: Json = False,
) -> None:
    """Run read-only SQL on SQLite, or read-only Cypher on Neo4j."""
    request = {
        "query": standard_input() if text == "-" else text,
        "limit": limit,
        "seconds": seconds,
    }
    with session() as grove:
        found = grove.call("POST", "/v1/query", QueryResult, request, seconds=90)
    rows = [
        [c if isinstance(c, str) else json.dumps(c, ensure_ascii=False) for c in row]
        for row in found.rows
    ]
    more = f"\n… cut at {limit} rows; raise --limit." * found.truncated
    emit(found, as_json, lambda: table([found.columns, *rows]) + more)


def _step_lines(grove: CommandSession, step: Step, downstream: bool) -> list[str]:
    record, indent = step.record, "  " * step.depth
    marks = ", ".join(filter(None, [record.status, record.basis, record.standing, *record.flags]))
    via = f"({step.via.verb}) " if step.via else ""
    lines = [f"{indent}{via}{record.id}: {one_line(record.title)} [{marks}]"]
    turns = {turn.id: turn for turn in step.turns}
    for evidence in [] if downstream else record.evidence:
        lines.append(f"{indent}  | {evidence_text(evidence)}")
        if turn := turns.get(evidence.locator or ""):
            where = one_line(f"{turn.source.path}:{turn.source.line}")
            lines.append(f"{indent}  |   {turn.role}, {grove.time(turn.at)}, {where}")
    return lines


def _changes_text(grove: CommandSession, found: Changes) -> str:
    sections: dict[str, list[tuple[object, ...]]] = {
        "Added": [(r.id, r.status, r.title) for r in found.added],
        "Revised": [(r.id, v.outcome, change_text(v)) for r in found.revised for v in r.revisions],
        "Links": [("", link.outcome, change_text(link)) for link in found.links],
    }
    texts = [f"{name}\n{table(rows)}" for name, rows in sections.items() if rows]
    more = ["… and more; raise --limit."] * found.truncated
    return "\n\n".join(texts + more) or f"Nothing has changed since {grove.time(found.since)}."
