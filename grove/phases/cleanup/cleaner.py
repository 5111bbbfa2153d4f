"""Has the model judge cleanup's candidates against later evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any, Literal

from pydantic import BaseModel, Field

from grove.core.errors import BadReply
from grove.core.records import Record
from grove.core.turns import Turn
from grove.llm.budget import TokenUsage
from grove.llm.model import Model, prompt
from grove.phases.shared.for_prompt import (
    Sizes,
    as_prompt,
    record_for_prompt,
    sizes_for,
    turn_for_prompt,
)

Question = Literal["stale", "due", "duplicate", "isolated"]
_ANSWERS: dict[Question, tuple[str, ...]] = {
    "stale": ("finished", "abandoned", "still_open"),
    "due": ("holds", "outdated"),
    "duplicate": ("same", "different"),
    "isolated": ("link",),
}


@dataclass(frozen=True, slots=True)
class Case:
    question: Question
    record: Record
    others: Sequence[Record] = ()
    turns: Sequence[Turn] = ()


class Ruling(BaseModel):
    case: int
    verdict: Literal[
        "finished", "abandoned", "still_open", "holds", "outdated", "same", "different", "link"
    ]
    turn: str = Field(default="", description="The id of the quoted turn.")
    quote: str = Field(default="", description="Words copied exactly from that turn.")
    source: str = Field(default="", description="A link's from end.")
    verb: str = ""
    target: str = Field(default="", description="A link's to end.")


class Rulings(BaseModel):
    claims: list[Ruling]


def judge(
    model: Model, cases: Sequence[Case], verbs: Mapping[str, str], zone: tzinfo, usage: TokenUsage
) -> list[tuple[Case, Ruling]]:
    numbered = dict(enumerate(cases, start=1))
    shown = [_case_for_prompt(n, case, zone, sizes_for(model)) for n, case in numbered.items()]
    system, user = prompt(__package__, "cleanup"), as_prompt(verbs=verbs, cases=shown)
    if model.is_small:  # it has one case, and is told of that question alone
        question = cases[0].question
        system = prompt(__package__, f"short_{question}")
        user = user if question == "isolated" else as_prompt(cases=shown)
    reply = model.structured(system, user, Rulings, usage)
    for ruling in reply.claims:
        case = numbered.get(ruling.case)
        if case is None or ruling.verdict not in _ANSWERS[case.question]:
            raise BadReply("The reply rules on what it was not asked, so none of it is used.")
    return [(numbered[ruling.case], ruling) for ruling in reply.claims]


def _case_for_prompt(number: int, case: Case, zone: tzinfo, sizes: Sizes) -> dict[str, Any]:
    return {
        "case": number,
        "question": case.question,
        "record": record_for_prompt(case.record, zone, sizes),
        "others": [record_for_prompt(record, zone, sizes) for record in case.others],
        "later_turns": [turn_for_prompt(turn, zone, sizes) for turn in case.turns],
    }
