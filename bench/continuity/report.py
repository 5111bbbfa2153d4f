"""The evaluation's results as Markdown."""

from collections.abc import Sequence
from statistics import mean, median
from typing import get_args

from bench.continuity.evaluation import Result, Trial
from bench.continuity.scenarios import Ability
from bench.tables import table
from grove.core.token_sizes import BYTES_PER_TOKEN

_ABILITIES = get_args(Ability)


def scores(results: Sequence[Result]) -> str:
    rows = [
        [
            result.system,
            *(_passed([t for t in result.trials if t.scenario.ability == a]) for a in _ABILITIES),
            f"**{_passed(result.trials)}** of {len(result.trials)}",
            sum(trial.verdict.misleading for trial in result.trials),
        ]
        for result in results
    ]
    return table(["System", *map(str.title, _ABILITIES), "Passed", "Misleading"], rows)


def costs(results: Sequence[Result]) -> str:
    rows = [
        [
            result.system,
            f"{median(trial.seconds for trial in result.trials) * 1000:.1f}",
            round(mean(len(trial.text.encode()) for trial in result.trials) / BYTES_PER_TOKEN),
            f"{result.usage.calls:,}",
            f"{result.usage.tokens:,}",
        ]
        for result in results
    ]
    return table(
        ["System", "Median ms", "Mean tokens returned", "Model calls", "Model tokens"], rows
    )


def misses(results: Sequence[Result]) -> str:
    rows = [
        [result.system, ", ".join(t.scenario.name for t in result.trials if t.verdict.faults)]
        for result in results
    ]
    return table(["System", "Missed"], rows)


def explained(results: Sequence[Result], name: str) -> str:
    """What each system returned for one scenario, and how it was judged."""
    return "\n\n".join(
        f"### {result.system}: {'; '.join(trial.verdict.faults) or 'passed'}\n\n{trial.text}"
        for result in results
        for trial in result.trials
        if trial.scenario.name == name
    )


def _passed(trials: Sequence[Trial]) -> int:
    return sum(not trial.verdict.faults for trial in trials)
