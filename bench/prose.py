"""Any amount of English, with vectors, without embedding it all.

A turn is two sentences of Python's own reference manual, which every installation has. Its vector
is the sum of the sentences' real vectors.
"""

import json
import random
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from pydoc_data.topics import topics

import numpy as np

from bench.driver import Driver, Unmeasurable
from grove.recall.embedding.backfill import backfill
from grove.recall.embedding.embedder import Embedder, Vectors
from grove.recall.embedding.loading import ModelLoader

_BEGAN = datetime(2025, 1, 1, tzinfo=UTC)
_TURNS_A_CONVERSATION = 50
_WORDS_A_QUESTION = 8


@cache
def sentences() -> list[str]:
    text = " ".join(" ".join(topics.values()).split())
    found = re.findall(r"(?<=\. )[A-Z][a-z]+ [\w ,;()’\"-]{40,250}\.", text)
    return sorted(set(found))


def questions(count: int, seed: str) -> list[str]:
    """Different fragments of sentences."""
    chosen = random.Random(seed).sample(sentences(), count)
    return [" ".join(sentence.split()[1 : 1 + _WORDS_A_QUESTION]) for sentence in chosen]


def write_log(path: Path, project: str, numbers: range) -> Path:
    with path.open("w") as file:
        file.writelines(_lines(project, numbers))
    return path


def _lines(project: str, numbers: range) -> Iterator[str]:
    chance = random.Random(f"{project}{numbers.start}")
    for number in numbers:
        message = {
            "role": "assistant" if number % 2 else "user",
            "content": "\n".join(chance.sample(sentences(), 2)),
            "timestamp": (_BEGAN + timedelta(minutes=number)).isoformat(),
            "conversation": f"{project}-{number // _TURNS_A_CONVERSATION}",
            "project": project,
        }
        yield json.dumps(message) + "\n"


class SummingEmbedder:
    """Embeds each distinct line once."""

    def __init__(self, real: Embedder) -> None:
        self.unrelated = real.unrelated
        self._real = real
        self._line = cache(lambda line: real.embed([line])[0].astype(np.int32))

    def embed(self, texts: Sequence[str]) -> Vectors:
        means = [np.mean([self._line(line) for line in text.split("\n")], 0) for text in texts]
        return np.array(means, dtype=np.int8)

    def understands(self, text: str) -> bool:
        return self._real.understands(text)


def embed_by_lines(grove: Driver) -> None:
    """Stores the vectors through Grove's own backfill."""
    memory = grove.memory
    loader = ModelLoader(memory.settings.embedding, memory.throttle.stopping)
    if (real := loader.obtain()) is None:
        problem = loader.problem()
        raise Unmeasurable(f"It needs vectors, but {problem.detail if problem else 'has none'}.")
    backfill(memory.store, loader.name, SummingEmbedder(real), memory.throttle)
    memory.recaller.index_pending()
