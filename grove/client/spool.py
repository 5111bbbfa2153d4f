"""Writes that wait on disk for a daemon that could not be reached."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from grove.client.http import NotListening
from grove.core.changes import Directive
from grove.core.errors import GroveError, Unauthorized, Unavailable
from grove.core.values import Value, digest
from grove.local.files import write_private

REFUSED = "refused"


class Pending(Value):
    """Not a receipt: nothing is stored yet."""

    status: Literal["pending"] = "pending"
    operation_id: str
    url: str
    reason: str


@dataclass(slots=True)
class Sent:
    """How one attempt to empty the spool went."""

    notices: list[str] = field(default_factory=list)  # for the sender
    outage: Unavailable | None = None  # it stopped a change, which no later one may overtake


class Spool:
    """The writes for one address. Each has an operation id, so sending it twice stores it once."""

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

    def send(self, post: Callable[[str, dict[str, Any]], object]) -> Sent:
        """Sends in order. What waits for the model, or is refused, holds up nothing else."""
        sent, model_is_down = Sent(), False
        for file in self.waiting():
            is_prose = False
            try:
                entry = json.loads(file.read_bytes())
                is_prose = bool(entry["body"].get("text"))
                if not (is_prose and model_is_down):
                    sent.notices += _declined(post(entry["path"], entry["body"]))
                    file.unlink()
            except FileNotFoundError:
                continue  # another process sent it
            except (NotListening, Unauthorized):
                raise  # the call itself would meet the same
            except Unavailable as error:
                sent.notices.append(f"A spooled write still waits in {file}: {error}")
                if not is_prose:
                    sent.outage = error
                    break
                model_is_down = True
            except (
                GroveError,
                OSError,
                ValueError,
                LookupError,
                TypeError,
                AttributeError,
            ) as error:
                sent.notices.append(self._set_aside(file, error))
        return sent

    def _set_aside(self, file: Path, error: Exception) -> str:
        kept = self.folder / REFUSED / file.name
        try:
            kept.parent.mkdir(exist_ok=True)
            file.replace(kept)
        except OSError:
            kept = file
        return f"A spooled write was refused: {error} It is kept in {kept}."


def _declined(receipt: Any) -> list[str]:
    return [
        f"A spooled change to {item['record']} was declined: {item['reason']}"
        for item in receipt["items"]
        if item["outcome"] == "declined"
    ]
