"""Capturing real Claude Code logs, beside merely parsing their lines.

One pass, against the best of five passes of `json.loads`.
"""

import gc
import json
from collections.abc import Iterator
from pathlib import Path

from bench import prose
from bench.context import Context, Row
from bench.timing import ms, seconds
from grove.core.redaction.secret_catalog import load_catalog

_WANTED = 5
_PARSES = 5


def measure(context: Context) -> Iterator[Row]:
    logs = [path for path in context.log_files("claude-code") if path.suffix == ".jsonl"]
    lines = [line for path in logs for line in path.read_bytes().splitlines() if line.strip()]
    bare = min(seconds(lambda: [json.loads(line) for line in lines]) for _ in range(_PARSES))
    ours = _capture(context, logs)
    megabytes = sum(map(len, lines)) / 1e6
    yield Row(
        measure=f"Capture of {megabytes:.1f} MB of Claude Code logs",
        target="" if context.store else f"within {_WANTED}× json.loads",
        figure=f"{ours / bare:.1f}× ({ms(ours)}; json.loads {ms(bare)})",
        met=None if context.store else ours <= _WANTED * bare,
    )


def _capture(context: Context, logs: list[Path]) -> float:
    """Once only: a second pass would find every word's terms cached."""
    with context.open() as grove:
        load_catalog()
        grove.ingest(prose.write_log(context.folder / "first.jsonl", "first", range(10)))
        gc.freeze()  # as a daemon does
        return seconds(lambda: grove.ingest(*logs))
