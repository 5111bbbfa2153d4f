"""Evidence recall at 10 on LoCoMo, through the HTTP API of a daemon that this script starts.

DATA holds `logs/*.jsonl` in Grove's plain log format, and `questions.jsonl`, whose lines give a
`project`, a `question`, its `category`, and the `evidence_lines` of that project's log.
"""

import argparse
import json
import os
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import platformdirs

from grove.client import Client

LIMIT = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--neo4j", metavar="URI", help="an empty database; default: SQLite")
    parser.add_argument("--embedding", metavar="MODEL", help="a model, or none")
    arguments = parser.parse_args()
    questions = arguments.data / "questions.jsonl"
    if not questions.is_file():
        parser.error(f"{questions} does not exist")
    asked = [json.loads(line) for line in questions.read_text(encoding="utf-8").splitlines()]
    with daemon(arguments.data / "logs", arguments.neo4j, arguments.embedding) as client:
        print(json.dumps(wait_until_loaded(client) | measure(client, asked), indent=2))


@contextmanager
def daemon(logs: Path, neo4j: str | None, embedding: str | None) -> Iterator[Client]:
    """With a home of its own, and none of the user's settings but the store's login."""
    kept = ("GROVE_STORE__USER", "GROVE_STORE__PASSWORD", "GROVE_STORE__DATABASE")
    environment = {
        name: value
        for name, value in os.environ.items()
        if name in kept or not name.startswith(("GROVE_", "ANTHROPIC_", "CLAUDE"))
    }
    token = secrets.token_hex()
    with tempfile.TemporaryDirectory() as home:
        models = os.environ.get("GROVE_EMBEDDING__CACHE")
        settings = {
            "HOME": home,
            "GROVE_HOME": home,
            "GROVE_TOKEN": token,
            "GROVE_TIMEZONE": "UTC",
            "GROVE_LOG_LEVEL": "warning",
            "GROVE_STORE__URI": neo4j,
            "GROVE_EMBEDDING__MODEL": embedding,
            "GROVE_EMBEDDING__CACHE": models or platformdirs.user_cache_path("grove") / "models",
        }
        environment |= {name: str(value) for name, value in settings.items() if value}
        command = [sys.executable, "-m", "grove", "serve", "--json", "--port", "0"]
        command += ["--watch", str(logs.resolve())]
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
            try:
                ready = process.stdout.readline() if process.stdout else b""
                if not ready:
                    sys.exit("The daemon did not start.")
                yield Client(json.loads(ready)["url"], token)
            finally:
                process.terminate()


def wait_until_loaded(client: Client) -> dict[str, Any]:
    while True:
        status = client.status()
        if status.backlog and not status.backlog.capture and not status.backlog.embed:
            return status.model_dump(include={"store", "search", "notes", "turns"})
        time.sleep(0.5)


def measure(client: Client, questions: list[dict[str, Any]]) -> dict[str, Any]:
    shares = defaultdict(list)
    seconds = []
    for question in questions:
        started = time.perf_counter()
        found = client.recall(question["question"], project=question["project"], limit=LIMIT)
        seconds.append(time.perf_counter() - started)
        evidence = set(question["evidence_lines"])
        share = len(evidence & {turn.source.line for turn in found.turns}) / len(evidence)
        for group in ("all", question["project"], f"category {question['category']}"):
            shares[group].append(share)
    return {
        "questions": len(questions),
        "recall_at_10": {key: round(statistics.mean(shares[key]), 3) for key in sorted(shares)},
        "median_ms": round(statistics.median(seconds) * 1000, 1),
        "p95_ms": round(statistics.quantiles(seconds, n=20)[-1] * 1000, 1),
    }


if __name__ == "__main__":
    main()
