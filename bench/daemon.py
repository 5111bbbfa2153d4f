"""A real `grove serve`, and what Linux says that a process uses."""

import json
import os
import re
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.context import Context
from bench.driver import Unmeasurable
from grove.client.http import HttpTransport

_PATIENCE = 900  # seconds


@dataclass(frozen=True, slots=True)
class Daemon:
    pid: int
    transport: HttpTransport

    def post(self, path: str, /, **data: Any) -> Any:
        return self.transport.call("POST", path, data, None, _PATIENCE)

    def get(self, path: str, id: str | None = None, /, **data: Any) -> Any:
        return self.transport.call("GET", path, data, id, _PATIENCE)

    def status(self) -> Any:
        return self.transport.call("GET", "/v1/status", {}, None, _PATIENCE)

    def wait_for_backlog(self, *kinds: str) -> None:
        deadline = time.monotonic() + _PATIENCE
        while any(map(self.status()["backlog"].get, kinds)):
            if time.monotonic() > deadline:
                raise Unmeasurable(f"The backlog did not clear: {self.status()}")
            time.sleep(1)


@contextmanager
def serving(
    context: Context, *arguments: str | Path, program: Sequence[str | Path] = ("grove",)
) -> Iterator[Daemon]:
    """On the same store as `context.open()`. `program` is a module and its first arguments."""
    token = secrets.token_hex()
    store = {f"GROVE_STORE__{name.upper()}": value for name, value in context.store.items()}
    environment = os.environ | store | {"GROVE_TOKEN": token, "GROVE_LOG_LEVEL": "warning"}
    command = [sys.executable, "-m", *program, "serve", "--json", "--port", "0", *arguments]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
        try:
            if not (ready := process.stdout and process.stdout.readline()):
                raise Unmeasurable("The daemon did not start.")
            yield Daemon(process.pid, HttpTransport(json.loads(ready)["url"], token))
        finally:
            process.terminate()


def peak_megabytes(pid: int) -> float:
    [kilobytes] = re.findall(r"VmHWM:\s*(\d+)", _about(pid, "status"))
    return int(kilobytes) * 1024 / 1e6


def cpu_seconds(pid: int) -> float:
    user, system = _about(pid, "stat").rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def _about(pid: int, name: str) -> str:
    if sys.platform != "linux":
        raise Unmeasurable("Memory and CPU time are read from Linux's /proc.")
    return Path(f"/proc/{pid}/{name}").read_text()
