"""The files in `$GROVE_HOME` through which clients find the daemon. Light: the hook imports it."""

import json
import os
from pathlib import Path

from grove.local.files import write_private

DAEMON_LOCK = "daemon.lock"


def absolute(path: Path) -> Path:
    """One spelling for a path, since cursors are kept by it. Links are left as they are."""
    return Path(os.path.normpath(path.expanduser().absolute()))


def default_home() -> Path:
    if named := os.environ.get("GROVE_HOME"):
        return absolute(Path(named))
    return standard_home()


def standard_home() -> Path:
    import platformdirs

    return platformdirs.user_data_path("grove", appauthor=False)


def ledger_folder(home: Path) -> Path:
    """Holds one file for each agent that `grove connect` joined to this home."""
    return home / "connected"


def saved_token(home: Path) -> str | None:
    try:
        return (home / "token").read_text(encoding="utf-8").strip() or None
    except OSError:
        return None


def ensure_token(home: Path) -> str:
    token = saved_token(home)
    if token is None:
        token = "grove_" + os.urandom(24).hex()
        write_private(home / "token", token + "\n")
    return token


def announce(home: Path, url: str, token: str) -> None:
    """The token is here too, since a daemon may have taken its own from GROVE_TOKEN."""
    write_private(
        home / "daemon.json", json.dumps({"url": url, "token": token, "pid": os.getpid()})
    )


def withdraw(home: Path) -> None:
    if _announcement(home).get("pid") == os.getpid():
        (home / "daemon.json").unlink(missing_ok=True)


def running_daemon(home: Path) -> tuple[str, str] | None:
    """The address and token of this home's daemon, unless its process is gone."""
    found = _announcement(home)
    pid = found.get("pid")
    if isinstance(pid, int) and is_alive(pid):
        return str(found.get("url")), str(found.get("token"))
    return None


def announced_pid(home: Path) -> int | None:
    pid = _announcement(home).get("pid")
    return pid if isinstance(pid, int) and pid > 1 else None


def is_alive(pid: int) -> bool:
    if os.name == "nt":  # there, signal 0 would interrupt the process
        return True
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    except PermissionError:
        return True
    return True


def _announcement(home: Path) -> dict[str, object]:
    try:
        found = json.loads((home / "daemon.json").read_bytes())
    except (OSError, ValueError):
        return {}
    return found if isinstance(found, dict) else {}
