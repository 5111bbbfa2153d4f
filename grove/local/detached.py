"""A daemon with no service manager, which a hook starts again. Light: the hook imports it.

Locks say what is running, since the system frees them after a crash and a process id is reused.
"""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grove.local.files import read_state, write_private
from grove.local.home import DAEMON_LOCK
from grove.local.locks import is_held, locked

_LAUNCH = "launch.json"
_LAST_START = "last-start.json"
_STOPPED = "stopped"
_STARTING_LOCK = "starting.lock"  # held by whoever starts or stops the daemon
_STARTED_LOCK = "started.lock"  # inherited by the daemon, and so held from its first instant
_RESTORE_LOCK = "restore.lock"
_FIRST_WAIT, _LONGEST_WAIT = 10, 600  # seconds between one restart and the next
_FORGIVEN_SECONDS = 3_600
_LARGEST_LOG = 10_000_000


def log_path(home: Path) -> Path:
    return home / "daemon.log"


def save_launch(home: Path, command: list[str], environment: dict[str, str]) -> None:
    """How every later start is made, whatever the environment of the hook that makes it."""
    write_private(home / _LAUNCH, json.dumps({"command": command, "environment": environment}))


def has_launch(home: Path) -> bool:
    return (home / _LAUNCH).exists()


def forget_launch(home: Path) -> None:
    for name in (_LAUNCH, _LAST_START):
        (home / name).unlink(missing_ok=True)


def is_stopped(home: Path) -> bool:
    return (home / _STOPPED).exists()


def allow_starts(home: Path) -> None:
    (home / _STOPPED).unlink(missing_ok=True)


def forbid_starts(home: Path) -> int | None:
    """Gives the process id of a daemon that was started here and still lives."""
    write_private(home / _STOPPED, "")
    with locked(home / _STARTING_LOCK):
        pid = read_state(home / _LAST_START).get("pid")
        return pid if is_held(home / _STARTED_LOCK) else None


def is_busy(home: Path) -> bool:
    """Whether a daemon of this home is starting, serving or stopping."""
    return is_held(home / _STARTED_LOCK) or is_held(home / DAEMON_LOCK)


@contextmanager
def restoring(home: Path) -> Iterator[None]:
    """No hook starts the daemon meanwhile. It would capture into the store being restored."""
    if not has_launch(home):
        yield
        return
    with locked(home / _RESTORE_LOCK):
        yield


def is_restoring(home: Path) -> bool:
    return is_held(home / _RESTORE_LOCK)


def start(home: Path) -> None:
    with locked(home / _STARTING_LOCK):
        if not is_busy(home):
            _spawn(home, restarts=0)


def restart_if_due(home: Path) -> bool:
    """For a hook that found no daemon. True if one is now on its way."""
    if not has_launch(home) or is_stopped(home):
        return False
    try:
        with locked(home / _STARTING_LOCK, wait=False):
            if is_stopped(home) or is_restoring(home):
                return False
            if is_busy(home):
                return True
            last = read_state(home / _LAST_START)
            elapsed = time.time() - last.get("at", 0)
            restarts = last.get("restarts", 0) if 0 <= elapsed < _FORGIVEN_SECONDS else 0
            if restarts and elapsed < min(_FIRST_WAIT * 2 ** (restarts - 1), _LONGEST_WAIT):
                return False
            _spawn(home, restarts + 1)
    except BlockingIOError:
        pass  # another hook is at it
    except (OSError, KeyError):
        return False
    return True


def _spawn(home: Path, restarts: int) -> None:
    launch, log = read_state(home / _LAUNCH), log_path(home)
    attempt = {"at": time.time(), "restarts": restarts}
    (home / _LAST_START).write_text(json.dumps(attempt))  # first, so that a failure counts
    if log.exists() and log.stat().st_size > _LARGEST_LOG:
        log.replace(log.with_suffix(".log.old"))
    import subprocess

    with locked(home / _STARTED_LOCK) as lock, open(log, "ab", opener=_private) as output:
        process = subprocess.Popen(
            launch["command"],
            env=launch["environment"],
            cwd=home,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            pass_fds=[lock],
            start_new_session=True,
            umask=0o077,
        )
    (home / _LAST_START).write_text(json.dumps(attempt | {"pid": process.pid}))


def _private(name: str, flags: int) -> int:
    return os.open(name, flags, 0o600)
