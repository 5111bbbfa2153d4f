"""The CPU time of a real daemon that watches many logs in which nothing happens."""

import time
from collections.abc import Iterator

from bench import prose
from bench.context import Context, Row
from bench.daemon import cpu_seconds, serving
from bench.driver import Unmeasurable
from grove.core.settings import CaptureSettings

_FILES_A_FOLDER = 50
_SETTLING = 5  # seconds


def measure(context: Context) -> Iterator[Row]:
    watched, count = context.folder / "watched", context.sized(5_000, 100)
    for number in range(count):
        folder = watched / str(number // _FILES_A_FOLDER)
        folder.mkdir(parents=True, exist_ok=True)
        prose.write_log(folder / f"{number}.jsonl", "atlas", range(number, number + 1))
    with context.open(watch=[watched]) as grove:
        grove.run("update")
        prose.embed_by_lines(grove)
    # A whole period, so that the window holds one rescan.
    window = context.sized(round(CaptureSettings().rescan_seconds), 3)
    with serving(context, "--watch", watched) as daemon:
        daemon.post("/v1/phases/update")
        if (turns := daemon.status()["turns"]) != count:
            raise Unmeasurable(f"The daemon holds {turns} of {count} turns.")
        time.sleep(_SETTLING)
        before = cpu_seconds(daemon.pid)
        time.sleep(window)
        share = (cpu_seconds(daemon.pid) - before) / window
    yield Row(
        measure=f"Idle for {window} s, watching {count:,} files",
        target="under 1% of a core",
        figure=f"{share:.2%}",
        met=share < 0.01,
    )
