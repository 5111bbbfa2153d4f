"""The command and the environment with which the daemon is started."""

import os
import socket
from typing import NamedTuple

from grove.cli.connect import program
from grove.core.settings import Settings

# Nothing else is passed on: an agent's shell holds its own keys and the address of its model.
_KEPT_NAMES = (
    "HOME",
    "USER",
    "LOGNAME",
    "PATH",
    "LANG",
    "TZ",
    "HF_HOME",
    "HF_ENDPOINT",
    "HF_HUB_OFFLINE",
)
_KEPT_PREFIXES = ("GROVE_", "LC_", "XDG_CACHE_", "XDG_DATA_", "SSL_CERT_")
_PROXIES = ("http_proxy", "https_proxy", "all_proxy", "no_proxy")


class Launch(NamedTuple):
    command: list[str]
    environment: dict[str, str]


def launch_for(settings: Settings, *, is_running: bool) -> Launch:
    environment = {name: value for name, value in os.environ.items() if _is_kept(name)}
    command = [*program.command(), "serve"]
    is_default_port = "port" not in settings.model_fields_set
    if is_default_port and not is_running and not _is_free(settings.host, settings.port):
        command += ["--port", "0"]  # another user's or home's daemon has it
    return Launch(command, environment | {"GROVE_HOME": str(settings.home)})


def _is_kept(name: str) -> bool:
    return name in _KEPT_NAMES or name.startswith(_KEPT_PREFIXES) or name.lower() in _PROXIES


def _is_free(host: str, port: int) -> bool:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError:
        return False
    return True
