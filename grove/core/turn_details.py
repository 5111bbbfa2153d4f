"""What a log shows about a turn besides its words."""

from collections.abc import Callable
from enum import StrEnum
from typing import Annotated, Any

from pydantic import Field

from grove.core.line_hashes import HUNK_PATTERN
from grove.core.times import Instant
from grove.core.values import Value

# Most turns have few details, so JSON holds only those that are set.
_IF_SET = Field(exclude_if=lambda value: not value)
_IF_KNOWN = Field(exclude_if=lambda value: value is None)


class TurnKind(StrEnum):
    """What a turn is, where it is more than plain speech or a tool's work."""

    PLAN = "plan"  # an agent's plan, whole
    TITLE = "title"  # an agent's name for the conversation
    SUMMARY = "summary"  # what an agent kept at a compaction
    ANSWER = "answer"  # a person's answer to one question
    REFUSAL = "refusal"  # a person's reason for refusing a tool call or a plan
    COMMAND = "command"  # a person's slash command or shell escape
    PASTED = "pasted"  # what a person pasted or attached; its role is `tool`
    RELAYED = "relayed"  # filed under the person, but a program or an agent wrote it; also `tool`
    TODOS = "todos"  # a change to the agent's list of things to do


class TodoStatus(StrEnum):
    PENDING = "pending"
    IN_PROGRESS = "in_progress"
    COMPLETED = "completed"


class Option(Value):
    label: str
    description: Annotated[str, _IF_SET] = ""


class Commit(Value):
    hash: str
    subject: Annotated[str, _IF_SET] = ""


class Edit(Value):
    """What was written to one file, as hashes of its lines."""

    path: str
    hunks: tuple[Annotated[str, Field(pattern=HUNK_PATTERN)], ...]
    whole: Annotated[bool, _IF_SET] = False  # the whole file, so a line may have been there before


class Todo(Value):
    text: str
    status: TodoStatus = TodoStatus.PENDING


class TurnDetail(Value):
    """What the structure of a log proves about one turn. Every field may be empty."""

    kind: Annotated[TurnKind | None, _IF_SET] = None
    agent: Annotated[str, _IF_SET] = ""  # the program that wrote the log, such as `claude-code`
    branch: Annotated[str, _IF_SET] = ""
    headless: Annotated[bool, _IF_SET] = False  # a program started the conversation
    approved: Annotated[bool, _IF_SET] = False  # a person accepted this plan
    question: Annotated[str, _IF_SET] = ""  # what was answered, or what was refused
    options: Annotated[tuple[Option, ...], _IF_SET] = ()
    picked: Annotated[bool, _IF_SET] = False  # the answer is an option's label, and was not typed
    files: Annotated[tuple[str, ...], _IF_SET] = ()  # changed; relative to the repository
    edits: Annotated[tuple[Edit, ...], _IF_SET] = ()
    command: Annotated[str, _IF_SET] = ""
    failed: Annotated[bool | None, _IF_KNOWN] = None
    commits: Annotated[tuple[Commit, ...], _IF_SET] = ()
    pull_requests: Annotated[tuple[str, ...], _IF_SET] = ()
    remotes: Annotated[tuple[str, ...], _IF_SET] = ()  # as git's own output gave them
    todos: Annotated[tuple[Todo, ...], _IF_SET] = ()  # the whole list, after this turn
    prompts: Annotated[tuple[str, ...], _IF_SET] = ()  # the openings of those given to an agent
    started_at: Annotated[Instant | None, _IF_SET] = None  # of a call that gave prompts

    def __bool__(self) -> bool:
        return self != NO_DETAIL

    @property
    def changed_files(self) -> list[str]:
        """Also those that a shell command wrote."""
        return list(dict.fromkeys([*self.files, *(edit.path for edit in self.edits)]))

    def texts(self) -> list[str]:
        """Each piece of text that came from the log."""
        texts = [self.branch, self.question, self.command]
        texts += [*self.changed_files, *self.pull_requests, *self.remotes, *self.prompts]
        for option in self.options:
            texts += [option.label, option.description]
        for commit in self.commits:
            texts += [commit.hash, commit.subject]
        texts += [todo.text for todo in self.todos]
        return [text for text in texts if text]

    def cleaned(self, clean: Callable[[str], str]) -> "TurnDetail":
        """The same, with `clean` applied to all its text."""
        return TurnDetail.model_validate(_cleaned(self.model_dump(), clean)) if self else self


NO_DETAIL = TurnDetail()
OptionalDetail = Annotated[TurnDetail, _IF_SET]


def _cleaned(value: Any, clean: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        # Hashes are not text, and look just like a secret.
        texts = {name: item for name, item in value.items() if name != "hunks"}
        return value | {name: _cleaned(item, clean) for name, item in texts.items()}
    if isinstance(value, tuple):
        return [_cleaned(item, clean) for item in value]
    is_text = isinstance(value, str) and not isinstance(value, StrEnum)
    return clean(value) if is_text else value
