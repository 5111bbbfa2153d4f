"""python -m bench"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench import neo4j_server
from bench.context import Row
from bench.dataset import Dataset
from bench.driver import Unmeasurable
from bench.measures import BESIDE_MEM0, NAMES, STORELESS
from bench.peer import environment
from bench.runner import Runner
from bench.sandbox import sandbox
from bench.tables import machine, table

_VERDICTS = {True: "met", False: "**missed**", None: ""}
_QUICK = (
    "A quick run, at small sizes. It shows that the measures work, and not whether targets hold."
)


def main() -> None:
    options = _options()
    with tempfile.TemporaryDirectory(prefix="grove-bench-") as folder:
        runner = Runner(Path(folder), options.quick, options.locomo, options.logs)
        try:
            for section in _sections(options, runner):
                print(section, end="\n\n", flush=True)
        except Unmeasurable as error:
            sys.exit(str(error))
    sys.exit(runner.crashed)


def _options() -> argparse.Namespace:
    def path(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(
        "python -m bench", description="Measures Grove against its targets, and prints Markdown."
    )
    parser.add_argument("--only", action="append", choices=NAMES, help="may be repeated")
    parser.add_argument("--store", choices=("sqlite", "neo4j"), help="default: both")
    parser.add_argument("--neo4j", metavar="URI", help="an empty database; default: start one")
    parser.add_argument("--locomo", type=path, metavar="PATH", help="logs/ and questions.jsonl")
    parser.add_argument("--logs", type=path, metavar="PATH", help="a folder for each agent")
    parser.add_argument("--quick", action="store_true", help="small sizes, to try the measures")
    return parser.parse_args()


def _sections(options: argparse.Namespace, runner: Runner) -> Iterator[str]:
    names = [name for name in NAMES if name in (options.only or NAMES)]
    if options.locomo and BESIDE_MEM0.intersection(names):
        Dataset.read(options.locomo)  # a wrong path should not cost an installation
        environment.install()
    with sandbox():
        described = machine()
    yield f"{described} {_QUICK}" if options.quick else described
    if options.store != "neo4j":
        yield _table("SQLite", [row for name in names for row in runner.run(name, {})])
    names = [name for name in names if options.store == "neo4j" or name not in STORELESS]
    if options.store != "sqlite" and names:
        yield from _on_neo4j(options.neo4j, names, runner)


def _on_neo4j(uri: str | None, names: list[str], runner: Runner) -> Iterator[str]:
    running = neo4j_server.named(uri) if uri else neo4j_server.started(runner.run_folder / "neo4j")
    with running as server:
        rows: list[Row] = []
        for name in ("warm_up", *names):
            server.wipe()
            rows += runner.run(name, server.settings)
        yield _table(f"Neo4j {server.version()}", rows)


def _table(store: str, rows: list[Row]) -> str:
    cells = [[row.measure, row.target, row.figure, _VERDICTS[row.met]] for row in rows]
    return f"### {store}\n\n{table(['Measure', 'Target', 'Figure', 'Result'], cells)}"


if __name__ == "__main__":
    main()
