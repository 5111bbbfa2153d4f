"""python -m bench.setup HISTORY: the time to a first brief, and the CPU that `grove mcp` takes."""

import argparse
import json
import os
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import Any

from bench.sandbox import sandbox
from bench.tables import machine, table
from grove.cli.connect.program import command

_FIRST_BRIEF_SECONDS, _INITIALIZE_SECONDS = 60, 0.5
_USEFUL_ITEMS = 5
_MOST_PROMPTS = 3
_CLIENT = {"name": "bench", "version": "1"}
_OPENING = [
    {
        "id": 1,
        "method": "initialize",
        "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": _CLIENT},
    },
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/list"},
]


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.setup", description=__doc__)
    parser.add_argument("histories", nargs="*", type=Path, help="folders, each of a project's logs")
    parser.add_argument("--runs", type=int, default=9, help="of `grove mcp`; default: 9")
    given = parser.parse_args()
    with sandbox():
        print(f"{machine()}\n")
        rows = _mcp(given.runs)
    rows += [_first_brief(history) for history in given.histories]
    print(table(["Case", "Target", "Figure", "Result"], rows))


def _mcp(runs: int) -> list[list[str]]:
    bare = median(_cpu([sys.executable, "-c", "pass"], []) for _ in range(runs))
    rows = []
    for case, messages in (("`initialize`", _OPENING[:1]), ("and `tools/list`", _OPENING)):
        cpu = median(_cpu([*command(), "mcp"], messages) for _ in range(runs))
        figure = f"{cpu:.2f} s, {cpu / bare:.1f}× `python -c pass`"
        target, verdict = f"{_INITIALIZE_SECONDS} s of CPU", _verdict(cpu <= _INITIALIZE_SECONDS)
        rows.append([f"`grove mcp`: {case}", target, figure, verdict])
    return rows


def _cpu(words: list[str], messages: list[dict[str, Any]]) -> float:
    """Of the whole process, until it has answered and ended."""
    lines = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = subprocess.check_output(words, input=lines, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert printed.count('"result"') == sum("id" in message for message in messages), printed
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _first_brief(history: Path) -> list[str]:
    with sandbox() as home:
        logs = shutil.copytree(history, home / ".claude/projects/history")
        megabytes = sum(path.stat().st_size for path in logs.rglob("*")) / 1e6
        # With nothing on PATH, this machine's service manager is never asked.
        os.environ.update(PATH=str(home / "nothing"), GROVE_PORT="0")
        began = time.perf_counter()
        try:
            report = json.loads(subprocess.check_output([*command(), "setup", "--yes", "--json"]))
            items = _items_briefed(report["projects"][0]["locators"])
            seconds = time.perf_counter() - began
        finally:
            subprocess.run([*command(), "stop"], stdout=subprocess.DEVNULL, check=True)
    case = f"`grove setup --yes` to a brief: {history.name}, {megabytes:.0f} MB"
    figure = f"{seconds:.1f} s; {report['turns']:,} turns; a brief of {items} items"
    met = seconds < _FIRST_BRIEF_SECONDS and items >= _USEFUL_ITEMS
    return [case, f"under {_FIRST_BRIEF_SECONDS} s", figure, _verdict(met)]


def _items_briefed(locators: list[str]) -> int:
    """Through the hook, in the project's first folder. A missed brief comes with a prompt."""
    folder = next(locator for locator in locators if locator.startswith("/"))
    for name in ["SessionStart", *["UserPromptSubmit"] * _MOST_PROMPTS]:
        event = {"hook_event_name": name, "session_id": "first", "cwd": folder, "prompt": "Hello"}
        printed = subprocess.check_output([*command(), "hook"], input=json.dumps(event), text=True)
        if output := json.loads(printed or "{}").get("hookSpecificOutput"):
            return int(output["additionalContext"].count("\n- "))
    return 0


def _verdict(met: bool) -> str:
    return "met" if met else "**missed**"


if __name__ == "__main__":
    main()
