"""What each MCP tool does. All go through a Connection, so both transports act alike."""

from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import BaseModel

from grove.client.blaming import blame_here
from grove.client.connection import MODEL_SECONDS, USUAL_SECONDS, Connection
from grove.client.here import branch_here, project_here, read_here
from grove.client.lookup import look_up
from grove.client.mirrors import checked_brief, with_hashes
from grove.core.conversation_text import conversation_line, conversation_text
from grove.core.errors import InvalidInput, NotFound, UnknownProject
from grove.core.ids import is_link, project_of
from grove.core.ontology import Ontology
from grove.core.records import Record
from grove.core.rendering import (
    CLOSE,
    OPEN,
    answer_text,
    history_text,
    ontology_text,
    record_text,
    turn_text,
)
from grove.core.schemas.blame import Blame
from grove.core.schemas.briefs import Brief
from grove.core.schemas.conversations import ConversationList
from grove.core.schemas.history import History
from grove.core.schemas.reads import Answer, Neighbours, PendingBatch, RecordList, TurnPage
from grove.core.schemas.recollection import Recollection
from grove.core.short_ids import is_short_id
from grove.server.mcp import answers
from grove.server.mcp import arguments as given

Result = TypeVar("Result", bound=BaseModel)
_NOTHING = "Memory holds nothing on that."
_WALK_LIMIT = 1_000


class Toolbox:
    """Each tool returns plain text, or raises a GroveError.

    `in_folder`: the agent shares this process's working directory, which then gives the default
    project and the files to check. Otherwise the default is `project`, and no file is read.
    """

    def __init__(
        self, connection: Connection, *, in_folder: bool, project: str | None = None
    ) -> None:
        self._connection = connection
        self._settings = connection.settings
        self._zone = connection.settings.zone
        self._in_folder = in_folder
        self._project = project

    def recall(self, ask: given.Recall) -> str:
        found = self._read("POST", "/v1/recall", Recollection, ask.model_dump())
        if found.text:
            return _unwrapped(found.text)
        if found.records or found.turns:
            return "What memory holds on that does not fit. Raise max_tokens."
        return _NOTHING

    def ask(self, ask: given.Ask) -> str:
        answer = self._read("POST", "/v1/ask", Answer, ask.model_dump(), seconds=MODEL_SECONDS)
        return _unwrapped(answer_text(answer)) or _NOTHING

    def get(self, ask: given.Get) -> str:
        ids = list(dict.fromkeys(id.strip(" []") for id in [ask.id, *ask.ids] if id))
        if not ids:
            raise InvalidInput("Give an id, such as task:ship-billing, or several as ids.")
        if len(ids) == 1:
            return self._one(ids[0], ask)
        found, missing = [], []
        for id in ids:
            try:
                found.append(self._one(id, ask))
            except (NotFound, InvalidInput) as error:
                missing.append(str(error))
        if not found:
            raise NotFound(" ".join(dict.fromkeys(missing)))
        return "\n".join([*found, *missing])

    def list(self, ask: given.List) -> str:
        if ask.from_:
            return self._walk(ask.from_, ask)
        if ask.direction or ask.depth:
            raise InvalidInput("direction and depth belong to a walk. Give its start as from.")
        if ask.type in ("conversation", "conversations"):
            return self._conversations(ask)
        page = self._read("GET", "/v1/records", RecordList, ask.model_dump())
        lines = [answers.heading(record, self._zone) for record in page.records]
        links = [link for r in page.records for link in r.links if link.verb == ask.verb]
        lines += ["Links:", *dict.fromkeys(map(answers.link_line, links))] if links else []
        lines += [f'There are more: pass "after": "{page.next}".'] if page.next else []
        return "\n".join(lines) or "No record matches."

    def blame(self, ask: given.GetBlame) -> str:
        if self._in_folder and ask.project != given.ALL_PROJECTS:
            return blame_here(self._connection, ask.path, ask.project, ask.line, limit=None).text
        return self._read("POST", "/v1/blame", Blame, ask.model_dump()).text

    def schema(self, _: given.Nothing) -> str:
        return ontology_text(self._connection.call("GET", "/v1/schema", Ontology))

    def resume(self, ask: given.Resume) -> str:
        if self._in_folder and ask.project != given.ALL_PROJECTS:
            brief = checked_brief(self._connection, ask.project, {"topic": ask.topic})
        else:
            brief = self._read("GET", "/v1/resume", Brief, ask.model_dump())
        return _unwrapped(brief.text) or "There is nothing to resume."

    def pending(self, ask: given.ProjectArgument) -> str:
        batch = self._read("GET", "/v1/pending", PendingBatch, ask.model_dump())
        return answers.batch_text(batch, self._zone)

    def remember(self, directive: dict[str, Any]) -> str:
        named = directive.pop("project", None) or self._project
        if named == given.ALL_PROJECTS or not isinstance(named, str | None):
            raise InvalidInput('project: name one. A record for all projects has "shared": true.')
        if self._in_folder and not directive.get("batch"):
            directive = with_hashes(self._connection, directive, named)
            named = project_here(self._settings, named)
        scope = {"project": named} if named else {}
        return answers.write_result(self._connection.write(directive | scope))

    def handoff(self, note: given.LeaveHandoff) -> str:
        branch = branch_here(note.project or self._project) if self._in_folder else None
        return self.remember({"project": note.project, "changes": [note.change(branch)]})

    def _one(self, id: str, ask: given.Get) -> str:
        scope = ask.model_dump(include=set(given.AtTimes.model_fields))
        parts = []
        if not is_link(id):
            request = scope | {"revision": ask.revision}
            found = look_up(
                self._connection,
                id,
                lambda: self._read("GET", "/v1/records/{id}", Record, request, id),
                around=2 if ask.neighbours else 0,
            )
            if isinstance(found, TurnPage):
                return "\n".join(turn_text(turn, self._zone) for turn in found.turns)
            if not isinstance(found, Record):
                return conversation_text(found, self._zone)
            parts.append(answers.whole_record(found, self._zone))
        if ask.neighbours and not is_link(id):
            near = self._read("GET", "/v1/neighbours/{id}", Neighbours, scope, id)
            parts.append(f"Linked to [{near.id}]:" + ("" if near.records else " nothing."))
            parts += [record_text(record, self._zone) for record in near.records]
            parts += ["There are more: `list` can walk from it by verb."] * near.truncated
        if ask.history or is_link(id):
            history = self._read("GET", "/v1/history/{id}", History, scope, id)
            parts.append(history_text(history, self._zone))
        return "\n".join(parts)

    def _conversations(self, ask: given.List) -> str:
        request = ask.model_dump(include={"project", "limit", "after"})
        page = self._read("GET", "/v1/conversations", ConversationList, request)
        lines = [conversation_line(found, self._zone) for found in page.conversations]
        lines += [f'There are more: pass "after": "{page.next}".'] if page.next else []
        return "\n".join(lines) or "No conversation is stored."

    def _walk(self, start: str, ask: given.List) -> str:
        request = ask.model_dump(exclude={"from_", "type", "status", "after"})
        near = self._read(
            "GET", "/v1/neighbours/{id}", Neighbours, request | {"limit": _WALK_LIMIT}, start
        )
        matching = [
            record
            for record in near.records
            if ask.type in (None, record.type) and ask.status in (None, record.status)
        ]
        kept = {record.id: record for record in matching[: ask.limit]}
        links = [link for link in near.links if link.from_ in kept or link.to in kept]
        lines = [f"Reached from [{near.id}]:" + ("" if kept else " nothing.")]
        lines += [answers.heading(record, self._zone) for record in kept.values()]
        lines += ["Links:", *map(answers.link_line, links[: 2 * ask.limit])] if links else []
        if near.truncated or len(matching) > len(kept):
            lines.append("There are more: raise the limit, or narrow by verb, type or status.")
        return "\n".join(lines)

    def _read(
        self,
        method: str,
        path: str,
        result: type[Result],
        request: dict[str, Any],
        id: str | None = None,
        seconds: float = USUAL_SECONDS,
    ) -> Result:
        def read(project: str | None) -> Result:
            data = request | {"project": project}
            return self._connection.call(method, path, result, data, id=id, seconds=seconds)

        named = request["project"] or (id and project_of(id))
        if named == given.ALL_PROJECTS or (id and (is_link(id) or is_short_id(id))):
            return read(None)
        return self._read_here(named, read) if self._in_folder else read(named or self._project)

    def _read_here(self, named: str | None, read: Callable[[str | None], Result]) -> Result:
        try:
            return read_here(self._settings, named, read)
        except NotFound as error:
            if named or error.code != UnknownProject.code:
                raise
            raise UnknownProject(
                f"{error} Nothing is stored for this repository yet, and the first write makes it "
                f'a project. "project": "{given.ALL_PROJECTS}" reads all projects.'
            ) from None


def _unwrapped(text: str) -> str:
    """The server wraps every answer, once."""
    return text.removeprefix(f"{OPEN}\n").removesuffix(f"\n{CLOSE}")
