"""python -m bench.hints HISTORY.tar.xz...

Replays histories, and counts how often the hooks around a tool call speak. Each conversation is
asked about before it is stored, so Grove knows only those that began earlier.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from bench.driver import Driver
from bench.histories.logs import captured_turns, unpack
from bench.sandbox import sandbox
from bench.tables import table
from grove.core.error_lines import output_of
from grove.core.errors import UnknownProject
from grove.core.turns import Turn

_EDIT, _FAILURE = "/v1/hints/edit", "/v1/hints/failure"


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.hints", description=__doc__)
    parser.add_argument("histories", type=Path, nargs="+")
    parser.add_argument("--show", action="store_true", help="print each hint, and its occasion")
    options = parser.parse_args()
    rows = []
    for archive in options.histories:
        asked, spoke = Counter[str](), Counter[str]()
        for route, turn, text in _replayed(archive):
            asked[route] += 1
            spoke[route] += bool(text)
            if text and options.show:
                print(f"{route}\n{turn.text}\n{text}\n")
        shares = [f"{spoke[route]} of {asked[route]}" for route in (_EDIT, _FAILURE)]
        rows.append([archive.name.removesuffix(".tar.xz"), *shares])
    print(table(["History", "Edits with a hint", "Failures with a hint"], rows))


def _replayed(archive: Path) -> Iterator[tuple[str, Turn, str]]:
    with sandbox() as folder:
        checkout = folder / "checkout"
        by_log: defaultdict[str, list[Turn]] = defaultdict(list)
        for turn in captured_turns(unpack(archive, folder / "logs", checkout), folder / "whole"):
            by_log[turn.source.path].append(turn)
        with Driver(home=folder / "replayed") as grove:
            for log in sorted(by_log, key=lambda log: min(turn.at for turn in by_log[log])):
                yield from _hints(grove, checkout, by_log[log])
                while not grove.post("/v1/ingest", path=log)["finished"]:
                    pass
                grove.post("/v1/extract")


def _hints(grove: Driver, checkout: Path, turns: list[Turn]) -> Iterator[tuple[str, Turn, str]]:
    shown: list[str] = []
    for turn in turns:
        request: dict[str, object]
        if turn.detail.files:
            route, request = _EDIT, {"paths": turn.detail.files[:20]}
        elif turn.detail.failed and turn.detail.command:
            route, request = _FAILURE, {"command": turn.detail.command, "output": output_of(turn)}
        else:
            continue
        hint = {"text": "", "shown": []}
        with suppress(UnknownProject):
            hint = grove.post(route, project=str(checkout), exclude=shown, **request)
        shown += hint["shown"]
        yield route, turn, str(hint["text"])


if __name__ == "__main__":
    main()
