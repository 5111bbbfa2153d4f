"""python -m bench.hook: what `grove hook` costs beyond the daemon's own answer."""

import argparse
import json
import os
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from bench.sandbox import sandbox
from bench.tables import machine, table
from bench.timing import ms, seconds
from grove.cli.connect.program import command as program
from grove.client import Client
from grove.client.connection import Connection
from grove.core.settings import load_settings
from grove.core.values import Value
from grove.hook.config import Config
from grove.hook.daemon import Daemon
from grove.hook.events import RECALL

_TIMES_BARE, _FLOOR, _GIVING_UP = 5, 0.150, 1.0
_RECORDS = 500
_PROMPT = "Why does the quillfish exporter time out?"
_ERROR = "Error: the quillfish ledger is missing"
_TOOL_CALL = {
    "tool_name": "Edit",
    "tool_input": {"file_path": "ledger.py", "command": "make"},
    "error": _ERROR,
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.hook", description=__doc__)
    parser.add_argument("--runs", type=int, default=30, help="of each case; default: 30")
    runs = parser.parse_args().runs
    with sandbox() as folder:
        os.environ["GROVE_EMBEDDING__MODEL"] = "none"  # the daemon's share is subtracted anyway
        print(f"{machine()} Load average at the start: {os.getloadavg()[0]:.1f}.\n")
        rows = [*_with_a_daemon(folder, runs), *_without_an_answer(folder, runs)]
    print(table(["Case", "Target", "Figure", "Result"], rows))


def _with_a_daemon(folder: Path, runs: int) -> list[list[str]]:
    serve = [*program(), "serve", "--json", "--port", "0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            assert process.stdout and process.stdout.readline(), "the daemon did not start"
            _fill(folder)
            _fill_for_tool_calls(folder)
            call = Daemon(Config(Path(os.environ["GROVE_HOME"]))).call
            scope = {"project": str(folder)}
            answers = {
                "SessionStart": partial(call, "GET", "/v1/resume", scope),
                "UserPromptSubmit": partial(
                    call, "POST", "/v1/recall", scope | RECALL | {"query": _PROMPT}
                ),
                "PreToolUse": partial(
                    call, "POST", "/v1/hints/edit", scope | {"paths": ["ledger.py"]}
                ),
                "PostToolUseFailure": partial(
                    call, "POST", "/v1/hints/failure", scope | {"command": "make", "output": _ERROR}
                ),
            }
            return [_overhead(folder, name, answer, runs) for name, answer in answers.items()]
        finally:
            process.terminate()


def _fill(folder: Path) -> None:
    """Invented records."""
    changes = [{"op": "put", "id": f"task:t{n}", "title": f"Task {n}"} for n in range(_RECORDS)]
    changes += [{"op": "put", "id": "event:slow", "title": "The quillfish exporter timed out"}]
    with Client() as client:
        client.direct({"project": str(folder), "changes": changes})


def _fill_for_tool_calls(folder: Path) -> None:
    """A rule about a file, and an error that was mended."""
    rule = {"op": "put", "id": "convention:x", "title": "Keep ledger.py pure", "status": "active"}
    runs = [("make", _ERROR), ("make ledger", ""), ("make", "")]
    turns = [
        {"id": f"run-{number}", "conversation": "past", "project": str(folder), "role": "tool"}
        | {"text": f"{command}\n→ {error}", "detail": {"command": command, "failed": bool(error)}}
        for number, (command, error) in enumerate(runs)
    ]
    with closing(Connection(load_settings(), print)) as connection:
        connection.write({"project": str(folder), "changes": [rule]}, by_person=True)
        connection.call("POST", "/v1/turns", Value, {"turns": turns})


def _overhead(folder: Path, name: str, answer: Callable[[], Any], runs: int) -> list[str]:
    """The three are timed in turn, so that a busy machine weighs on them alike."""
    answer()
    bare, beyond, printed = [], [], list[bytes]()
    for run in range(runs):
        bare.append(seconds(lambda: subprocess.run([sys.executable, "-c", "pass"], check=True)))
        hook = partial(_hook, folder, name, f"{name}-{run}", printed)
        beyond.append(seconds(hook) - seconds(answer))
    limit, spoke = max(_TIMES_BARE * median(bare), _FLOOR), sum(map(bool, printed))
    figure = (
        f"{ms(median(beyond))}, {median(beyond) / median(bare):.1f}× `python -c pass`; "
        f"{spoke} of {runs} gave context"
    )
    met = median(beyond) <= limit and spoke == runs
    return [f"{name}, median beyond the daemon", f"at most {ms(limit)}", figure, _verdict(met)]


def _without_an_answer(folder: Path, runs: int) -> list[list[str]]:
    rows = [_giving_up(folder, "No daemon", runs)]
    with socket.create_server(("127.0.0.1", 0), backlog=runs + 1) as deaf:
        os.environ["GROVE_URL"] = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        return [*rows, _giving_up(folder, "A daemon that never answers", runs)]


def _giving_up(folder: Path, case: str, runs: int) -> list[str]:
    printed: list[bytes] = []
    hook = partial(_hook, folder, "UserPromptSubmit", "alone", printed)
    slowest = max(seconds(hook) for _ in range(runs))
    figure = f"{ms(slowest)}; {sum(map(len, printed))} bytes printed"
    met = slowest <= _GIVING_UP and not any(printed)
    return [f"{case}, slowest", "within 1 s, in silence", figure, _verdict(met)]


def _hook(folder: Path, name: str, session: str, printed: list[bytes]) -> None:
    event = {"hook_event_name": name, "session_id": session, "cwd": str(folder), "prompt": _PROMPT}
    given = json.dumps(event | _TOOL_CALL).encode()
    printed.append(subprocess.check_output([*program(), "hook"], input=given))


def _verdict(met: bool) -> str:
    return "met" if met else "**missed**"


if __name__ == "__main__":
    main()
