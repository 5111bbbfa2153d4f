"""mem0's figures, measured once in a run."""

import json
import os
import subprocess
from pathlib import Path

from pydantic import BaseModel

from bench.context import Context
from bench.driver import Unmeasurable
from bench.peer.environment import PYTHON
from grove.core.settings import load_settings
from grove.recall.embedding.embedder import fetch_model

_ROOT = Path(__file__).parents[2]
# mem0 insists on a model client. With infer=False it never calls it.
_OFFLINE = {"MEM0_TELEMETRY": "False", "OPENAI_API_KEY": "unused", "HF_HUB_OFFLINE": "1"}


class Results(BaseModel):
    version: str
    turns_a_second: float
    search_seconds: list[float]
    found_lines: list[list[int]]


def mem0_results(context: Context) -> Results:
    saved = context.run_folder / "mem0.json"
    if not saved.exists():
        _measure(context, saved)
    return Results.model_validate_json(saved.read_bytes())


def _measure(context: Context, saved: Path) -> None:
    dataset, embedding = context.dataset(), load_settings().embedding
    model = fetch_model(embedding.model, embedding.cache or context.folder, download=True)
    job = {
        "logs": [str(path) for path in dataset.logs],
        "questions": [question.model_dump() for question in dataset.questions],
        "model_folder": str(model.folder),
        "model_weights": model.weights,
        "folder": str(context.folder),
        "results": str(saved),
    }
    done = subprocess.run(
        [PYTHON, "-m", "bench.peer.mem0_side"],
        input=json.dumps(job).encode(),
        env=os.environ | _OFFLINE,
        cwd=_ROOT,
        check=False,
    )
    if done.returncode:
        raise Unmeasurable("mem0 failed; its error is above.")
