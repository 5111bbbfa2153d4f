"""The memory agent: a bounded loop over read-only tools, whose citations code checks."""

import re

from grove.core.callers import Caller
from grove.core.errors import BadReply
from grove.core.redaction.text import redact
from grove.core.schemas.reads import Answer, AskRequest
from grove.core.settings import Settings
from grove.core.validation import storable
from grove.features.ask.tools import AskTools
from grove.graph.graphs import Graphs
from grove.llm.budget import TokenUsage
from grove.llm.model import Model, prompt
from grove.llm.provider import Message, ToolResults
from grove.recall.recaller import Recaller

MAX_CALLS = 6
_LAST_CALL = "That was the last look. Answer now from what you have."
# Anything in brackets that is shaped like a record's id or a turn's.
_CITED = re.compile(r" ?\[((?:[\w.-]+/)?[a-z_]+:[^\s\[\]][^\[\]\n]*|[0-9a-f]{12,})\](?!\()")


class Asker:
    """Answers a question in prose, by letting a model read the memory as the caller."""

    def __init__(
        self, model: Model, graphs: Graphs, recaller: Recaller, settings: Settings
    ) -> None:
        self._model = model
        self._graphs = graphs
        self._recaller = recaller
        self._zone = settings.zone
        self._reads_much = bool(model.name) and not settings.model.is_small

    def ask(self, caller: Caller, request: AskRequest) -> Answer:
        tools = AskTools(self._graphs, self._recaller, caller, request, self._zone)
        question, usage = redact(request.question), TokenUsage()
        seed = tools.recall(question, generous=self._reads_much)
        answer, citations = seed.text, seed.shown
        if self._model.name:
            opening = (
                f"{tools.setting}\nQuestion: {question}\n\n{seed.text or 'Search found nothing.'}"
            )
            answer, citations = _checked(
                redact(self._converse(opening, tools, usage)), tools.retrieved
            )
        return Answer(
            answer=answer,
            citations=citations,
            to_verify=list(
                dict.fromkeys([*seed.to_verify, *(c for c in citations if c in tools.doubtful)])
            ),
            unknown=seed.unknown,
            model=usage.model,
            tokens=usage.tokens,
        )

    def _converse(self, opening: str, tools: AskTools, usage: TokenUsage) -> str:
        # Only ever appended to: some models refuse a conversation whose past was edited.
        messages: list[Message] = [opening]
        for calls_left in reversed(range(MAX_CALLS)):
            reply = self._model.converse(
                prompt(__package__, "ask"), messages, tools.definitions, usage
            )
            if not reply.tool_calls:
                if not reply.text.strip():
                    raise BadReply("The model's answer was empty. Use recall, or ask again.")
                return str(storable(reply.text)).strip()
            results = [tools.answer(call) for call in reply.tool_calls]
            messages += [reply, ToolResults(results, _LAST_CALL if calls_left == 1 else "")]
        raise BadReply(
            f"The model gave no answer in {MAX_CALLS} calls. Use recall, or narrow the question."
        )


def _checked(answer: str, retrieved: set[str]) -> tuple[str, list[str]]:
    """Drops each citation of something that was never retrieved."""
    cited: dict[str, None] = {}

    def keep(match: re.Match[str]) -> str:
        names = [match[1]] if match[1] in retrieved else re.split(r"[,;]\s*", match[1])
        found = [full for name in names if (full := _retrieved_as(name.strip(), retrieved))]
        cited.update(dict.fromkeys(found))
        return "".join(f" [{full}]" for full in found)

    return _CITED.sub(keep, answer).strip(), list(cited)


def _retrieved_as(name: str, retrieved: set[str]) -> str | None:
    matches = [name] if name in retrieved else [r for r in retrieved if r.endswith(f"/{name}")]
    return matches[0] if len(matches) == 1 else None
