"""LoCoMo, as a folder of plain logs and a file of questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Self

from pydantic import BaseModel

from bench.driver import Unmeasurable

_QUICK_QUESTIONS = 40


class Question(BaseModel):
    project: str
    question: str
    answer: str | int
    category: int
    evidence_lines: list[int]


@dataclass(frozen=True, slots=True)
class Dataset:
    logs: list[Path]  # each is named after its project
    questions: list[Question]

    @classmethod
    def read(cls, folder: Path, *, quick: bool = False) -> Self:
        logs, file = sorted(folder.resolve().glob("logs/*.jsonl")), folder / "questions.jsonl"
        if not logs or not file.is_file():
            raise Unmeasurable(f"{folder} needs logs/*.jsonl and questions.jsonl. Check --locomo.")
        questions = [Question.model_validate_json(line) for line in file.read_bytes().splitlines()]
        if quick:
            return cls(
                logs[:1], [q for q in questions if q.project == logs[0].stem][:_QUICK_QUESTIONS]
            )
        return cls(logs, questions)

    def evidence_recall(self, found: Sequence[Sequence[int]]) -> float:
        """From the lines that were returned for each question."""
        wanted = (set(question.evidence_lines) for question in self.questions)
        return mean(len(w & set(lines)) / len(w) for w, lines in zip(wanted, found, strict=True))
