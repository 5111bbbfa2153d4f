"""`grove inbox`: a person's review of proposals, disputes and merges."""

from typing import Annotated, Any, Literal

import typer

from grove.cli.common import (
    WRITING,
    CommandSession,
    Everywhere,
    Json,
    Project,
    app,
    at_a_terminal,
    emit,
    say,
    session,
)
from grove.core.changes import Receipt
from grove.core.errors import InvalidInput
from grove.core.records import Inbox, InboxItem
from grove.core.rendering import claim_text, evidence_text, one_line, receipt_text


@app.command(rich_help_panel=WRITING)
def inbox(
    action: Annotated[
        Literal["list", "review", "accept", "reject"],
        typer.Argument(help="`review` asks about each item in turn."),
    ] = "list",
    ids: Annotated[list[str] | None, typer.Argument(help="Item ids, or `all`.")] = None,
    kind: Literal["proposal", "dispute", "merge", "project_merge"] | None = None,
    title: Annotated[str | None, typer.Option(help="Accept with this title.")] = None,
    body: Annotated[str | None, typer.Option(help="Accept with this body.")] = None,
    status: Annotated[str | None, typer.Option(help="Accept with this status.")] = None,
    reason: str | None = None,
    project: Project = None,
    everywhere: Everywhere = False,
    as_json: Json = False,
) -> None:
    """List what waits for you, and accept, edit or reject it."""
    with session() as grove:

        def waiting() -> list[InboxItem]:
            found = grove.read(
                project,
                everywhere,
                lambda scope: grove.call("GET", "/v1/inbox", Inbox, {"project": scope}),
            )
            return [item for item in found.items if kind in (None, item.kind)]

        if action == "review":
            return _one_at_a_time(grove, waiting())
        if action != "list" and not ids:
            raise InvalidInput(f"Name the items: `grove inbox {action} ID...`, or `all`.")
        items = waiting() if action == "list" or ids == ["all"] else None
        if action == "list" or items == []:
            text = "\n\n".join(map(_item_text, items or [])) or "The inbox is empty."
            return emit(Inbox(items=items or []), as_json, lambda: text)
        edit = {k: v for k, v in {"title": title, "body": body, "status": status}.items() if v}
        chosen = [item.id for item in items] if items else ids or []
        receipt = _decide(grove, chosen, action, reason, edit)
        return emit(receipt, as_json, lambda: receipt_text(receipt))


def _one_at_a_time(grove: CommandSession, items: list[InboxItem]) -> None:
    if not at_a_terminal():
        raise InvalidInput("Review needs a terminal. Use `grove inbox accept` or `reject`.")
    for number, item in enumerate(items, start=1):
        say(f"\n{number} of {len(items)}: {_item_text(item)}")
        answer = typer.prompt("[a]ccept, [e]dit, [r]eject, [s]kip, [q]uit", "s").lower()[:1]
        if answer == "q":
            return
        if answer in ("a", "e", "r"):
            edit = _ask_for_edit(item) if answer == "e" else {}
            reason = typer.prompt("Reason", "", show_default=False) if answer == "r" else None
            decision = "reject" if answer == "r" else "accept"
            say(receipt_text(_decide(grove, [item.id], decision, reason, edit)))
    say("Nothing more waits.")


def _ask_for_edit(item: InboxItem) -> dict[str, str]:
    names = ("title", "body", "status") if item.op == "put" else ("valid_from",)
    answers = {
        name: typer.prompt(f"New {name} (Enter keeps it)", "", show_default=False) for name in names
    }
    return {name: answer for name, answer in answers.items() if answer}


def _decide(
    grove: CommandSession, ids: list[str], decision: str, reason: str | None, edit: dict[str, Any]
) -> Receipt:
    verdict = {"ids": ids, "decision": decision, "reason": reason or None, "edit": edit or None}
    return grove.call("POST", "/v1/inbox", Receipt, verdict)


def _item_text(item: InboxItem) -> str:
    is_of_projects = item.kind == "project_merge"
    asks = item.fields["title"] if is_of_projects else claim_text(item.op, item.fields)
    lines = [
        f"{item.id}  {item.kind} on {item.record}  ({item.basis}, by {item.author})",
        f"  asks:     {asks}",
        *(
            [f"  against:  {claim_text('holds', item.against_fields)}"]
            if item.against_fields
            else []
        ),
        f"  waits as: {one_line(item.reason)}",
        *(
            [f"  because:  {one_line(item.given_reason)}"]
            if item.given_reason not in ("", item.reason)
            else []
        ),
        *(f"  evidence: {evidence_text(evidence)}" for evidence in item.evidence),
    ]
    return "\n".join(lines)
