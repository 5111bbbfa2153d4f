"""Unpacks a history as if its work had been done in one folder of this machine."""

import re
import tarfile
from pathlib import Path

from bench.driver import Driver
from grove.core.turns import Turn

_FIRST_FOLDER = re.compile(r'"(?:cwd|directory)": ?"([^"]+)"')


def unpack(archive: Path, into: Path, checkout: Path) -> Path:
    """Returns the folder of logs. `checkout` becomes a repository if it is not one."""
    (checkout / ".git").mkdir(parents=True, exist_ok=True)
    with tarfile.open(archive) as packed:
        packed.extractall(into, filter="data")
    for log in files_in(into):
        text = log.read_text(encoding="utf-8")
        if folder := _FIRST_FOLDER.search(text):
            text = text.replace(folder[1], str(checkout))
        log.write_text(re.sub(r',"git":\{[^{}]*\}', "", text), encoding="utf-8")
    return into


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def captured_turns(logs: Path, home: Path, role: str | None = None) -> list[Turn]:
    """Every turn that Grove reads from a folder of logs, in order of capture."""
    with Driver(home=home, embedding={"model": "none"}) as grove:
        for log in files_in(logs):
            while not (step := grove.post("/v1/ingest", path=str(log)))["finished"]:
                if step["error"]:
                    break
        turns: list[Turn] = []
        after: str | None = "0"
        while after is not None:
            page = grove.get("/v1/turns", limit=1_000, after=int(after), role=role)
            turns += map(Turn.model_validate, page["turns"])
            after = page["next"]
    return turns
