"""Starts and stops this home's daemon, through whichever manager it has."""

import os
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from grove.cli.service.hooked import Hooked
from grove.cli.service.launch import launch_for
from grove.cli.service.launchd import Launchd
from grove.cli.service.manager import Manager, ServiceRefused
from grove.cli.service.systemd import Systemd
from grove.client.http import HttpTransport
from grove.core.errors import GroveError, Unavailable
from grove.core.settings import Settings
from grove.local import detached
from grove.local.home import announced_pid, running_daemon

_MANAGER_SECONDS = 60  # for a manager's daemon to get as far as its lock
_STOP_SECONDS = 20
_ANSWER_SECONDS = 5
_POLL_SECONDS = 0.05


def managers(home: Path) -> list[Manager]:
    """The most preferred first. The last is always available."""
    return [Systemd(home), Launchd(home), Hooked(home)]


def choose_manager(home: Path) -> Manager:
    return next(manager for manager in managers(home) if manager.is_available())


def answering_daemon(home: Path) -> HttpTransport | None:
    if not (running := running_daemon(home)):
        return None
    daemon = HttpTransport(*running)
    try:
        daemon.call("GET", "/v1/projects", {}, None, _ANSWER_SECONDS)
    except GroveError:
        return None
    return daemon


def start(settings: Settings, manager: Manager, warn: Callable[[str], None]) -> Manager:
    """Returns once the daemon answers, with the manager that took it. A running one is kept."""
    home = settings.home
    is_running = detached.is_busy(home)
    launch = launch_for(settings, is_running=is_running)

    def hand_to(chosen: Manager) -> None:
        chosen.install(launch)
        if not is_running:
            chosen.start()

    try:
        hand_to(manager)
    except ServiceRefused as refusal:
        warn(f"grove: {refusal} The daemon runs without a service manager instead.")
        manager.uninstall()
        hand_to(manager := Hooked(home))
    if not isinstance(manager, Hooked):
        Hooked(home).uninstall()
    detached.allow_starts(home)
    _wait_until_it_answers(home, manager)
    return manager


def stop(home: Path) -> bool:
    """Returns once the daemon has ended. False if there was none."""
    started = detached.forbid_starts(home)
    was_running = _is_up(home)
    for manager in managers(home):
        if manager.is_installed() and manager.is_available():
            manager.stop()
    for number in (signal.SIGTERM, signal.SIGKILL):
        if _is_up(home):
            _signal(started or announced_pid(home), number)
        if _holds_within(_STOP_SECONDS, lambda: not _is_up(home)):
            return was_running
    raise Unavailable(f"The daemon of {home} did not stop. If it is just starting, try again.")


def _is_up(home: Path) -> bool:
    """The id in `daemon.json` may be another program's by now. An older daemon has no lock."""
    return detached.is_busy(home) or answering_daemon(home) is not None


def _signal(pid: int | None, number: int) -> None:
    if pid:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


def _wait_until_it_answers(home: Path, manager: Manager) -> None:
    """There is no deadline while it lives, since a migration may take long."""
    if not isinstance(manager, Hooked):
        _holds_within(_MANAGER_SECONDS, lambda: detached.is_busy(home))
    while detached.is_busy(home):
        if answering_daemon(home):
            return
        time.sleep(_POLL_SECONDS)
    said = _last_line(detached.log_path(home)) if isinstance(manager, Hooked) else ""
    raise Unavailable(
        f"The agents are connected, but the daemon did not start. {said} "
        f"See {manager.where_it_logs()}, then run `grove setup` again."
    )


def _last_line(log: Path) -> str:
    lines = log.read_text(encoding="utf-8", errors="replace").splitlines()
    return lines[-1].removeprefix("grove: ")[:500] if lines else ""


def _holds_within(seconds: float, condition: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(_POLL_SECONDS)
    return True
