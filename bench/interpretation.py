"""What a first import sends to a model: python -m bench.interpretation FOLDER...

Each folder holds one history of logs. The model is scripted. It makes one record of every third
turn of a person, so that later prompts carry related records, as they would with a real one.
"""
# The scripted server is the tests', which have no types.
# mypy: allow-untyped-calls

import argparse
import json
import re
from pathlib import Path
from typing import Any

from bench.sandbox import sandbox
from bench.tables import table
from grove.core.callers import OWNER
from grove.core.schemas.deliveries import IngestRequest
from grove.core.schemas.reinterpreting import ReinterpretRequest
from grove.core.settings import load_settings
from grove.core.token_sizes import estimated_tokens
from grove.core.values import digest
from grove.features.memory import Memory
from grove.features.reinterpreting import reinterpret
from tests.support.model import ScriptedModel, claims

_HEADER = (
    *("History", "Human turns", "Calls", "Input tokens", "For 100 human turns"),
    *("Estimate of ingest", "Second reading", "Estimate of reinterpret"),
)
_HUMAN_TURN = re.compile(r'<turn label="(t\d+)" role="human"[^>]*>\n(?:\(on: .*\n)?(.{20,400})')


def measure(logs: Path) -> tuple[object, ...]:
    with sandbox(), ScriptedModel() as model:
        model.always = _keep_some
        settings = load_settings(
            watch=[logs],
            model=model.settings | {"daily_tokens": 10**9},
            embedding={"model": "none"},
            log_level="error",
        )
        with Memory(settings) as memory:
            dry_runs = [IngestRequest(path=str(p), dry_run=True) for p in logs.rglob("*.jsonl")]
            foreseen = sum(memory.ingest.read_file(OWNER, dry).tokens for dry in dry_runs)
            memory.scanner.scan()
            run = memory.runner.run_now("update")
            with memory.store.read() as tx:
                humans = sum(1 for _ in tx.turns.scan(role="human"))
                if run.error or tx.threads.total_pending():
                    raise SystemExit(f"{logs.name} was not read to its end: {run.error}")
            calls = len(model.requests)
            estimate = reinterpret(memory.context, OWNER, ReinterpretRequest(confirm=True)).tokens
            memory.runner.run_now("update")
    sent, again = _tokens(model.requests[:calls]), _tokens(model.requests[calls:])
    figures = (humans, calls, sent, round(100 * sent / humans), foreseen, again, estimate)
    return logs.name, *(f"{figure:,}" for figure in figures)


def _tokens(requests: list[Any]) -> int:
    return estimated_tokens(sum(len(json.dumps(each, ensure_ascii=False)) for each in requests))


def _keep_some(request: dict[str, Any]) -> Any:
    said = _HUMAN_TURN.findall(request["messages"][0]["content"].partition("<new>")[2])
    return claims(*(_claim(label, words) for label, words in said[::3]))


def _claim(label: str, words: str) -> dict[str, str]:
    quoted = {"turn": label, "quote": words[:100], "title": words[:80], "body": words}
    return {"op": "put", "id": f"observation:{digest(words)}", **quoted}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    print(table(_HEADER, [measure(folder.resolve()) for folder in parser.parse_args().folders]))


if __name__ == "__main__":
    main()
