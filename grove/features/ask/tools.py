"""What the memory agent may do: read, as its caller, at the question's times."""

from collections.abc import Iterable
from datetime import tzinfo

from grove.core.callers import Caller
from grove.core.errors import InvalidInput, NotFound
from grove.core.records import Record
from grove.core.rendering import clipped, day, history_text, record_text, turn_text, wrapped
from grove.core.schemas.reads import NeighboursRequest, Scope
from grove.core.schemas.recollection import RecallRequest, Recollection
from grove.core.validation import storable
from grove.core.values import Flag, Standing
from grove.graph import Graph
from grove.graph.graphs import Graphs
from grove.graph.history import history
from grove.graph.listing import get_record, neighbours
from grove.graph.turns import turns_around
from grove.llm.provider import Tool, ToolCall, ToolResult
from grove.recall.recaller import Recaller

_RESULT_CHARACTERS = 12_000
_TOOLS = {
    "search": ("query", "Search records and past conversations."),
    "get": ("id", "Read one record in full, with its quotes."),
    "neighbours": ("id", "Read the records that are linked to this one."),
    "history": ("id", "Read every revision of a record: what changed, when and why."),
    "turns": ("id", "Read the conversation around a turn, given the turn's id."),
}


def _one_string(argument: str) -> dict[str, object]:
    return {
        "type": "object",
        "properties": {argument: {"type": "string"}},
        "required": [argument],
        "additionalProperties": False,
    }


class AskTools:
    """The tools of one question. They note what they showed, to check citations by."""

    definitions = tuple(
        Tool(name, description, _one_string(argument))
        for name, (argument, description) in _TOOLS.items()
    )

    def __init__(
        self, graphs: Graphs, recaller: Recaller, caller: Caller, scope: Scope, zone: tzinfo
    ) -> None:
        self.retrieved: set[str] = set()
        self.doubtful: set[str] = set()
        self.setting = ""
        self._graphs = graphs
        self._recaller = recaller
        self._caller = caller
        self._scope = scope
        self._zone = zone

    def recall(self, query: str, *, generous: bool = False) -> Recollection:
        request = RecallRequest(
            query=query[:200_000], **({"max_tokens": 4_000, "limit": 20} if generous else {})
        )
        with self._graphs.open(self._caller, self._scope) as graph:
            found = self._recaller.recall(graph, request)
            self.setting = f"Memory is read as of {day(graph.valid_at, self._zone)}."
        self.retrieved.update(found.shown)
        self.doubtful.update(found.to_verify)
        return found

    def answer(self, call: ToolCall) -> ToolResult:
        """A mistaken call gets an error that the model can act on."""
        try:
            return ToolResult(call.id, self._run(call.name, call.arguments))
        except (InvalidInput, NotFound) as error:
            return ToolResult(call.id, str(error), is_error=True)

    def _run(self, name: str, arguments: object) -> str:
        if name not in _TOOLS:
            raise InvalidInput(f"There is no such tool. Use one of: {', '.join(_TOOLS)}.")
        value = arguments.get(_TOOLS[name][0]) if isinstance(arguments, dict) else None
        if not isinstance(value, str):
            raise InvalidInput(f"Give {_TOOLS[name][0]!r} as a string.")
        if name == "search":
            return self.recall(storable(value)).text or "Nothing found."
        with self._graphs.open(self._caller, self._scope) as graph:
            text = self._read(graph, name, storable(value))
        return wrapped(clipped(text, _RESULT_CHARACTERS))

    def _read(self, graph: Graph, name: str, target: str) -> str:
        if name == "turns":
            turns = turns_around(graph, target, 3)
            self.retrieved.update(turn.id for turn in turns)
            return "\n".join(turn_text(turn, self._zone, 1_500) for turn in turns)
        if name == "neighbours":
            found = neighbours(graph, target, NeighboursRequest(limit=15)).records
            return self._records(found, quotes=1) or "It has no links."
        record = get_record(graph, target)
        text = self._records([record], quotes=5)
        return history_text(history(graph, record.id), self._zone) if name == "history" else text

    def _records(self, records: Iterable[Record], quotes: int) -> str:
        texts = []
        for record in records:
            self.retrieved.add(record.id)
            if set(record.flags) - {Flag.CORRECTED} or record.standing is Standing.DISPUTED:
                self.doubtful.add(record.id)
            texts.append(record_text(record, self._zone, quotes=quotes))
        return "\n".join(texts)
