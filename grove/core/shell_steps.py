"""What a shell command line does, apart from moving about and looking."""

import re
from typing import Literal

Purpose = Literal["test", "build", "lint"]

_QUOTED_OR_BREAK = re.compile(r"""("[^"]*"|'[^']*')|&&|\|\|?|[;\n]""")
_REDIRECTION = re.compile(r" \d?>&\d| [\d&]?> ?/dev/null")
_ONLY_LOOKS = re.compile(
    r"#|(?:cd|ls|cat|head|tail|grep|rg|find|fd|echo|printf|pwd|which|type|wc|sort|uniq|cut|awk|nl|jq"
    r"|tree|stat|file|diff|sleep|true|test|\[|ps|lsof|printenv|env$|date|tee|command -v|sed -n|curl"
    r"|gh \w+ (?:view|list|checks|diff)|git(?: -C \S+)? (?:status|diff|log|show|grep|branch|blame"
    r"|ls-\w+|rev-\w+|remote|add|commit))(?!\S)|.* (?:--version|--help|-h)$"
)
_SETTINGS = r"(?:\w+=\S* )*"
_LAUNCHER = (
    r"(?:(?:uv|poetry|pipenv|pdm|hatch) run |(?:bundle|pnpm) exec |(?:np|bun|uv)x "
    r"|\S*python[\d.]* -m )?"
)
_TASK_RUNNER = (
    r"(?:npm|pnpm|yarn|bun|deno|make|just|task|mise|cargo|go|dotnet|swift|mix|rake|zig|flutter|dart"
    r"|(?:\./)?(?:mvnw?|gradlew?))(?: run| task)? "
)


def _running(tasks: str, programs: str) -> re.Pattern[str]:
    task, program = rf"{_TASK_RUNNER}(?:{tasks})(?::\S+)?", rf"{_LAUNCHER}(?:\S*/)?(?:{programs})"
    return re.compile(rf"{_SETTINGS}(?:{task}|{program})(?!\S)")


_PURPOSES: dict[Purpose, re.Pattern[str]] = {
    "test": _running(
        "tests?|nextest", r"pytest|unittest|tox|nox|jest|vitest|rspec|phpunit|ctest|tests?\.sh"
    ),
    "build": _running(
        "build|compile|package|assemble", r"cmake --build|vite build|next build|make$|build\.sh"
    ),
    "lint": _running(
        "lint|clippy|vet|check|typecheck|type-check|tsc",
        r"ruff|flake8|pylint|mypy|pyright|eslint|biome|tsc|rubocop|golangci-lint|lint\.sh",
    ),
}


def steps_of(command: str) -> list[str]:
    """The simple commands in it that do something."""
    if "<<" in command:
        return [command]  # the rest is a document, and no command
    marked = _QUOTED_OR_BREAK.sub(lambda match: match[1] or "\0", _REDIRECTION.sub("", command))
    steps = (" ".join(step.split()) for step in marked.split("\0"))
    return [step for step in steps if step and not _ONLY_LOOKS.match(step)]


def purpose_of(step: str) -> Purpose | None:
    return next((name for name, pattern in _PURPOSES.items() if pattern.match(step)), None)


def hides_failure(command: str) -> bool:
    """Whether the line can succeed though a step of it failed, as in `make | tail`."""
    breaks = (match[0] for match in _QUOTED_OR_BREAK.finditer(command.strip()) if not match[1])
    return any(each != "&&" for each in breaks)
