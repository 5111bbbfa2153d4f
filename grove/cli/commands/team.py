"""`grove token` and `grove projects`."""

from typing import Annotated, Literal

import typer

from grove.cli.common import OPERATING, Json, app, emit, session, table, warn
from grove.core.callers import Access
from grove.core.errors import InvalidInput
from grove.core.projects import Project, ProjectList
from grove.core.schemas.tokens import NewToken, Token, TokenList


@app.command(rich_help_panel=OPERATING)
def token(
    action: Annotated[Literal["list", "create", "revoke"], typer.Argument()] = "list",
    name: Annotated[str | None, typer.Argument(help="It is recorded with every write.")] = None,
    access: Access = "write",
    project: Annotated[
        list[str] | None, typer.Option("--project", "-p", help="May be repeated. Default: all.")
    ] = None,
    owner: Annotated[str | None, typer.Option(help="Whose turns it reads. Default: NAME.")] = None,
    as_json: Json = False,
) -> None:
    """List, create or revoke named tokens."""
    if action != "list" and not name:
        raise InvalidInput(f"Name the token: `grove token {action} NAME`.")
    with session() as grove:
        if action == "create":
            request = {"name": name, "access": access, "projects": project or None, "owner": owner}
            new = grove.call("POST", "/v1/tokens", NewToken, request)
            warn("Grove keeps only a hash of this token, so copy it now.")
            return emit(new, as_json, lambda: new.token)
        if action == "revoke":
            old = grove.call("DELETE", "/v1/tokens/{id}", Token, id=name)
            return emit(old, as_json, lambda: f"Revoked {old.name}.")
        found = grove.call("GET", "/v1/tokens", TokenList)
    rows = [
        (t.name, t.owner, "revoked" if t.revoked_at else t.access, ", ".join(t.projects or ["all"]))
        for t in found.tokens
    ]
    heading = ("name", "owner", "access", "projects")
    return emit(found, as_json, lambda: table([heading, *rows]) if rows else "No named tokens.")


@app.command(rich_help_panel=OPERATING)
def projects(
    action: Annotated[Literal["list", "add", "merge", "unmerge"], typer.Argument()] = "list",
    slug: Annotated[str | None, typer.Argument()] = None,
    locator: Annotated[
        str | None, typer.Argument(help="A git remote or a folder; to merge into, also a slug.")
    ] = None,
    as_json: Json = False,
) -> None:
    """List projects, `add SLUG LOCATOR` to one, `merge FROM INTO`, or `unmerge FROM`."""
    if action == "add" and not (slug and locator):
        raise InvalidInput("Name both: `grove projects add SLUG LOCATOR`.")
    if action == "merge" and not (slug and locator):
        raise InvalidInput("Name both: `grove projects merge FROM INTO`.")
    if action == "unmerge" and (locator or not slug):
        raise InvalidInput("Name the slug that was merged: `grove projects unmerge FROM`.")
    with session() as grove:
        if action == "add":
            request = {"locator": grove.here(locator)}
            project = grove.call("POST", "/v1/projects/{id}", Project, request, id=slug)
        elif action == "merge":
            request = {"from": grove.here(slug), "into": grove.here(locator)}
            project = grove.call("POST", "/v1/project-merges", Project, request)
        elif action == "unmerge":
            project = grove.call("DELETE", "/v1/project-merges/{id}", Project, id=slug)
        if action != "list":
            return emit(project, as_json, lambda: _projects_text([project]))
        found = grove.call("GET", "/v1/projects", ProjectList)
    return emit(found, as_json, lambda: _projects_text(found.projects) or "No projects yet.")


def _projects_text(projects: list[Project]) -> str:
    rows = []
    for project in projects:
        rows.append((project.slug, ", ".join(project.locators)))
        if project.merged:
            rows.append(("", f"includes {', '.join(project.merged)}"))
    return table(rows)
