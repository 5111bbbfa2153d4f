"""`grove forget`."""

from typing import Annotated

import typer

from grove.cli.common import (
    WRITING,
    CommandSession,
    Json,
    app,
    at_a_terminal,
    emit,
    moment_or_age,
    say,
    session,
    standard_input,
    table,
)
from grove.core.schemas.forgetting import Forgotten

_SHOWN = 30


@app.command(rich_help_panel=WRITING)
def forget(
    ids: Annotated[list[str] | None, typer.Argument(help="Of records, links or turns.")] = None,
    conversation: str | None = None,
    project: Annotated[str | None, typer.Option(help="Alone, the whole project.")] = None,
    matching: Annotated[
        str | None, typer.Option(help="Text. With -, it is read from standard input.")
    ] = None,
    before: Annotated[str | None, typer.Option(help="A date, or an age such as 90d.")] = None,
    confirm: Annotated[
        bool, typer.Option("--confirm", "--yes", help="Erase without asking.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Erase for good, from every past too. It lists what would go first."""
    if matching == "-":
        matching = typer.prompt("Text", hide_input=True) if at_a_terminal() else standard_input()
    with session() as grove:
        request = {
            "ids": ids or None,
            "conversation": conversation,
            "project": project and grove.here(project),
            "matching": matching,
            "before": before and moment_or_age(before),
        }
        if not confirm:
            listed = grove.call("POST", "/v1/forget", Forgotten, request, seconds=None)
            emit(listed, as_json, lambda: _listing_text(grove, listed))
            if as_json or not any(dict(listed.counts).values()):
                return None
            if not (at_a_terminal() and typer.confirm("Erase these for good?")):
                return say("Nothing was erased. To erase them, add --confirm.")
        done = grove.call(
            "POST", "/v1/forget", Forgotten, request | {"confirm": True}, seconds=None
        )
    return emit(done, as_json, lambda: "\n".join([f"Erased {_counts_text(done)}", *done.notes]))


def _listing_text(grove: CommandSession, listed: Forgotten) -> str:
    kinds = [
        [
            ("turn", t.id, f"{t.project}, {grove.time(t.at)}, {t.source.path}:{t.source.line}")
            for t in listed.turns
        ],
        [("record", record, "goes whole") for record in listed.records],
        [("record", record, "loses some text or history") for record in listed.edited],
    ]
    rows = [row for kind in kinds for row in kind[:_SHOWN]]
    more = "… --json lists more." if any(len(kind) > _SHOWN for kind in kinds) else ""
    return "\n".join(
        filter(None, [table(rows), more, f"This would erase {_counts_text(listed)}", *listed.notes])
    )


def _counts_text(found: Forgotten) -> str:
    counts = found.counts
    return (
        f"{counts.turns:,} turn(s), {counts.records:,} record(s), "
        f"{counts.revisions:,} revision(s), and text in {counts.edited_revisions:,} more "
        f"revision(s) and {counts.receipts:,} receipt(s)."
    )
