"""Shows how far a long step has got, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from grove.cli.common import warn

_LINE_SECONDS = 5


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """A bar at a terminal. Elsewhere a line now and then, so a quick step prints nothing."""
    if not sys.stderr.isatty():
        last_line = time.monotonic()

        def report(done: int) -> None:
            nonlocal last_line
            if time.monotonic() - last_line >= _LINE_SECONDS:
                last_line = time.monotonic()
                warn(f"{label}: {done / max(total, 1):.0%}")

        yield report
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    columns = (label, BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=total)
        yield lambda done: bar.update(task, completed=done)
