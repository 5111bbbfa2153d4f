"""`grove hook`. It runs on every prompt, so it loads no library, and it never gets in the way."""

import json
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from grove.hook.trouble import DaemonDown, HookError, note_trouble
from grove.local.home import default_home
from grove.local.missed_hooks import note_missed_hook

PATIENCE_SECONDS = 0.75  # so that, with Python's own start, it is gone within a second

Outcome = dict[str, Any] | HookError | None


def main() -> None:
    """Exits 0 whatever happens: another status would block or discard the person's prompt."""
    with suppress(BaseException):
        home = _home(sys.argv)
        if reply := _reply(home):
            sys.stdout.write(json.dumps(reply) + "\n")
            sys.stdout.flush()
    os._exit(0)  # without waiting for a thread that is stuck


def _home(arguments: list[str]) -> Path:
    if "--home" in arguments[:-1]:
        return Path(arguments[arguments.index("--home") + 1]).expanduser().absolute()
    return default_home()


def _reply(home: Path) -> dict[str, Any] | None:
    """One deadline covers standard input, a name look-up and an answer that comes in drips."""
    event: dict[str, Any] = {}
    results: list[Outcome] = []
    worker = threading.Thread(target=lambda: results.append(_answer(home, event)), daemon=True)
    worker.start()
    patience = _wait_for(worker, home)
    late = HookError(f"no answer came within {patience:g} s. Check `grove status`.")
    outcome = results[0] if results else late
    if not isinstance(outcome, HookError):
        return outcome
    notice = _after_trouble(home, event, outcome)
    # An answer that has come meanwhile is already counted as shown.
    if results and isinstance(results[0], dict):
        return results[0]
    if outcome is late and event:  # with no event, it was the agent that kept it waiting
        note_missed_hook(home)
    return notice


def _wait_for(worker: threading.Thread, home: Path) -> float:
    """Gives the seconds allowed. The setting is read only when the usual time has run out."""
    worker.join(PATIENCE_SECONDS)
    if not worker.is_alive():
        return PATIENCE_SECONDS
    from grove.hook.config import Config

    patience = max(Config(home).patience, PATIENCE_SECONDS)
    worker.join(patience - PATIENCE_SECONDS)
    return patience


def _answer(home: Path, event: dict[str, Any]) -> Outcome:
    """Fills in `event`, for the caller to use if no answer comes."""
    try:
        from grove.hook.events import respond

        event.update(json.loads(sys.stdin.buffer.read()))
        return respond(home, event)
    except HookError as error:
        return error
    except Exception as error:  # its message could hold the prompt, so only its kind is kept
        kind = type(error).__name__
        return HookError(f"{kind} while reading the event, the settings or the answer.")


def _after_trouble(home: Path, event: dict[str, Any], trouble: HookError) -> dict[str, str] | None:
    note_trouble(home, str(trouble))
    from grove.hook.outage import handle_outage

    notice = handle_outage(home, event, str(trouble), is_down=isinstance(trouble, DaemonDown))
    return {"systemMessage": notice} if notice else None
