"""A Grove in this process, driven through its public operations."""

from pathlib import Path
from typing import Any, Self

from grove.client.local import LocalTransport
from grove.core.settings import load_settings
from grove.core.times import Clock
from grove.features.memory import Memory, system_clock
from grove.llm.budget import USAGE, Usage


class Unmeasurable(Exception):
    """A figure would not mean what its label says."""


class Driver:
    def __init__(self, clock: Clock = system_clock, **settings: Any) -> None:
        self.memory = Memory(load_settings(**settings), clock)
        self._transport = LocalTransport(self.memory)

    def get(self, path: str, id: str | None = None, /, **data: Any) -> Any:
        return self._transport.call("GET", path, data, id, None)

    def post(self, path: str, /, **data: Any) -> Any:
        return self._transport.call("POST", path, data, None, None)

    def ingest(self, *paths: Path) -> int:
        """Captures whole files, and returns the number of new turns."""
        turns = 0
        for path in paths:
            finished = False
            while not finished:
                step = self.post("/v1/ingest", path=str(path))
                if step["error"]:
                    raise Unmeasurable(f"{path} was not captured: {step['error']}")
                turns, finished = turns + step["turns"], step["finished"]
        return turns

    def embed(self) -> None:
        """Gives everything a vector, unless embeddings are off."""
        self.memory.recaller.embed_pending()
        self.memory.recaller.index_pending()
        _, problem = self.memory.recaller.search_mode()
        if problem and self.memory.settings.embedding.model != "none":
            raise Unmeasurable(f"Search would be by words alone: {problem.detail}.")

    def run(self, phase: str) -> Any:
        report = self.post(f"/v1/phases/{phase}")
        if report["outcome"] == "paused":
            raise Unmeasurable(f"The {phase} phase paused: {report['error']}")
        return report

    def usage(self) -> Usage:
        """All the model calls and tokens that this store has paid for."""
        with self.memory.store.read() as tx:
            days = USAGE.on(tx.session).all()
        return Usage(tokens=sum(day.tokens for day in days), calls=sum(day.calls for day in days))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.memory.close()
