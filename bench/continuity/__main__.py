"""python -m bench.continuity"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from bench.continuity import report
from bench.continuity.answers import measure_answers
from bench.continuity.evaluation import Evaluation
from bench.continuity.scenarios import load_projects
from bench.dataset import Dataset
from bench.driver import Unmeasurable
from bench.sandbox import sandbox
from bench.tables import machine
from grove.core.errors import GroveError
from grove.core.settings import load_settings

BUDGET = 600
NO_MODEL = "No model is named (GROVE_MODEL__NAME), so interpretation and `ask` were not measured."


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m bench.continuity", description="Scores Grove and baselines on the scenarios."
    )
    parser.add_argument("--budget", type=int, default=BUDGET, help="tokens; default %(default)s")
    parser.add_argument("--quick", action="store_true", help="one project, and few questions")
    parser.add_argument("--show", metavar="SCENARIO", help="print what each system returned")
    parser.add_argument("--locomo", type=Path, help="with a model, also score answers to these")
    options = parser.parse_args()
    try:
        with sandbox(keep=("GROVE_MODEL__",)) as folder:
            for section in _sections(options, folder):
                print(section, end="\n\n", flush=True)
    except (Unmeasurable, GroveError) as error:
        sys.exit(str(error))


def _sections(options: argparse.Namespace, folder: Path) -> Iterator[str]:
    has_model = bool(load_settings().model.name)
    if options.locomo and not has_model:
        raise Unmeasurable("--locomo scores a model's answers. Set GROVE_MODEL__NAME.")
    dataset = options.locomo and Dataset.read(options.locomo, quick=options.quick)
    projects = load_projects()
    if options.show and all(s.name != options.show for p in projects for s in p.scenarios):
        raise Unmeasurable(
            f"No scenario is named {options.show!r}. See bench/continuity/scenarios."
        )
    evaluation = Evaluation(projects[:1] if options.quick else projects, options.budget, folder)
    results = evaluation.results()
    if options.show:
        yield report.explained(results, options.show)
        return
    turns = sum(len(session.lines) for session in evaluation.sessions)
    yield (
        f"{len(results[0].trials)} invented, model-labelled scenarios, in {turns:,} turns of "
        f"{len(evaluation.sessions)} conversations. Budget: {options.budget:,} tokens."
    )
    yield from (report.scores(results), report.costs(results), report.misses(results), machine())
    if not has_model:
        yield NO_MODEL
    if dataset:
        yield measure_answers(dataset, folder)


if __name__ == "__main__":
    main()
