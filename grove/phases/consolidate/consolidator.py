"""Has the stronger model read a group of one project's records and draw conclusions."""

from collections.abc import Mapping, Sequence
from datetime import date, tzinfo
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, Field

from grove.core.records import Link, Record
from grove.llm.budget import TokenUsage
from grove.llm.model import Model, prompt
from grove.phases.shared.for_prompt import as_prompt, record_for_prompt, sizes_for

Shape = TypeVar("Shape", bound=BaseModel)
MOST_CLAIMS = 60
_TITLE = 300
_BODY = 4_000


class Conclusion(BaseModel):
    kind: Literal["contradiction", "pattern", "link"]
    records: list[str] = Field(max_length=MOST_CLAIMS, description="For a link: from, then to.")
    verb: str = ""
    title: str = Field(default="", max_length=_TITLE)
    body: str = Field(default="", max_length=_BODY)


class Conclusions(BaseModel):
    claims: list[Conclusion] = Field(max_length=MOST_CLAIMS)


class Point(BaseModel):
    text: str = Field(max_length=_BODY)
    records: list[str] = Field(max_length=MOST_CLAIMS)


class Points(BaseModel):
    claims: list[Point] = Field(max_length=MOST_CLAIMS)


class Rederived(BaseModel):
    holds: bool
    title: str = Field(default="", max_length=_TITLE)
    body: str = Field(default="", max_length=_BODY)


class Rederivation(BaseModel):
    claims: list[Rederived] = Field(max_length=1)


class Consolidator:
    """Asks the model what follows from a group of records."""

    def __init__(self, model: Model, zone: tzinfo, usage: TokenUsage) -> None:
        self._model = model
        self._zone = zone
        self._usage = usage
        self._sizes = sizes_for(model)

    def conclude(
        self,
        changed: Sequence[Record],
        nearby: Sequence[Record],
        links: Sequence[Link],
        verbs: Mapping[str, str],
    ) -> list[Conclusion]:
        return self._ask(
            "short" if self._model.is_small else "consolidate",
            Conclusions,
            verbs=verbs,
            changed=self._shown(changed),
            nearby=self._shown(nearby),
            links=[f"{link.from_} {link.verb} {link.to}" for link in links],
        ).claims

    def summarize(self, monday: date, records: Sequence[Record]) -> list[Point]:
        return self._ask("summary", Points, week=str(monday), records=self._shown(records)).claims

    def rederive(self, record: Record, sources: Sequence[Record]) -> Rederived | None:
        conclusion = self._shown([record])[0] | {"body": record.body[:_BODY]}
        reply = self._ask("rederive", Rederivation, record=conclusion, sources=self._shown(sources))
        return next(iter(reply.claims), None)

    def _shown(self, records: Sequence[Record]) -> list[dict[str, Any]]:
        return [record_for_prompt(record, self._zone, self._sizes) for record in records]

    def _ask(self, task: str, shape: type[Shape], **sections: Any) -> Shape:
        user = as_prompt(**sections)
        return self._model.structured(
            prompt(__package__, task), user, shape, self._usage, strong=True
        )
