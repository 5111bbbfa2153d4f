"""File events for the watched paths, including those that do not exist yet."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path

import watchfiles

from grove.core.logging import log

_LOOK_AGAIN_MS = 1_000


def watch(
    roots: Callable[[], Sequence[Path]],
    on_change: Callable[[set[Path]], None],
    on_start: Callable[[], None],
    stop: threading.Event,
) -> None:
    """Blocks until `stop`. `roots` may change meanwhile.

    `on_start` runs whenever events may have been missed.
    """
    polling = False
    while not stop.is_set():
        targets = _targets(roots())
        if not targets:
            stop.wait(_LOOK_AGAIN_MS / 1_000)
            continue
        try:
            _follow(roots, targets, on_change, on_start, stop, polling)
        except FileNotFoundError:
            continue  # removed in the meantime
        except (OSError, RuntimeError) as error:
            # Most often the system's limit on watches. Polling is slower, but misses nothing.
            log.warning("file_events_failed", error=str(error), next_step="Polling instead.")
            polling = True
            stop.wait(_LOOK_AGAIN_MS / 1_000)


def _follow(
    roots: Callable[[], Sequence[Path]],
    targets: dict[Path, int],
    on_change: Callable[[set[Path]], None],
    on_start: Callable[[], None],
    stop: threading.Event,
    polling: bool,
) -> None:
    events = watchfiles.watch(
        *targets,
        watch_filter=None,
        debounce=400,
        step=100,
        stop_event=stop,
        rust_timeout=_LOOK_AGAIN_MS,
        yield_on_timeout=True,
        force_polling=polling or None,
        ignore_permission_denied=True,
    )
    for count, changes in enumerate(events):
        if count == 0:
            on_start()
        if changes:
            on_change({Path(path) for _, path in changes})
        if _targets(roots()) != targets:
            on_start()
            return


def _targets(roots: Sequence[Path]) -> dict[Path, int]:
    """With their inodes, since a watch dies with the file or folder that it was set on."""
    found = {}
    for root in roots:
        try:
            found[root] = root.stat().st_ino
        except OSError:
            continue
    return found
