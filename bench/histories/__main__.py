"""python -m bench.histories HISTORIES"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bench import neo4j_server
from bench.context import Context
from bench.daemon import serving
from bench.driver import Unmeasurable
from bench.histories.baselines import Grep, LatestWords
from bench.histories.labels import Labels, labelled_histories
from bench.histories.logs import captured_turns, unpack
from bench.histories.measures import Share, measure
from bench.histories.served import ServedGrove
from bench.sandbox import sandbox
from bench.statements.training import Trainer
from bench.tables import table
from grove.recall.statements.scorer import Weights

Shares = dict[str, Share]


def main() -> None:
    options = _options()
    histories = labelled_histories(options.histories)
    if not histories:
        sys.exit(f"{options.histories} holds no NAME.tar.xz with a NAME.json beside it.")
    with sandbox() as scratch:
        trainer = Trainer(options.histories, options.more_logs, scratch)
    results: dict[str, dict[str, Shares]] = defaultdict(dict)
    for name in options.only or histories:
        archive, weights = options.histories / f"{name}.tar.xz", trainer.train(without=name)
        try:
            for system, shares in _measured(archive, histories[name], weights, options):
                results[system][name] = shares
        except Unmeasurable as error:
            sys.exit(str(error))
    print(f"Each history's scorer was trained on the rest of these sentences: {trainer.counts()}\n")
    print(_report(results))


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "python -m bench.histories", description="Measures Grove with no model on real histories."
    )
    parser.add_argument("histories", type=Path, help="NAME.tar.xz and NAME.json for each history")
    parser.add_argument("more_logs", type=Path, nargs="*", help="as for bench.statements")
    parser.add_argument("--only", action="append", metavar="NAME", help="may be repeated")
    parser.add_argument("--store", choices=("sqlite", "neo4j"), default="sqlite")
    parser.add_argument("--briefs", type=Path, metavar="FOLDER", help="keep each brief here")
    return parser.parse_args()


def _measured(
    archive: Path, labels: Labels, weights: Weights, options: argparse.Namespace
) -> Iterator[tuple[str, Shares]]:
    name = archive.name.removesuffix(".tar.xz")
    with sandbox() as folder, _store(options.store, folder) as store:
        logs = unpack(archive, folder / "logs", folder / name)
        (folder / "weights.json").write_text(weights.model_dump_json())
        context = Context(folder=folder, run_folder=folder, store=store, quick=False)
        program = ("bench.histories.daemon", folder / "weights.json")
        with serving(context, "--watch", logs, program=program) as daemon:
            grove = ServedGrove(daemon, logs, folder / name)
            yield "Grove", measure(grove, labels)
            if options.briefs:
                (options.briefs / f"{name}.txt").write_text(grove.brief(), encoding="utf-8")
        turns = captured_turns(logs, folder / "baselines")
        yield "The person's latest words", measure(LatestWords(turns), labels)
        yield "grep", measure(Grep(turns), labels)


@contextmanager
def _store(kind: str, folder: Path) -> Iterator[dict[str, str]]:
    if kind == "sqlite":
        yield {}
    else:
        with neo4j_server.started(folder / "neo4j") as server:
            yield server.settings


def _report(results: dict[str, dict[str, Shares]]) -> str:
    rows, measures = [], []
    for system, by_history in results.items():
        measures = list(next(iter(by_history.values())))
        for name, shares in by_history.items():
            rows.append([system, name, *map(str, shares.values())])
        totals = [
            Share(*map(sum, zip(*(shares[each] for shares in by_history.values()), strict=True)))
            for each in measures
        ]
        rows.append([f"**{system}**", "all", *(f"**{total}**" for total in totals)])
    return table(["System", "History", *measures], rows)


if __name__ == "__main__":
    main()
