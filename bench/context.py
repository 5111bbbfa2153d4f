"""What a measure is given, and what it gives back."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel

from bench.dataset import Dataset
from bench.driver import Driver, Unmeasurable


class Row(BaseModel):
    measure: str
    target: str = ""
    figure: str
    met: bool | None = None  # None for a figure that has no target


class Context(BaseModel):
    folder: Path  # the measure's own, and empty
    run_folder: Path  # shared by the measures of one run
    store: dict[str, str]  # Grove's store settings; none for SQLite
    quick: bool
    locomo: Path | None = None
    logs: Path | None = None

    def sized(self, full: int, quick: int) -> int:
        return quick if self.quick else full

    def open(self, **settings: Any) -> Driver:
        return Driver(store=self.store, **settings)

    def dataset(self) -> Dataset:
        if self.locomo is None:
            raise Unmeasurable("It needs --locomo PATH.")
        return Dataset.read(self.locomo, quick=self.quick)

    def log_files(self, subfolder: str = "") -> list[Path]:
        if self.logs is None:
            raise Unmeasurable("It needs --logs PATH.")
        folder = self.logs / subfolder
        # Logs lie in a folder for each agent. What lies beside those folders describes them.
        files = [path for path in folder.rglob("*.json*") if path.parent != self.logs]
        if not files:
            raise Unmeasurable(f"{folder} holds no logs. Check --logs.")
        return sorted(files)
