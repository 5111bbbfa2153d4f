"""`grove mcp`. It loads each part only when the client first needs it."""

import os
import signal
import sys

from grove.server.mcp.opening import answer_opening, refuse


def main(*, read_only: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # else Ctrl-C would wait for a line of input
    try:
        if unread := answer_opening(read_only=read_only):
            _serve(unread, read_only)
    except BrokenPipeError:
        os._exit(0)  # the client has gone


def _serve(unread: list[bytes], read_only: bool) -> None:
    from grove.core.errors import SettingsError
    from grove.core.settings import load_settings

    try:
        settings = load_settings()
    except SettingsError as error:
        cause = " ".join(str(error).split())
        refuse(unread[-1], cause)
        sys.exit(f"grove: {cause}")
    from grove.server.mcp.stdio import serve_stdio

    serve_stdio(settings, unread, read_only=read_only)
