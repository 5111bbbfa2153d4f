"""python -m bench.year HISTORIES"""

import argparse
import os
import random
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from bench import neo4j_server
from bench.context import Context
from bench.driver import Driver, Unmeasurable
from bench.histories.labels import labelled_histories
from bench.sandbox import sandbox
from bench.tables import machine, table
from bench.timing import growth, ms
from bench.year import reads, waits
from bench.year.making import CONVERSATIONS, TURNS_EACH, Year, fill
from bench.year.material import Material
from bench.year.vectors import CopyingEmbedder, copy_vectors

_QUICK_PROMPTS = 12


class Run:
    """Makes a tenth of the year and then the whole, and measures each."""

    def __init__(self, options: argparse.Namespace, scratch: Path, stack: ExitStack) -> None:
        self._options = options
        self._scratch = scratch
        self._embedder: CopyingEmbedder | None = None
        self._server = None
        if options.store == "neo4j":
            self._server = stack.enter_context(neo4j_server.started(scratch / "neo4j"))
        store = self._server.settings if self._server else {}
        self._context = Context(
            folder=scratch, run_folder=scratch, store=store, quick=options.quick
        )

    def rows(self) -> Iterator[tuple[str, str]]:
        size, prompts = self._options.size, self._prompts()
        only = self._options.only
        small = None
        if only != "waits":
            small = reads.measure(self._context, self._install(size / 10), prompts)
        year = self._install(size)
        if small:
            yield from self._read_rows(small, reads.measure(self._context, year, prompts))
        if only != "reads":
            yield from self._wait_rows(waits.measure(self._context, year, prompts, self._empty))

    def _read_rows(self, small: reads.Reads, large: reads.Reads) -> Iterator[tuple[str, str]]:
        for name, time in large.medians.items():
            yield f"{name}, at ten times the data", growth(small.medians[name], time)
        yield "The prompt hook's recall, p95, likewise", growth(small.prompt_p95, large.prompt_p95)
        yield "The first recall after a restart", ms(large.first_recall)
        yield "The same, if another was worked in last", ms(large.first_recall_unforeseen)
        yield "The first in a small project", ms(large.first_recall_elsewhere)
        yield "Briefs within the hook's deadline", f"{large.briefs_in_time} of {reads.HOOK_TRIES}"
        yield "The daemon at rest", f"{large.idle_share:.2%} of a core"

    def _wait_rows(self, measured: waits.Measured) -> Iterator[tuple[str, str]]:
        yield "Forgetting one record", ms(measured.forgetting_a_record)
        yield "The audit", ms(measured.audit)
        peak = f"{measured.peak_megabytes:,.0f} MB"
        yield "The daemon's peak memory, after recall, forget and audit", peak
        for work, waited in measured.during.items():
            yield f"A write's longest wait during {work}", str(waited)

    def _empty(self) -> None:
        shutil.rmtree(os.environ["GROVE_HOME"], ignore_errors=True)
        if self._server:
            self._server.wipe()

    def _install(self, size: float) -> Year:
        """Leaves a year of this size in the sandbox's own store."""
        year = Year((self._options.keep or self._scratch) / f"year-{size:g}", size)
        home = Path(os.environ["GROVE_HOME"])
        if not year.home.exists():
            self._empty()
            shutil.rmtree(year.folder, ignore_errors=True)  # a making that was cut short
            with Driver(store=self._context.store) as grove:
                self._embedder = copy_vectors(grove, self._embedder)
                fill(grove, year, self._material)
            if self._options.keep:
                if self._server:
                    self._server.save(year.folder / "neo4j")
                home.mkdir(exist_ok=True)
                shutil.copytree(home, year.home)
        elif (year.folder / "neo4j").exists() != bool(self._server):
            raise Unmeasurable(f"{year.folder} holds another kind of store. Check --keep.")
        else:
            shutil.rmtree(home, ignore_errors=True)
            shutil.copytree(year.home, home)
            if self._server:
                self._server.load(year.folder / "neo4j")
        if self._server:  # it is the daemon that restarts, beside a Neo4j that has been in use
            with Driver(store=self._context.store) as grove:
                grove.memory.store.backend.plan_ahead(carry_on=lambda: True)
        return year

    @cached_property
    def _material(self) -> Material:
        return Material(self._options.histories, self._scratch / "material")

    def _prompts(self) -> list[str]:
        prompts: list[str] = []
        for labels in labelled_histories(self._options.histories).values():
            prompts += [*labels.silent, *(reminder.prompt for reminder in labels.reminders)]
        if not prompts:
            raise Unmeasurable(f"{self._options.histories} holds no labelled history.")
        random.Random(0).shuffle(prompts)
        return prompts[:_QUICK_PROMPTS] if self._options.quick else prompts


def main() -> None:
    def path(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(
        "python -m bench.year", description="Measures Grove on a heavy year, and on a tenth of it."
    )
    parser.add_argument("histories", type=path, help="a folder of NAME.tar.xz and NAME.json")
    parser.add_argument("--size", type=float, default=1, help="1 is a million turns")
    parser.add_argument("--store", choices=("sqlite", "neo4j"), default="sqlite")
    parser.add_argument("--keep", type=path, metavar="FOLDER", help="to use the stores again")
    parser.add_argument("--quick", action="store_true", help="few prompts, and a short rest")
    parser.add_argument("--only", choices=("reads", "waits"), help="one half of the measures")
    options = parser.parse_args()
    with sandbox() as scratch, ExitStack() as stack:
        turns = round(CONVERSATIONS * TURNS_EACH * options.size)
        print(f"{machine()} About {turns:,} turns, on {options.store}.", end="\n\n", flush=True)
        try:
            print(table(["Measure", "Figure"], list(Run(options, scratch, stack).rows())))
        except Unmeasurable as error:
            sys.exit(str(error))


if __name__ == "__main__":
    main()
