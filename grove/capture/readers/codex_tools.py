"""What Codex's tool results say about how a call ended."""

import re

from grove.capture.readers.tools import Call, Result, parsed, rendered
from grove.capture.readers.values import as_object, as_text, text_of

_EXIT_CODE = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d+)$", re.MULTILINE)
_RUNNING = re.compile(r"^Process running with session ID (\d{1,20})$", re.MULTILINE)
_FAILURES = ("apply_patch verification failed", "Script failed", "failed in sandbox")
_REFUSALS = ("exec command rejected", "patch rejected", "aborted by user")
_SCRIPTED_COMMAND = re.compile(r'\bcmd"?: ?("(?:[^"\\]|\\.)*+")')
_ESCAPE = re.compile(r"\\([nt\\])")
_ESCAPED = {"n": "\n", "t": "\t", "\\": "\\"}
_HEADING_CHARACTERS = 300


def result_of(output: object) -> Result:
    fields = as_object(parsed(output))
    wrapped = fields.get("output") if "metadata" in fields else fields.get("content")
    text = text_of(wrapped) or text_of(output) or rendered(fields)
    exit_code = as_object(fields.get("metadata")).get("exit_code")
    if written := _EXIT_CODE.search(_heading(text)):
        exit_code = int(written[1])
    failed = None if exit_code is None else exit_code != 0
    return Result(text, text.startswith(_FAILURES) or failed, text.startswith(_REFUSALS))


def still_running(result: Result) -> str:
    """The number by which later calls poll a command that has not ended."""
    running = _RUNNING.search(_heading(result.text))
    return running[1] if running else ""


def scripted_call(call: Call) -> Call | None:
    """Newer versions call their tools from a script. This is the work that one holds."""
    script = as_text(call.arguments) if call.name == "exec" else ""
    if "tools.apply_patch" in script:
        patch = _ESCAPE.sub(lambda escape: _ESCAPED[escape[1]], script)
        return Call(call.id, "apply_patch", patch)
    commands = parsed(f"[{','.join(_SCRIPTED_COMMAND.findall(script))}]")
    if commands and isinstance(commands, list):
        return Call(call.id, "exec_command", {"cmd": "\n".join(commands)})
    return None


def _heading(text: str) -> str:
    return text[:_HEADING_CHARACTERS].partition("\nOutput:")[0]
