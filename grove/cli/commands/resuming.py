"""`grove resume` and `grove handoff`."""

from typing import Annotated

import typer

from grove.cli.commands.writing import report
from grove.cli.common import READING, WRITING, Everywhere, Json, Project, app, emit, session
from grove.client.here import branch_here
from grove.client.mirrors import checked_brief
from grove.core.errors import InvalidInput
from grove.core.handoffs import Handoff
from grove.core.schemas.briefs import BRIEF_TOKENS, Brief

Topic = Annotated[str | None, typer.Option(help="Keeps parallel lines of work apart.")]
_REPEATED = "May be repeated."


@app.command(rich_help_panel=READING)
def resume(
    project: Project = None,
    everywhere: Everywhere = False,
    topic: Annotated[str | None, typer.Option(help="Whose handoff. Default: the latest.")] = None,
    max_tokens: int = BRIEF_TOKENS,
    as_json: Json = False,
) -> None:
    """Show the last handoff, open work, standing decisions, and what needs checking."""
    options = {"topic": topic, "max_tokens": max_tokens}
    with session() as grove:
        if everywhere:
            brief = grove.call("GET", "/v1/resume", Brief, options)
        else:
            brief = checked_brief(grove.connection, project, options)
    emit(brief, as_json, lambda: brief.text or "There is nothing to resume.")


@app.command(rich_help_panel=WRITING)
def handoff(
    goal: Annotated[str, typer.Argument(help="What the work is for.")],
    next_steps: Annotated[list[str] | None, typer.Option("--next", help=_REPEATED)] = None,
    constraint: Annotated[list[str] | None, typer.Option(help=_REPEATED)] = None,
    discovery: Annotated[list[str] | None, typer.Option(help=_REPEATED)] = None,
    done: Annotated[list[str] | None, typer.Option(help=_REPEATED)] = None,
    file: Annotated[list[str] | None, typer.Option(help=_REPEATED)] = None,
    topic: Topic = None,
    project: Project = None,
    as_json: Json = False,
) -> None:
    """Leave a handoff for the next conversation. It replaces the last on its topic or branch."""
    if not goal.strip() or len(topic or "") > 500:
        raise InvalidInput("A handoff needs a goal, and a topic has at most 500 characters.")
    note = Handoff(
        goal=goal,
        next_steps=next_steps or [],
        constraints=constraint or [],
        discoveries=discovery or [],
        done=done or [],
        files=file or [],
        topic=topic or None,
    )
    with session() as grove:
        directive = {"project": grove.here(project), "changes": [note.change(branch_here(project))]}
        report(grove.connection.write(directive), as_json)
