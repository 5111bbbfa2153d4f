"""Cuts the test run, and every process that it starts, off from the user's own set-up."""

import atexit
import os
import shutil
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"
AGENTS_DID_NOT_RUN = "The real agent programs cannot be run:"
_SCRUBBED = (
    "ANTHROPIC_",
    "CLAUDE",
    "CODEX_",
    "GEMINI_",
    "OPENCODE_",
    "PI_CODING_",
    "OPENAI_",
    "XDG_",
    "GROVE_",
    "NOTIFY_SOCKET",
)

# Downloads are kept between runs. They are found before HOME is replaced, and workers inherit them.
os.environ.setdefault("GROVE_TEST_REAL_HOME", str(Path.home()))
REAL_HOME = os.environ["GROVE_TEST_REAL_HOME"]
os.environ.setdefault(
    "GROVE_TEST_CACHE",
    str(Path(os.environ.get("XDG_CACHE_HOME") or f"{REAL_HOME}/.cache") / "grove"),
)
CACHE = Path(os.environ["GROVE_TEST_CACHE"])

# What `make test-model` was asked to call. No other test sees these.
NAMED_MODEL = {k: v for k, v in os.environ.items() if k.startswith("GROVE_MODEL__")}
allowed_hosts = set()


def install():
    for name in list(os.environ):
        if name.startswith(_SCRUBBED) and not name.startswith("GROVE_TEST_"):
            del os.environ[name]
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every process would compile Grove again
    home = tempfile.mkdtemp(prefix="grove-tests-")
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    os.environ.update(
        HOME=home,
        GROVE_HOME=f"{home}/grove",
        GROVE_TIMEZONE="UTC",
        GROVE_EMBEDDING__MODEL="none",
        GROVE_EMBEDDING__CACHE=str(CACHE / "models"),
        # A test that names a model but no address must fail here, and not reach a provider.
        GROVE_MODEL__BASE_URL="http://127.0.0.1:9",
    )
    sys.addaudithook(_refuse_model_providers)


def _refuse_model_providers(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0].decode() if isinstance(arguments[0], bytes) else str(arguments[0])
        if ("anthropic" in host or "openai" in host) and host not in allowed_hosts:
            raise RuntimeError(f"The tests may not reach {host}.")
