"""`grove conversations`."""

from typing import Annotated

import typer

from grove.cli.common import READING, Everywhere, Json, Project, app, emit, session, table
from grove.core.conversation_text import conversation_counts
from grove.core.schemas.conversations import ConversationList


@app.command(rich_help_panel=READING)
def conversations(
    limit: Annotated[int, typer.Option(min=1, max=1_000)] = 100,
    after: Annotated[str | None, typer.Option(help="From the end of the page before.")] = None,
    project: Project = None,
    everywhere: Everywhere = False,
    as_json: Json = False,
) -> None:
    """List conversations, newest first. `grove show ID` opens one."""
    with session() as grove:

        def read(scope: str | None) -> ConversationList:
            request = {"project": scope, "limit": limit, "after": after}
            return grove.call("GET", "/v1/conversations", ConversationList, request)

        found = grove.read(project, everywhere, read)
        several = len({conversation.project for conversation in found.conversations}) > 1
        rows = []
        for conversation in found.conversations:
            counts = ", ".join(conversation_counts(conversation))
            where = [conversation.project] * several + [conversation.branch or ""]
            title = f"{conversation.title} ({counts})" if counts else conversation.title
            rows.append((conversation.short_id, grove.time(conversation.ended_at), *where, title))
    more = f"\nThere are more: add --after {found.next}" if found.next else ""
    emit(found, as_json, lambda: table(rows) + more or "No conversations.")
