"""Replaces a file in one step, and reads small files of state. Light: the hook imports it."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedRandom
from pathlib import Path
from typing import Any


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[BufferedRandom]:
    """The old file stays until the block has ended well and the new one is on the disk.

    Only its owner can read the new file. Unless `durable`, nothing waits for the disk.
    """
    draft = path.with_name(f".grove-{os.urandom(6).hex()}.part")
    try:
        with open(draft, "x+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        if error.filename == str(draft):
            error.filename = str(path)  # the draft's name means nothing to the user
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_private(path: Path, content: str | bytes) -> None:
    """Writes a file that its owner alone can read, and makes its folder if need be."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def read_state(path: Path) -> dict[str, Any]:
    """A JSON object that can be done without: empty if it is missing or damaged."""
    try:
        saved = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return saved if isinstance(saved, dict) else {}
