"""`grove status` and `grove failures`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from grove.cli.common import OPERATING, CommandSession, Json, app, emit, session, table
from grove.core.callers import GROVE
from grove.core.errors import InvalidInput, StoreUnavailable
from grove.core.failures import Failure, FailureList, Remedied
from grove.core.schemas.status import Status
from grove.local.missed_hooks import missed_hooks


@app.command(rich_help_panel=OPERATING)
def status(as_json: Json = False) -> None:
    """Show health, counts, backlogs and spending."""
    with session() as grove:
        found = grove.client.status()
        if grove.connection.settings.url:
            found = _with_missed_hooks(found, grove.connection.settings.home)
        emit(found, as_json, lambda: _status_text(grove, found))
    if found.turns is None:
        raise StoreUnavailable(found.problems[0])


@app.command(rich_help_panel=OPERATING)
def failures(
    action: Annotated[Literal["list", "retry", "skip"], typer.Argument()] = "list",
    ids: Annotated[list[str] | None, typer.Argument(help="Failure ids, or `all`.")] = None,
    skipped: Annotated[bool, typer.Option("--skipped", help="List skipped ones too.")] = False,
    as_json: Json = False,
) -> None:
    """List what failed and what to do about it; retry or skip it."""
    with session() as grove:
        found = grove.call("GET", "/v1/failures", FailureList, {"skipped": skipped})
        if action == "list":
            texts = [_failure_text(grove, failure) for failure in found.failures]
            return emit(found, as_json, lambda: "\n\n".join(texts) or "No open failures.")
        if not ids:
            raise InvalidInput(f"Name the failures: `grove failures {action} ID...`, or `all`.")
        done = [
            grove.call(
                "POST", "/v1/failures/{id}", Remedied, {"action": action}, id=id, seconds=None
            )
            for id in ([failure.id for failure in found.failures] if ids == ["all"] else ids)
        ]
    results = {"results": [item.model_dump(mode="json") for item in done]}
    return emit(results, as_json, lambda: "\n".join(map(_remedy_text, done)) or "No open failures.")


def _with_missed_hooks(found: Status, home: Path) -> Status:
    """A daemon elsewhere cannot know of this machine's."""
    recent, earlier = missed_hooks(home)
    if not {*recent, *earlier}.isdisjoint([*found.problems, *found.notes]):
        return found  # the daemon shares this home
    update = {
        "health": "degraded" if recent and found.health == "ok" else found.health,
        "problems": [*found.problems, *recent],
        "notes": [*found.notes, *earlier],
    }
    return found.model_copy(update=update)


def _status_text(grove: CommandSession, found: Status) -> str:
    daemon = grove.connection.daemon()
    rows: list[tuple[str, object]] = [
        ("health", found.health),
        ("daemon", daemon.url if daemon else "not running"),
        ("store", found.store),
    ]
    if sizes := found.store_bytes:
        parts = ", ".join(f"{_megabytes(size)} {part}" for part, size in sizes.items())
        rows.append(("size", f"{_megabytes(sum(sizes.values()))} MB: {parts}"))
    if (backlog := found.backlog) and (model := found.model):
        spent = f"{model.tokens_today:,} of {model.daily_tokens:,} tokens today"
        rows += [
            ("holds", f"{found.turns:,} turns, {found.records:,} records, {found.links:,} links"),
            ("waiting", f"{found.inbox} in the inbox, {found.failures} failure(s)"),
            (
                "backlog",
                f"{backlog.capture:,} bytes to read, {backlog.embed:,} items to embed, "
                f"{backlog.interpret:,} turns to interpret",
            ),
            ("lag", f"{found.lag_seconds:,.0f} s"),
            ("model", f"{model.name}, {spent}" if model.name else "none"),
            ("search", found.search),
            *(
                (name, f"last success {grove.time(s.last_success)}")
                for name, s in found.phases.items()
            ),
        ]
    rows += [("problem", text) for text in found.problems] + [
        ("note", text) for text in found.notes
    ]
    return table(rows)


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f}"


def _failure_text(grove: CommandSession, failure: Failure) -> str:
    rows = [
        ("where", f"{failure.source}:{failure.line}" if failure.line else failure.source),
        ("cause", failure.error),
        ("attempts", f"{failure.attempts}, the last {grove.time(failure.last_at)}"),
        ("next retry", failure.next_retry and grove.time(failure.next_retry)),
        (
            "skipped",
            failure.skipped_at and f"{grove.time(failure.skipped_at)} by {failure.skipped_by}",
        ),
        ("what to do", not failure.skipped_at and failure.next_step),
        ("why", failure.skipped_by == GROVE.token and failure.next_step),
    ]
    return f"{failure.id}  {failure.phase}\n" + table([("", *row) for row in rows if row[1]])


def _remedy_text(done: Remedied) -> str:
    if done.action == "skip":
        return f"{done.id}: skipped."
    if done.failure is None:
        return f"{done.id}: cured."
    if done.failure.skipped_at:
        return f"{done.id}: not cured, and closed. {done.failure.next_step}"
    if done.failure.next_retry:
        return f"{done.id}: queued for its phase's next run."
    return f"{done.id}: failed again: {done.failure.error}"
