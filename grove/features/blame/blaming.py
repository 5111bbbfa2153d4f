"""Answers `blame`."""

import os

from grove.core.callers import Caller
from grove.core.conversation_summary import SUBAGENT, main_thread
from grove.core.errors import InvalidInput
from grove.core.schemas.blame import Blame, BlameRequest, LineCommit, Origin
from grove.core.turn_details import Commit
from grove.core.work import opening, request_text
from grove.features.blame.edits import FoundEdit, edits_of_file, edits_of_line
from grove.features.blame.matching import WantedLine
from grove.features.blame.reasons import Reasons
from grove.features.blame.rules import rules_about
from grove.features.blame.target import Target, find_target
from grove.features.blame.text import blame_text
from grove.graph import Graph
from grove.graph.conversations import conversations_of
from grove.graph.merge_proposals import proposals
from grove.local.file_hashes import file_text
from grove.local.git_blame import commit_of_line
from grove.phases.phase import Context

_FOR_A_LINE, _FOR_A_FILE = 3, 10  # origins
_MOST_RULES = 10
_REQUEST = 2_000  # characters


def blame(context: Context, caller: Caller, request: BlameRequest) -> Blame:
    with context.store.read() as tx:
        target = find_target(context.projects, tx, caller, request.project, request.path)
        reader = tx.merges.within(caller, target.project)
        own = Graph(tx, context.ontology, reader, project=target.project)
        graph = _with_likely_parts(context, own, caller)
        content = _content(target, request)
        number = target.line if request.line is None else request.line
        if number is None:
            _refuse_a_mistyped_line(target)
            found = edits_of_file(graph, target, content or "")
            origins = _origins(graph, found, None, request.limit or _FOR_A_FILE)
        else:
            origins = _origins_of_line(graph, target, content, number, request)
        is_anothers = request.project and not target.project
        rules = [] if is_anothers else rules_about(own, target.path)[:_MOST_RULES]
    answer = Blame(path=target.path, line=number, origins=origins, rules=rules)
    text = blame_text(answer, context.settings.zone, target.project)
    if content is None and _is_absent(target, target.path):
        text += "\nThe checkout has no file of that name."
    return answer.model_copy(update={"text": text})


def _with_likely_parts(context: Context, own: Graph, caller: Caller) -> Graph:
    """Other clones and gone worktrees are projects of their own until a person merges them."""
    tx, project = own.tx, own.project
    likely = proposals(context.projects, tx, caller, project) if project else []
    heads = [slug for item in likely for slug in (item.fields["into"], *item.fields["projects"])]
    members = [slug for head in heads for slug in tx.merges.members(head)]
    return Graph(tx, context.ontology, caller.within(*members), project=project) if likely else own


def _is_absent(target: Target, path: str) -> bool:
    return target.root is not None and not os.path.lexists(target.root / path)


def _refuse_a_mistyped_line(target: Target) -> None:
    path, _, ending = target.path.partition(":")
    if _is_absent(target, target.path) and not _is_absent(target, path):
        raise InvalidInput(f"{ending[:200]!r} is no line number. Write it as {path[:200]}:12.")


def _content(target: Target, request: BlameRequest) -> str | None:
    if request.content is not None:
        return request.content.removeprefix("\ufeff")
    if target.root and os.path.isdir(target.root / target.path):  # noqa: PTH112
        raise InvalidInput(f"{target.path[:200]!r} is a folder. Name a file in it.")
    return file_text(target.root, target.path) if target.root else None


def _origins_of_line(
    graph: Graph, target: Target, content: str | None, number: int, request: BlameRequest
) -> list[Origin]:
    name = repr(target.path[:200])
    if content is None and target.root:
        raise InvalidInput(f"There is no file {name} in {target.root} that Grove can read.")
    if content is None:
        raise InvalidInput(
            f"Grove has no checkout to read {name} in. Send the file's text as `content` or, "
            "with the daemon's own token, give the file's absolute path."
        )
    count = len(content.removesuffix("\n").split("\n")) if content else 0
    if not 1 <= number <= count:
        raise InvalidInput(f"{name} has {count} line(s), so there is no line {number}.")
    line, commit = WantedLine(content, number), request.commit
    if commit is None and target.root:
        fields = commit_of_line(target.root, target.path, number, line.text)
        commit = LineCommit.model_validate(fields) if fields else None
    found = edits_of_line(graph, target, content, line, commit)
    return _origins(graph, found, commit, request.limit or _FOR_A_LINE)


def _origins(
    graph: Graph, found: list[FoundEdit], by_git: LineCommit | None, limit: int
) -> list[Origin]:
    """One for each request, however many edits it led to."""
    reasons = Reasons(graph)
    origins: dict[tuple[str, str | None], Origin] = {}
    for each in found:
        edit, request = each.turn, reasons.request(each.turn)
        key = main_thread(edit), request.id if request else None
        if key in origins:
            continue
        conversation = conversations_of(graph, [edit]).get(edit.id)
        if by_git and not origins:
            commit: Commit | None = Commit(hash=by_git.hash, subject=by_git.subject)
        else:
            commit = reasons.commit(edit)
        origins[key] = Origin(
            conversation=edit.conversation.partition(SUBAGENT)[0],
            turn=edit.id,
            at=edit.at,
            request=opening(request_text(request), _REQUEST) if request else "",
            records=reasons.decisions(edit, each.path),
            request_turn=request.id if request else None,
            project=graph.tx.merges.head(edit.project, graph.caller),
            short_id=conversation.short_id if conversation else "",
            title=conversation.title if conversation else "",
            path=each.path,
            match=each.match,
            commit=commit,
        )
        if len(origins) == limit:
            break
    return list(origins.values())
