"""Writes that wait on disk for a daemon that could not be reached."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from grove.core.changes import Directive
from grove.core.errors import BadReply, Conflict, Forbidden, InvalidInput, NotFound, TooLarge
from grove.core.values import Value, digest
from grove.local.files import write_private

REFUSED = "refused"


class Pending(Value):
    """Not a receipt: nothing is stored yet."""

    status: Literal["pending"] = "pending"
    operation_id: str
    url: str
    reason: str


class Spool:
    """Each directive has an operation id, so sending it twice stores it once."""

    def __init__(self, home: Path, url: str) -> None:
        self.folder = home / "spool" / digest(url)
        self._url = url

    def waiting(self) -> list[Path]:
        return sorted(self.folder.glob("[0-9]*.json"))

    def add(self, path: str, directive: Directive, reason: str) -> Pending:
        from grove.core.redaction.changes import redacted

        body = redacted(directive).model_dump(mode="json", exclude_unset=True)
        name = f"{time.time_ns():020d}-{digest(directive.operation_id)}.json"
        write_private(
            self.folder / name, json.dumps({"url": self._url, "path": path, "body": body})
        )
        return Pending(operation_id=str(directive.operation_id), url=self._url, reason=reason)

    def send(self, post: Callable[[str, dict[str, Any]], object]) -> list[str]:
        """In order, stopping at an outage. Returns what the sender should be told."""
        notices = []
        for file in self.waiting():
            try:
                entry = json.loads(file.read_bytes())
                notices += _declined(post(entry["path"], entry["body"]))
                file.unlink()
            except FileNotFoundError:
                continue  # another process sent it
            except (
                BadReply,
                Conflict,
                Forbidden,
                InvalidInput,
                NotFound,
                TooLarge,
                ValueError,
                KeyError,
            ) as error:
                kept = self.folder / REFUSED / file.name
                kept.parent.mkdir(exist_ok=True)
                with suppress(FileNotFoundError):
                    file.replace(kept)
                notices.append(f"A spooled write was refused: {error} It is kept in {kept}.")
        return notices


def _declined(receipt: Any) -> list[str]:
    return [
        f"A spooled change to {item['record']} was declined: {item['reason']}"
        for item in receipt["items"]
        if item["outcome"] == "declined"
    ]
