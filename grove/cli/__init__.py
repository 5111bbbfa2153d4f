"""The command line. A mistake gets one line and a non-zero status, never a traceback."""

import gc
import importlib
import os
import pkgutil
import sys
from typing import Annotated

import typer

from grove import __version__
from grove.cli import commands
from grove.cli.common import PANELS, app, say, warn
from grove.core.errors import GroveError

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def _version(asked: bool) -> None:
    if asked:
        say(f"grove {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Memory for working agents. Every command takes --json."""


def run(arguments: list[str]) -> int:
    # Reading logs makes millions of short-lived objects, and hardly a cycle among them.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}")
    app.registered_commands.sort(key=lambda command: PANELS.index(str(command.rich_help_panel)))
    try:
        status = app(arguments or ["--help"], "grove", standalone_mode=False)
        sys.stdout.flush()
    except GroveError as error:
        return _fail(str(error), 1)
    except (typer.Abort, KeyboardInterrupt):
        return _fail("Stopped.", 130)
    except typer.TyperException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", "grove")
        return _fail(f"{error.format_message()} See `{command} --help`.", 2)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # the reader has enough
        return 0
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.", 1)
    return status if isinstance(status, int) else 0


def _fail(message: str, status: int) -> int:
    warn("grove: " + " ".join(message.split()))
    return status
