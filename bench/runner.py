"""Runs each measure in a process and a home of its own."""

import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from bench.context import Context, Row
from bench.sandbox import environment

_ROOT = Path(__file__).parents[1]


@dataclass(slots=True)
class Runner:
    run_folder: Path
    quick: bool = False
    locomo: Path | None = None
    logs: Path | None = None
    crashed: bool = False

    def run(self, name: str, store: dict[str, str]) -> list[Row]:
        began = time.monotonic()
        with tempfile.TemporaryDirectory(dir=self.run_folder) as folder:
            context = Context(
                folder=Path(folder),
                run_folder=self.run_folder,
                store=store,
                quick=self.quick,
                locomo=self.locomo,
                logs=self.logs,
            )
            done = subprocess.run(
                [sys.executable, "-m", "bench.measures", name],
                input=context.model_dump_json().encode(),
                stdout=subprocess.PIPE,
                env=environment(context.folder),
                cwd=_ROOT,
                check=False,
            )
        print(f"{name} took {time.monotonic() - began:.0f} s", file=sys.stderr)
        rows = [Row.model_validate_json(line) for line in done.stdout.splitlines()]
        if done.returncode:
            self.crashed = True
            rows.append(Row(measure=name, figure="Not measured. It crashed; see standard error."))
        return rows
