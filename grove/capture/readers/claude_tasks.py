"""Claude Code's task tools change one task at a time. This keeps the whole list."""

import re
from collections.abc import Callable

from grove.capture.readers.todos import MOST_TODOS, todo_status
from grove.capture.readers.tools import Call
from grove.capture.readers.values import Json, as_name, as_object, as_text
from grove.core.turn_details import Todo

_CREATED = re.compile(r"Task #(\w{1,40}) created")


class TaskList:
    """The tasks of one conversation. The state keeps where each was named, and not its words."""

    def __init__(self, state: Json, call_at: Callable[[list[int], str], Call]) -> None:
        self._state = state
        self._call_at = call_at
        self._subjects: dict[str, str] = {}

    def after(self, call: Call, result: str) -> tuple[Todo, ...] | None:
        """The list once a call has succeeded. None if the call left it as it was."""
        if call.name not in ("TaskCreate", "TaskUpdate"):
            return None
        fields = as_object(call.arguments)
        tasks: list[Json] = self._state.setdefault("tasks", [])
        number = as_name(fields.get("taskId"))
        if created := _CREATED.match(result):
            number = created[1]
            others = [other for other in tasks if other["id"] != number]
            tasks[:] = [*others[1 - MOST_TODOS :], {"id": number, "status": "pending"}]
        task = next((task for task in tasks if task["id"] == number), None)
        if task is None or fields.keys().isdisjoint(("subject", "status")):
            return None
        self._change(task, call, fields)
        if fields.get("status") == "deleted":
            tasks.remove(task)
        return tuple(self._todo(task) for task in tasks if "place" in task)

    def _change(self, task: Json, call: Call, fields: Json) -> None:
        if subject := as_text(fields.get("subject")):
            task.update(place=list(call.place), call=call.key)
            self._subjects[task["id"]] = subject
        if "status" in fields:
            task["status"] = todo_status(fields["status"]).value

    def _todo(self, task: Json) -> Todo:
        if task["id"] not in self._subjects:
            arguments = as_object(self._call_at(task["place"], task["call"]).arguments)
            self._subjects[task["id"]] = as_text(arguments.get("subject"))
        return Todo(text=self._subjects[task["id"]], status=task["status"])
