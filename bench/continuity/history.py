"""A project's whole history: its scenarios and distractors, among weeks of routine work."""

import json
import random
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import Any

import yaml

from bench.continuity.scenarios import Conversation, Line, Project
from grove.core.ids import slugify

ASKED_AT = datetime(2026, 6, 1, 9, tzinfo=UTC)
_ROUTINE = Path(__file__).parent / "routine.yaml"
_ROUTINE_DAYS = [date(2026, 3, 1) + timedelta(days=3 * n) for n in range(30)]
_EXCHANGES_A_DAY = 5
_ROLES = {"agent": "assistant", "tool": "tool"}
_BASES = {"agent": "inferred", "tool": "observed"}


@dataclass(frozen=True, slots=True)
class Session:
    project: str
    name: str
    at: datetime
    lines: list[Line]

    def log(self) -> str:
        """In the plain log format."""
        common = {"conversation": self.name, "project": self.project}
        messages = (
            {"role": _ROLES.get(line.speaker, "user"), "name": line.speaker, "content": line.text}
            | {"timestamp": (self.at + timedelta(minutes=minute)).isoformat()}
            for minute, line in enumerate(self.lines)
        )
        return "".join(json.dumps(common | message) + "\n" for message in messages)

    def directives(self) -> list[list[dict[str, Any]]]:
        """The changes of each. They quote the turn, and name no turn id, as an agent knows none."""
        return [[_change(c, line) for c in line.then] for line in self.lines if line.then]


def sessions(project: Project) -> list[Session]:
    """Oldest first."""
    told = [each for scenario in project.scenarios for each in scenario.history]
    ordered = sorted([*_routine(project), *project.distractors, *told], key=lambda each: each.at)
    result: list[Session] = []
    for number, conversation in enumerate(ordered, start=1):
        earlier_today = sum(session.at.date() == conversation.at for session in result)
        at = datetime.combine(conversation.at, time(9 + earlier_today), UTC)
        name = f"{project.project}-{number}"
        result.append(Session(project.project, name, at, conversation.turns))
    return result


def _change(short: dict[str, Any], line: Line) -> dict[str, Any]:
    (op, subject), *fields = short.items()
    names = ("from", "verb", "to") if op == "link" else ("id",)
    return {
        "op": op,
        **dict(zip(names, subject.split(), strict=True)),
        **dict(fields),
        "basis": _BASES.get(line.speaker, "stated"),
        "evidence": [{"source": line.speaker, "quote": line.text}],
    }


def _routine(project: Project) -> list[Conversation]:
    templates, chance = yaml.safe_load(_ROUTINE.read_bytes()), random.Random(project.project)
    return [
        Conversation.model_validate(
            {
                "at": day,
                "turns": [
                    turn
                    for template in chance.sample(templates, _EXCHANGES_A_DAY)
                    for turn in _exchange(template, project, chance)
                ],
            }
        )
        for day in _ROUTINE_DAYS
    ]


def _exchange(
    template: dict[str, Any], project: Project, chance: random.Random
) -> list[dict[str, Any]]:
    (thing, other), (human, person) = (
        chance.sample(x, 2) for x in (project.things, project.people)
    )
    words = {"thing": thing, "other": other, "person": person, "n": chance.randint(2, 60)}
    turns: list[dict[str, Any]] = [
        {human if role == "human" else role: text.format(**words)}
        for role, text in template.items()
        if role != "kept"
    ]
    if kept := dict(template.get("kept", {})):
        kind, title = kept.pop("type"), kept["title"].format(**words)
        turns[-1]["then"] = [{"put": f"{kind}:{slugify(title)}", **kept, "title": title}]
    return turns
