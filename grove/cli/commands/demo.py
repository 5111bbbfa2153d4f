"""`grove demo`."""

import shlex
import shutil
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer

from grove.cli.commands.view import viewer_link
from grove.cli.common import RUNNING, CommandSession, Json, app, emit, warn
from grove.client.connection import Connection
from grove.client.http import HttpTransport
from grove.core.rendering import receipt_text
from grove.core.settings import EmbeddingSettings
from grove.local.home import saved_token

if TYPE_CHECKING:
    from grove.cli.demo.tour import Tour

_LINK_SECONDS = 3_600


@app.command(rich_help_panel=RUNNING)
def demo(
    serve: Annotated[bool, typer.Option("--serve", help="Then keep it running.")] = False,
    home: Annotated[Path | None, typer.Option(help="Keep it here. Default: thrown away.")] = None,
    port: int | None = None,
    as_json: Json = False,
) -> None:
    """Try Grove on a short invented history. It needs no key, and touches none of your data."""
    from grove.cli.demo.tour import demo_settings, prepare, take_tour

    with ExitStack() as stack:
        folder = home or Path(
            stack.enter_context(tempfile.TemporaryDirectory(prefix="grove-demo-"))
        )
        settings = demo_settings(folder.expanduser().absolute(), port)
        offline = settings.model_copy(update={"embedding": EmbeddingSettings(model="none")})
        monday = prepare(offline)
        with closing(Connection(offline, warn)) as connection:
            grove = CommandSession(connection)
            tour = take_tour(grove.client, monday)
        if not serve:
            return emit(tour, as_json, lambda: _tour_text(grove, tour))
        from grove.server import daemon

        def ready(url: str) -> None:
            daemon_here = HttpTransport(url, saved_token(settings.home))
            viewer = viewer_link(daemon_here, seconds=_LINK_SECONDS)
            served = tour.model_dump(mode="json") | {
                "url": url,
                "viewer": viewer,
                "home": str(settings.home),
            }
            text = f"{_tour_text(grove, tour)}\n\n{_next_steps(viewer, settings.home, tour)}"
            emit(served, as_json, lambda: text)
            sys.stdout.flush()

        return daemon.serve(settings, ready)


def _tour_text(grove: CommandSession, tour: "Tour") -> str:
    from grove.cli.demo.tour import QUESTION

    now = tour.now
    return f"""\
An invented history: example logs and structured directives. No model was called.
On Monday the vendor's API went down. On Friday Ben said that it had been back since Wednesday.

What is true now?
  {now.id}: {now.status} since {grove.time(now.state_from)} ({now.basis})
  "{now.evidence[-1].quote}"

What was true on Thursday {tour.thursday}, and what did Grove believe that day?
  true: {tour.on_thursday.status}    believed: {tour.believed_on_thursday.status}

An agent reports the contract as signed. No person said so, and the draft stays a draft:
{indent(receipt_text(tour.receipt), "  ")}

An agent is asked to "{QUESTION}", and recalls:
{indent(tour.recall.text, "  ")}"""


def _next_steps(viewer: str, home: Path, tour: "Tour") -> str:
    installed = Path(sys.executable).with_name("grove")
    on_path = shutil.which("grove") == str(installed) or not installed.exists()
    path = "" if on_path else f' PATH={shlex.quote(str(installed.parent))}:"$PATH"'
    return f"""\
Open the viewer (the link works once; `grove view` makes another):
  {viewer}

The demo is serving, and watches {home / "logs"}. In another terminal, try:
  export GROVE_HOME={shlex.quote(str(home))}{path}
  grove recall "show errors on the dashboard" --project beacon
  grove show {tour.now.id} --known-at {tour.thursday}
  grove why atlas/decision:retry-policy
  grove inbox --all
Stop it with Ctrl-C."""
