"""What the commands share: their options, their connection, and the only ways to print."""

import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Annotated, Any, TypeVar

import typer
from pydantic import BaseModel

from grove.client.client import Client
from grove.client.connection import Connection
from grove.client.here import project_here, read_here
from grove.core.ids import is_link, project_of
from grove.core.rendering import one_line, printable
from grove.core.settings import load_settings
from grove.core.short_ids import is_short_id
from grove.local.encodings import decode

T = TypeVar("T")
PANELS = RUNNING, READING, WRITING, OPERATING = "Running", "Reading", "Writing", "Operating"
_RAW_IN_JSON = re.compile("[\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_AGO = re.compile(r"(\d{1,4})\s*([mhdw])")
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode="markdown")

Json = Annotated[bool, typer.Option("--json", help="Print JSON, for a program.")]
Project = Annotated[
    str | None,
    typer.Option("--project", "-p", help="A slug, remote or folder. Default: this folder's."),
]
Everywhere = Annotated[bool, typer.Option("--all", help="Read all projects.")]
ValidAt = Annotated[str | None, typer.Option(help="What was true at this date or time.")]
KnownAt = Annotated[str | None, typer.Option(help="As Grove knew it at this date or time.")]
RecordId = Annotated[str, typer.Argument(metavar="ID", help="Such as decision:retry-policy.")]


class CommandSession:
    """One command's way to Grove."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.settings = connection.settings
        self.client = Client._over(connection)
        self.call = connection.call

    def here(self, project: str | None) -> str:
        """The project that a write goes to."""
        return project_here(self.settings, project)

    def read(self, project: str | None, everywhere: bool, read: Callable[[str | None], T]) -> T:
        return read(None) if everywhere else read_here(self.settings, project, read)

    def read_record(self, id: str, project: str | None, read: Callable[[str | None], T]) -> T:
        """A full id, or a short one, names its own project."""
        named = is_link(id) or is_short_id(id) or bool(project_of(id))
        return self.read(project, named and not project, read)

    def time(self, moment: datetime | None) -> str:
        return local_time(moment, self.settings.zone)


@contextmanager
def session() -> Iterator[CommandSession]:
    with closing(Connection(load_settings(), warn)) as connection:
        yield CommandSession(connection)


def say(text: str = "") -> None:
    """Stored text is shown, never obeyed: control characters are spelt out."""
    _write(sys.stdout, printable(text))


def warn(text: str) -> None:
    _write(sys.stderr, printable(text))


def emit(result: BaseModel | dict[str, Any], as_json: bool, text: Callable[[], str]) -> None:
    if not as_json:
        return say(text())
    data = result.model_dump(mode="json") if isinstance(result, BaseModel) else result
    plain = (sys.stdout.encoding or "").lower() != "utf-8"
    dumped = json.dumps(data, ensure_ascii=plain, indent=2 if sys.stdout.isatty() else None)
    return _write(sys.stdout, _RAW_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", dumped))


def table(rows: Sequence[Sequence[object]]) -> str:
    """Aligned columns, one line a row. The last column may run long."""
    cells = [[one_line("" if cell is None else str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def local_time(moment: datetime | None, zone: tzinfo) -> str:
    return f"{moment.astimezone(zone):%a %Y-%m-%d %H:%M}" if moment else "never"


def moment_or_age(text: str) -> str | datetime:
    """`7d` is seven days ago. Anything else is left to be read as a date or a time."""
    age = _AGO.fullmatch(text)
    return datetime.now(UTC) - timedelta(**{_UNITS[age[2]]: int(age[1])}) if age else text


def standard_input() -> str:
    return decode(sys.stdin.buffer.read(), errors="replace").strip()


def at_a_terminal() -> bool:
    """Whether a person is typing. An agent's shell has no terminal."""
    return sys.stdin.isatty() and sys.stdout.isatty()


def _write(stream: Any, text: str) -> None:
    encoding = stream.encoding or "utf-8"
    stream.write(text.encode(encoding, "backslashreplace").decode(encoding) + "\n")
