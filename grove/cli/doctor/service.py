"""Checks the daemon and the store, either of which may hang."""

import threading
from concurrent.futures import Future

from grove.cli.doctor.findings import CheckResult, note, ok, problem
from grove.client.connection import Connection
from grove.client.http import NotListening
from grove.core.callers import OWNER
from grove.core.errors import DaemonUnreachable, GroveError
from grove.core.schemas.status import Status
from grove.core.settings import Settings
from grove.features.memory import Memory

_NOT_RUNNING = "not running, so no log is watched. Commands open the store themselves."


def check_daemon(settings: Settings, seconds: float) -> tuple[CheckResult, Status | None]:
    """Also gives the daemon's status. It goes round `Connection.call`, which sends the spool."""
    try:
        daemon = Connection(settings, lambda _: None).daemon()
        if daemon is None:
            return note("daemon", _NOT_RUNNING), None
        try:
            daemon.call("GET", "/healthz", {}, None, seconds)
        except NotListening:
            if settings.url:
                raise
            return note("daemon", _NOT_RUNNING), None  # another process has a dead daemon's id
        except DaemonUnreachable:
            hung = f"{daemon.url} takes connections, but gave no answer of Grove's in {seconds:g} s"
            return problem("daemon", f"{hung}. Hooks give no memory meanwhile. Restart it."), None
        status = Status.model_validate(daemon.call("GET", "/v1/status", {}, None, seconds))
    except GroveError as error:
        return problem("daemon", str(error)), None
    return ok("daemon", f"version {status.version} answers at {daemon.url}"), status


def check_store(
    settings: Settings, served: Status | None, seconds: float
) -> tuple[list[CheckResult], Status | None]:
    if served is None and settings.url:
        return [note("store", "not checked: only the daemon at GROVE_URL can reach it.")], None
    try:
        status = served or _own_status(settings, seconds)
    except GroveError as error:
        return [problem("store", str(error))], None
    except TimeoutError:
        late = f"no answer in {seconds:g} s. A paused process may hold its lock; see the runbook."
        return [problem("store", late)], None
    if status.turns is None:
        return [problem("store", cause) for cause in status.problems], None
    holds = f"{status.store} holds {status.turns:,} turns and {status.records:,} records"
    work = [problem("work", cause) for cause in status.problems]
    work = work or [ok("work", "nothing has failed or is stuck")]
    doubts = [note("projects", doubt) for doubt in status.project_doubts]
    return [ok("store", holds), *work, *doubts], status


def _own_status(settings: Settings, seconds: float) -> Status:
    result: Future[Status] = Future()

    def read() -> None:
        try:
            with Memory(settings) as memory:
                status = memory.health.status(OWNER)
            result.set_result(status)
        except Exception as error:
            result.set_exception(error)

    # Not an executor's thread, which the process would wait for at its exit.
    threading.Thread(target=read, daemon=True).start()
    return result.result(seconds)
