"""`grove view`."""

import os
import sys
from typing import Annotated

import typer

from grove.cli.common import RUNNING, Json, Project, app, at_a_terminal, emit, session
from grove.client.http import HttpTransport, NotListening
from grove.core.errors import DaemonUnreachable
from grove.core.schemas.viewing import USUAL_TICKET_SECONDS, Ticket

NO_DAEMON = "The viewer needs the daemon, and none is running. Start it with `grove serve`."


@app.command(rich_help_panel=RUNNING)
def view(
    id: Annotated[str | None, typer.Argument(help="Open on this record.")] = None,
    project: Project = None,
    as_json: Json = False,
) -> None:
    """Open the viewer: a map of what is known, its history, and the inbox."""
    with session() as grove:
        daemon = grove.connection.daemon()
        if daemon is None:
            raise DaemonUnreachable(NO_DAEMON)
        try:
            if id:
                url = grove.read_record(id, project, lambda scope: viewer_link(daemon, id, scope))
            else:
                url = viewer_link(daemon)
        except NotListening:
            if grove.settings.url:
                raise
            raise DaemonUnreachable(NO_DAEMON) from None
    note = f"The link works once, within {USUAL_TICKET_SECONDS // 60} minutes."
    emit({"url": url}, as_json, lambda: f"{url}\n{note}")
    if at_a_terminal() and not as_json:
        _open_browser(url)


def viewer_link(
    daemon: HttpTransport,
    focus: str | None = None,
    project: str | None = None,
    seconds: int = USUAL_TICKET_SECONDS,
) -> str:
    """A link that signs one browser tab in."""
    request = {"focus": focus, "project": project, "seconds": seconds}
    answer = daemon.call("POST", "/v1/viewer/tickets", request, None, 30)
    return daemon.url + Ticket.model_validate(answer).link


def _open_browser(url: str) -> None:
    import webbrowser

    # With no display, a text browser would take over the terminal and show nothing useful.
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    if sys.platform != "linux" or any(os.environ.get(name) for name in displays):
        webbrowser.open(url)
