"""An agent's list of things to do, from the tools that write it whole."""

import re
from typing import Any

from grove.capture.readers.tools import Call, parsed
from grove.capture.readers.values import as_object, as_objects, as_text
from grove.core.turn_details import Todo, TodoStatus

_LIST_TOOLS = frozenset({"todowrite", "updateplan", "writetodos"})
_TEXT_FIELDS = ("content", "step", "description", "title")
_DROPPED = ("cancelled", "canceled", "deleted")
_CHECKBOX = re.compile(r"^ *- \[([ xX])\] (.+)", re.MULTILINE)
MOST_TODOS = 100


def todos_written(call: Call) -> tuple[Todo, ...] | None:
    """None if the call writes no list. An empty list is one that was cleared."""
    if call.name.lower().replace("_", "") not in _LIST_TOOLS:
        return None
    fields = as_object(call.arguments)
    todos = []
    for item in as_objects(parsed(fields.get("todos") or fields.get("plan")))[:MOST_TODOS]:
        text = next(filter(None, (as_text(item.get(field)) for field in _TEXT_FIELDS)), "")
        if text and item.get("status") not in _DROPPED:
            todos.append(Todo(text=text, status=todo_status(item.get("status"))))
    return tuple(todos)


def todos_in_checklist(markdown: str) -> tuple[Todo, ...]:
    return tuple(
        Todo(text=text.strip(), status=TodoStatus.PENDING if mark == " " else TodoStatus.COMPLETED)
        for mark, text in _CHECKBOX.findall(markdown)[:MOST_TODOS]
    )


def todo_status(written: Any) -> TodoStatus:
    return TodoStatus(written) if written in tuple(TodoStatus) else TodoStatus.PENDING
