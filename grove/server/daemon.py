"""`grove serve`: the HTTP server and the background work, from start to a clean stop."""

import asyncio
import errno
import gc
import logging
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from types import FrameType

import filelock
import uvicorn

from grove.core.errors import SettingsError
from grove.core.logging import configure_logging, log
from grove.core.redaction.secret_catalog import load_catalog
from grove.core.redaction.text import redact
from grove.core.settings import Settings
from grove.features.memory import Memory
from grove.features.warm_up import warm_up
from grove.local import home
from grove.server import systemd
from grove.server.app import create_app
from grove.server.scheduler import Background

_GRACE_SECONDS = 3
_WARM_UP_SECONDS = 2  # without its segments, a large index takes far longer to open


def serve(settings: Settings, on_ready: Callable[[str], None]) -> None:
    """Blocks until SIGTERM or SIGINT. `on_ready` gets the address once it answers."""
    configure_logging(settings.log_level, redact)
    logging.captureWarnings(True)  # so that every line of the log is an event
    sys.setswitchinterval(0.001)  # so that a question need not queue behind a backfill
    with ExitStack() as to_the_end:
        with closing(_listen(settings.host, settings.port)) as listener:
            to_the_end.enter_context(_sole_daemon(settings.home))  # `grove stop` waits for it
            memory = Memory(settings)
            server = _run(memory, listener, on_ready)
        finished = not server.started or server.background.stop(_GRACE_SECONDS)
        log.info("stopped", abandoned_work=not finished)
        if not finished or server.abandoned_requests:
            os._exit(0)  # a model call can hang for minutes; its cursor has not moved
        memory.close()


def _run(memory: Memory, listener: socket.socket, on_ready: Callable[[str], None]) -> "_Server":
    load_catalog()  # it stops every thread while it loads, so do it before serving
    memory.recaller.load_model()  # which takes longer than a hook will wait
    server = _Server(memory, _address(listener), on_ready)
    gc.freeze()  # or each full collection stops every thread, to look through all the modules
    warming = threading.Thread(target=warm_up, args=[memory], name="warm-up", daemon=True)
    warming.start()
    warming.join(_WARM_UP_SECONDS)
    # uvicorn raises the signal again once it has stopped, and that must not end the process.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    try:
        server.run([listener])
    finally:
        home.withdraw(memory.settings.home)
    return server


class _Server(uvicorn.Server):
    def __init__(self, memory: Memory, url: str, on_ready: Callable[[str], None]) -> None:
        super().__init__(
            uvicorn.Config(
                create_app(memory),
                log_config=None,
                access_log=False,
                server_header=False,
                timeout_graceful_shutdown=_GRACE_SECONDS,
            )
        )
        given = memory.settings.token
        self._token = given.get_secret_value() if given else home.ensure_token(memory.settings.home)
        memory.tokens.own = self._token
        self.background = Background(memory)
        self.abandoned_requests = False
        self._memory = memory
        self._url = url
        self._on_ready = on_ready
        self._wake: Callable[[], object] = lambda: None

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        memory = self._memory
        memory.health.serving_since = memory.store.clock()
        home.announce(memory.settings.home, self._url, self._token)
        self.background.start()
        watched = [str(path) for path in memory.settings.watch]
        log.info(
            "serving",
            url=self._url,
            store=memory.store.backend.kind,
            watch=watched,
            model=memory.model.name,
        )
        systemd.notify("READY=1")
        await asyncio.to_thread(self._on_ready, self._url)  # it may call the daemon

    async def main_loop(self) -> None:
        """It ticks once a second. uvicorn's ten ticks would be a third of the work at rest."""
        woken = asyncio.Event()
        self._wake = partial(asyncio.get_running_loop().call_soon_threadsafe, woken.set)
        try:
            while not await self.on_tick(0):
                with suppress(TimeoutError):
                    await asyncio.wait_for(woken.wait(), 1)
        finally:
            self._wake = lambda: None

    async def on_tick(self, counter: int) -> bool:
        # Sent from the event loop, so a hung server or a dead worker both stop the heartbeat.
        self.background.follow_the_clock()
        self._memory.health.stopped_threads = stopped = self.background.stopped_threads()
        if not stopped:
            systemd.notify("WATCHDOG=1")
        return await super().on_tick(counter)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        super().handle_exit(sig, frame)
        self._wake()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        systemd.notify("STOPPING=1")
        self._memory.throttle.stopping.set()
        self.abandoned_requests = bool(self.server_state.tasks)
        await super().shutdown(sockets)


@contextmanager
def _sole_daemon(folder: Path) -> Iterator[None]:
    """Hooks and commands find one daemon for a home. The system frees the lock after a crash."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = filelock.FileLock(folder / home.DAEMON_LOCK, mode=0o600)
    try:
        lock.acquire(timeout=_GRACE_SECONDS)  # the last one may be just stopping
    except filelock.Timeout:
        running = home.running_daemon(folder)
        where = f" at {running[0]}" if running else ""
        raise SettingsError(
            f"A daemon is already running for {folder}{where}. "
            "Use that one, stop it first, or give this one another GROVE_HOME."
        ) from None
    try:
        yield
    finally:
        lock.release()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=512)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise SettingsError(
                f"Port {port} on {host} is in use. Stop what holds it, or pass --port."
            ) from None
        raise SettingsError(f"Cannot listen on {host}:{port}: {error}. Check --host.") from None
    # Accepted connections inherit it. Without it each answer would wait on a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
