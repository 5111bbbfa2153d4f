"""What a check found."""

from functools import partial
from typing import Literal, Self

from grove.core.values import Value

Level = Literal["ok", "note", "problem"]


class Finding(Value):
    check: str
    level: Level
    detail: str


class Report(Value):
    ok: bool
    findings: list[Finding]

    @classmethod
    def of(cls, findings: list[Finding]) -> Self:
        return cls(ok=all(found.level != "problem" for found in findings), findings=findings)


def _finding(level: Level, check: str, detail: str) -> Finding:
    return Finding(check=check, level=level, detail=detail)


ok = partial(_finding, "ok")
note = partial(_finding, "note")
problem = partial(_finding, "problem")
