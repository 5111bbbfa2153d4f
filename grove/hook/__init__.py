"""`grove hook`. It runs on every prompt, so it loads no library, and it never gets in the way."""

import json
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path

from grove.hook.trouble import HookError, note_trouble
from grove.local.home import default_home

PATIENCE_SECONDS = 0.75  # so that, with Python's own start, it is gone within a second


def main() -> None:
    """Exits 0 whatever happens: another status would block or discard the person's prompt."""
    with suppress(BaseException):
        home = _home(sys.argv)
        output, trouble = _within_the_deadline(home)
        if output:
            sys.stdout.write(output + "\n")
            sys.stdout.flush()
        if trouble:
            note_trouble(home, trouble)
    os._exit(0)  # without waiting for a thread that is stuck


def _home(arguments: list[str]) -> Path:
    if "--home" in arguments[:-1]:
        return Path(arguments[arguments.index("--home") + 1]).expanduser().absolute()
    return default_home()


def _within_the_deadline(home: Path) -> tuple[str, str | None]:
    """One deadline covers standard input, a name look-up and an answer that comes in drips."""
    results: list[tuple[str, str | None]] = []
    worker = threading.Thread(target=lambda: results.append(_answer(home)), daemon=True)
    worker.start()
    worker.join(PATIENCE_SECONDS)
    late = f"no answer came within {PATIENCE_SECONDS} s. Check `grove status`."
    return results[0] if results else ("", late)


def _answer(home: Path) -> tuple[str, str | None]:
    try:
        from grove.hook.events import respond

        reply = respond(home, json.loads(sys.stdin.buffer.read()))
    except HookError as error:
        return "", str(error)
    except Exception as error:  # its message could hold the prompt, so only its kind is kept
        return "", f"{type(error).__name__} while reading the event, the settings or the answer."
    return json.dumps(reply) if reply else "", None
