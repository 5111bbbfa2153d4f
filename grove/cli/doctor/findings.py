"""What a check found."""

from functools import partial
from typing import Literal, Self

from grove.core.values import Value

Level = Literal["ok", "note", "problem"]


class CheckResult(Value):
    check: str
    level: Level
    detail: str


class Report(Value):
    ok: bool
    findings: list[CheckResult]

    @classmethod
    def of(cls, findings: list[CheckResult]) -> Self:
        return cls(ok=all(found.level != "problem" for found in findings), findings=findings)


def _finding(level: Level, check: str, detail: str) -> CheckResult:
    return CheckResult(check=check, level=level, detail=detail)


ok = partial(_finding, "ok")
note = partial(_finding, "note")
problem = partial(_finding, "problem")
