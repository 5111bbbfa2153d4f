"""Memory while one very large Claude Code log is captured.

The log is generated, and mostly tool output. Vectors are off.
"""

import json
import os
import random
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bench import prose
from bench.context import Context, Row
from bench.daemon import peak_megabytes
from bench.driver import Unmeasurable

_GROWTH = 1.5
_MEGABYTES = 500
_OUTPUT_SENTENCES = 450  # about 50 kB, which the log holds twice, as Claude Code's do


def measure(context: Context) -> Iterator[Row]:
    log, size = context.folder / "big.jsonl", context.sized(10**9, 2 * 10**7)
    peaks, turns, exchanges, seconds = [], 0, _exchanges(context.folder), 0.0
    with context.open() as grove:
        for part in (size // 10, size):
            written = _extend(log, exchanges, part)
            began = time.perf_counter()
            stored = grove.ingest(log)
            seconds += time.perf_counter() - began
            if stored != 3 * written:
                raise Unmeasurable(f"{stored} of {3 * written} turns were captured.")
            turns += stored
            peaks.append(peak_megabytes(os.getpid()))
    tenth, whole = peaks
    yield Row(
        measure=f"Peak memory to capture a log of {size / 1e6:,.0f} MB ({turns:,} turns)",
        target=f"under {_MEGABYTES} MB, and at most {_GROWTH}× that for a tenth of it",
        figure=f"{whole:.0f} MB, {whole / tenth:.2f}×; {size / 1e6 / seconds:.0f} MB/s",
        met=whole < _MEGABYTES and whole <= _GROWTH * tenth,
    )


def _extend(log: Path, exchanges: Iterator[str], size: int) -> int:
    """Returns the number of exchanges added."""
    count = 0
    with log.open("ab") as file:
        while file.tell() < size:
            file.write(next(exchanges).encode())
            count += 1
    return count


def _exchanges(folder: Path) -> Iterator[str]:
    """Each is three turns: a request, a reply, and a tool call with its long result."""
    chance, number = random.Random(0), 0
    while number := number + 1:
        request, reply, *output = chance.choices(prose.sentences(), k=_OUTPUT_SENTENCES)
        call = {
            "type": "tool_use",
            "id": f"t{number}",
            "name": "Bash",
            "input": {"command": "make"},
        }
        result = {"type": "tool_result", "tool_use_id": f"t{number}", "content": "\n".join(output)}
        lines: list[dict[str, Any]] = [
            _line("user", request),
            _line("assistant", [{"type": "text", "text": reply}, call]),
            _line("user", [result]) | {"toolUseResult": {"stdout": result["content"]}},
        ]
        common = {"sessionId": "big", "cwd": str(folder), "timestamp": "2026-01-05T09:00:00Z"}
        yield "".join(
            json.dumps(line | common | {"uuid": f"{number}-{place}"}) + "\n"
            for place, line in enumerate(lines)
        )


def _line(role: str, content: object) -> dict[str, Any]:
    return {"type": role, "message": {"role": role, "content": content}}
