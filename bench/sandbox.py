"""Keeps a measurement away from the user's own logs, settings, store and keys."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import platformdirs

_REMOVED = ("ANTHROPIC_", "CLAUDE", "CODEX_", "OPENAI_", "MEM0_", "XDG_", "GROVE_")


def environment(folder: Path, keep: tuple[str, ...] = ()) -> dict[str, str]:
    """This process's variables, with homes in `folder`. Only the downloaded models are shared."""
    kept = ("GROVE_EMBEDDING__", *keep)
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name.startswith(kept) or not name.startswith(_REMOVED)
    }
    models = platformdirs.user_cache_path("grove") / "models"
    homes = {"HOME": str(folder), "GROVE_HOME": str(folder / "grove"), "GROVE_TIMEZONE": "UTC"}
    return {"GROVE_EMBEDDING__CACHE": str(models)} | inherited | homes


@contextmanager
def sandbox(keep: tuple[str, ...] = ()) -> Iterator[Path]:
    """Puts this process in a temporary home. `keep` names the prefixes of variables to pass in."""
    with (
        tempfile.TemporaryDirectory(prefix="grove-bench-") as name,
        patch.dict(os.environ, environment(Path(name), keep), clear=True),
    ):
        yield Path(name)
