"""The scenario files, and the checks that keep them fair to every system.

Never edit a request to make it pass. A scenario is written like this:

    - name: alcove-measured-again
      ability: correction
      history:
      - at: 2026-03-12
        turns:
        - Dan: The alcove for the fridge is 74 cm wide.    # a person, `agent` or `tool`
          then: [{put: "observation:alcove", title: Width of the alcove, body: It is 74 cm wide.}]
      - at: 2026-04-04
        turns:
        - Dan: I forgot the skirting boards when I measured. Make that 68 cm.
          then: [{put: "observation:alcove", body: It is 68 cm wide., corrects: 1}]
      request: What is the broadest refrigerator that we can buy?
      must: [68 cm]
      stale: [74 cm]    # others: must_not, missing, known, known_at, valid_at

`then` is the directive that the agent sends, quoting that turn. A link is `{link: "FROM VERB TO"}`.
"""

from datetime import date
from pathlib import Path
from typing import Any, Literal, Self

import yaml
from pydantic import BaseModel, ConfigDict, Field, model_validator

from bench.continuity.phrases import holds

FOLDER = Path(__file__).parent / "scenarios"
Ability = Literal["resume", "constraint", "correction", "evidence", "missing", "earlier"]


class Data(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Line(Data):
    """Written as `Speaker: text`, with the changes that the agent sent on hearing it as `then`."""

    speaker: str
    text: str
    then: list[dict[str, Any]] = []

    @model_validator(mode="before")
    @classmethod
    def _from_shorthand(cls, given: dict[str, Any]) -> dict[str, Any]:
        [speaker] = given.keys() - {"then"}
        return {"speaker": speaker, "text": given[speaker], "then": given.get("then", [])}


class Conversation(Data):
    at: date
    turns: list[Line]


class Scenario(Data):
    name: str
    ability: Ability
    history: list[Conversation] = Field(min_length=2)
    request: str
    known_at: date | None = None
    valid_at: date | None = None
    must: list[str] = Field(min_length=1)
    must_not: list[str] = []  # learned or true only after the time asked about
    stale: list[str] = []  # corrected since
    missing: list[str] = []  # in the request, and nowhere in the history
    known: list[str] = []  # in the request and in the history

    @model_validator(mode="after")
    def _quotes_its_history(self) -> Self:
        said = text_of(self.history)
        for phrase in (*self.must, *self.must_not, *self.stale, *self.known):
            if not holds(said, phrase):
                raise ValueError(f"{self.name}: nobody says {phrase!r}")
        if any(holds(self.request, phrase) for phrase in self.must):
            raise ValueError(f"{self.name}: the request gives the answer away")
        return self


class Project(Data):
    """Its scenarios share one history, so each is a distractor for the others."""

    project: str
    people: list[str]
    things: list[str]
    distractors: list[Conversation]
    scenarios: list[Scenario]


def load_projects() -> list[Project]:
    return [Project(**yaml.safe_load(path.read_bytes())) for path in sorted(FOLDER.glob("*.yaml"))]


def text_of(conversations: list[Conversation]) -> str:
    return "\n".join(line.text for each in conversations for line in each.turns)
