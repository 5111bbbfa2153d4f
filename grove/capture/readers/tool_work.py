"""The details that a tool call and its result prove."""

from grove.capture.readers import shell
from grove.capture.readers.todos import todos_written
from grove.capture.readers.tools import Call, Result, command_of
from grove.capture.readers.values import Json, as_object, as_text
from grove.core.turn_details import TurnKind

_SHELL_TOOLS = frozenset(
    {"bash", "shell", "powershell", "shell_command", "exec_command", "run_shell_command"}
    | {"execute_command", "run_terminal_cmd"}
)


def runs_a_command(call: Call) -> bool:
    return call.name.lower() in _SHELL_TOOLS


def work_shown(call: Call, result: Result) -> Json:
    """As fields of TurnDetail."""
    if result.refused:
        return {}
    if runs_a_command(call):
        command = command_of(call.arguments)
        return {
            "failed": result.failed,
            "commits": shell.commits_made(command, result.text),
            "pull_requests": shell.pull_requests_opened(command, result.text),
            "remotes": shell.remotes_named(command, result.text),
            "prompts": shell.prompts_given(command),
        }
    if result.failed:
        return {"failed": True}
    if (todos := todos_written(call)) is not None:
        return {"kind": TurnKind.TODOS, "todos": todos}
    if call.name.endswith("create_pull_request"):
        return {"pull_requests": shell.pull_request_urls(result.text)[:1]}
    prompt = as_text(as_object(call.arguments).get("prompt"))
    if prompt and call.name.startswith("mcp"):
        return {"prompts": (shell.opening_of(prompt),)}
    return {}
