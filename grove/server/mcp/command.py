"""`grove mcp`. It loads each part only when the client first needs it."""

import os
import signal
import sys
from typing import TYPE_CHECKING

from grove.server.mcp.opening import answer_opening

if TYPE_CHECKING:
    from grove.core.settings import Settings


def main(*, read_only: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # else Ctrl-C would wait for a line of input
    try:
        # With bad settings no tool could run, so none is listed, and the agent shows the failure.
        unread = answer_opening(_settings, read_only=read_only)
    except BrokenPipeError:
        os._exit(0)  # the client has gone
    if unread is not None:
        settings = _settings()
        from grove.server.mcp.stdio import serve_stdio

        serve_stdio(settings, unread, read_only=read_only)


def _settings() -> "Settings":
    from grove.core.errors import SettingsError
    from grove.core.settings import load_settings

    try:
        return load_settings()
    except SettingsError as error:
        sys.exit("grove: " + " ".join(str(error).split()))
