"""Status, phases, failures, projects and tokens."""

from typing import Literal

from pydantic import Field

from grove.core.callers import Caller
from grove.core.changes import Name
from grove.core.failures import FailureList, Remedied
from grove.core.projects import Project, ProjectList
from grove.core.schemas.reads import Limit
from grove.core.schemas.runs import PhaseName, Run, RunList
from grove.core.schemas.status import Status
from grove.core.schemas.tokens import NewToken, Token, TokenList, TokenRequest
from grove.core.values import Request
from grove.features.memory import Memory
from grove.features.routes.table import operation
from grove.phases.extract.merged import settle_merges
from grove.store.failures import list_failures


class FailuresRequest(Request):
    skipped: bool = False


class Remedy(Request):
    action: Literal["retry", "skip"]


class RunsRequest(Request):
    phase: PhaseName | None = None
    limit: Limit = 20


class MergeRequest(Request):
    from_: Name = Field(alias="from", description="A slug, a remote or a folder.")
    into: Name


class NewLocator(Request):
    locator: Name


@operation("GET", "/v1/status", "read")
def get_status(memory: Memory, caller: Caller) -> Status:
    """Health, counts, backlogs and spending."""
    return memory.health.status(caller)


@operation("POST", "/v1/phases/update", "write", all_projects=True)
def run_update(memory: Memory, caller: Caller) -> Run:
    """Captures all that is unread, extracts from it, then tries each pending batch once."""
    counts = {"captured": memory.scanner.scan()}
    if edited := memory.notes.scan():
        counts["notes"] = edited
    return memory.runner.run_now("update", counts)


@operation("POST", "/v1/phases/cleanup", "write", all_projects=True)
def run_cleanup(memory: Memory, caller: Caller) -> Run:
    """Cleans up the next region now."""
    return memory.runner.run_now("cleanup")


@operation("POST", "/v1/phases/consolidate", "write", all_projects=True)
def run_consolidate(memory: Memory, caller: Caller) -> Run:
    """Consolidates what has changed now."""
    return memory.runner.run_now("consolidate")


@operation("GET", "/v1/runs", "read", all_projects=True)
def list_runs(memory: Memory, caller: Caller, request: RunsRequest) -> RunList:
    """The phases' latest runs, newest first."""
    return RunList(runs=memory.runner.runs(request.phase, request.limit))


@operation("GET", "/v1/runs/{id}", "read", all_projects=True)
def get_run(memory: Memory, caller: Caller, id: str) -> Run:
    """One run: its trigger, what it looked at, its receipts, its model and its tokens."""
    return memory.runner.report(id)


@operation("GET", "/v1/failures", "read")
def get_failures(memory: Memory, caller: Caller, request: FailuresRequest) -> FailureList:
    """The open failures, and on request the skipped ones."""
    with memory.store.read() as tx:
        return FailureList(failures=list_failures(tx, caller, skipped=request.skipped))


@operation("POST", "/v1/failures/{id}", "write")
def remedy_failure(memory: Memory, caller: Caller, request: Remedy, id: str) -> Remedied:
    """Retries or skips a failure. A skip is recorded, and the turns stay searchable."""
    remedy = (
        memory.failure_actions.retry if request.action == "retry" else memory.failure_actions.skip
    )
    return remedy(caller, id)


@operation("GET", "/v1/projects", "read")
def list_projects(memory: Memory, caller: Caller) -> ProjectList:
    """The projects, with their locators."""
    with memory.store.read() as tx:
        return ProjectList(projects=memory.projects.visible(tx, caller))


@operation("POST", "/v1/projects/{id}", "admin", all_projects=True)
def add_locator(memory: Memory, caller: Caller, request: NewLocator, id: str) -> Project:
    """Gives a project another git remote or folder."""
    with memory.store.write() as tx:
        return memory.projects.add_locator(tx, caller, id, request.locator)


@operation("POST", "/v1/project-merges", "admin", all_projects=True)
def merge_projects(memory: Memory, caller: Caller, request: MergeRequest) -> Project:
    """Makes two projects one. Ids under the old slug still resolve."""
    with memory.store.write() as tx:
        project = memory.projects.merge(tx, caller, request.from_, request.into)
    settle_merges(memory.context)
    return project


@operation("DELETE", "/v1/project-merges/{id}", "admin", all_projects=True)
def unmerge_project(memory: Memory, caller: Caller, id: str) -> Project:
    """Takes the project of that slug out of the one that it was merged into."""
    with memory.store.write() as tx:
        project = memory.projects.unmerge(tx, caller, id)
    settle_merges(memory.context)
    return project


@operation("GET", "/v1/tokens", "admin", all_projects=True)
def list_tokens(memory: Memory, caller: Caller) -> TokenList:
    """The named tokens, without their secrets."""
    return TokenList(tokens=memory.tokens.all())


@operation("POST", "/v1/tokens", "admin", all_projects=True)
def create_token(memory: Memory, caller: Caller, request: TokenRequest) -> NewToken:
    """Makes a token. Its secret is in this answer and nowhere else."""
    return memory.tokens.create(caller, request)


@operation("DELETE", "/v1/tokens/{id}", "admin", all_projects=True)
def revoke_token(memory: Memory, caller: Caller, id: str) -> Token:
    """Revokes the token of that name, at once and on every daemon."""
    return memory.tokens.revoke(id)
