"""A history's labels, in the form that docs/evaluation.md describes."""

import re
from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel

_IGNORED = re.compile(r"[\s`*]+")


class Said(BaseModel):
    phrase: str


class Lasting(BaseModel):
    id: str
    said: list[Said]

    @property
    def phrases(self) -> list[str]:
        return [each.phrase for each in self.said]


class Question(BaseModel):
    question: str
    any_of: list[str]


class Reminder(BaseModel):
    keep: str
    prompt: str


class Labels(BaseModel):
    keep: list[Lasting]
    maybe: list[Said]
    questions: list[Question]
    reminders: list[Reminder]
    silent: list[str]

    @property
    def keep_phrases(self) -> list[str]:
        return [phrase for item in self.keep for phrase in item.phrases]

    @property
    def maybe_phrases(self) -> list[str]:
        return [each.phrase for each in self.maybe]


def labelled_histories(folder: Path) -> dict[str, Labels]:
    """Each `NAME.json` beside a `NAME.tar.xz`."""
    return {
        path.stem: Labels.model_validate_json(path.read_bytes())
        for path in sorted(folder.glob("*.json"))
        if path.with_suffix(".tar.xz").exists()
    }


def bare(text: str) -> str:
    return _IGNORED.sub("", text).casefold()


def holds(text: str, phrases: Iterable[str]) -> bool:
    text = bare(text)
    return any(bare(phrase) in text for phrase in phrases)
