"""Grove, after living through the histories day by day."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, Literal
from unittest.mock import patch

from bench.continuity.history import ASKED_AT, Session
from bench.continuity.scenarios import Scenario
from bench.driver import Driver, Unmeasurable
from grove.core.errors import BadReply
from grove.core.ontology import Ontology
from grove.core.records import Record
from grove.graph.timelines import Timelines
from grove.store import Tx

Source = Literal["capture", "directives", "model"]  # where records come from, if anywhere


class Replay(Driver):
    def __init__(self, folder: Path, source: Source, tokens: int) -> None:
        self._now = ASKED_AT - timedelta(days=365)
        super().__init__(lambda: self._now, home=folder / source)
        self._folder, self._source, self._tokens = folder, source, tokens

    def live_through(self, sessions: Sequence[Session]) -> None:
        for session in sorted(sessions, key=lambda session: session.at):
            self._now = session.at + timedelta(minutes=30)
            log = self._folder / f"{session.name}.jsonl"
            log.write_text(session.log())
            self.ingest(log)
            if self._source == "directives":
                self._direct(session)
            else:
                self.embed()
                self.run("update")
        self._now = ASKED_AT
        if self._source != "directives":
            self.run("consolidate")
        self.embed()

    def recall(self, project: str, scenario: Scenario) -> str:
        scope: dict[str, Any] = {"project": project, "max_tokens": self._tokens}
        if scenario.ability == "resume":
            return str(self.get("/v1/resume", **scope)["text"])
        found = self.post("/v1/recall", query=scenario.request, **scope, **_times(scenario))
        return str(found["text"])

    def after_the_brief(self, project: str, scenario: Scenario) -> str:
        """What an agent has when it was briefed, and then asks. A brief knows only the present."""
        brief = "" if _times(scenario) else self.get("/v1/resume", project=project)["text"]
        return (
            brief if scenario.ability == "resume" else f"{self.recall(project, scenario)}\n{brief}"
        )

    def ask(self, project: str, scenario: Scenario) -> str:
        return answer(self, project, scenario.request, **_times(scenario))

    def _direct(self, session: Session) -> None:
        for changes in session.directives():
            receipt = self.post("/v1/directives", project=session.project, changes=changes)
            for item in receipt["items"]:
                if item["outcome"] == "declined":  # one that waits in the inbox is Grove's result
                    raise Unmeasurable(f"A directive of {session.name} was not taken: {item}")


def answer(grove: Driver, project: str, question: str, **times: str) -> str:
    """A model that fails to answer scores nothing. An outage ends the run."""
    try:
        return str(grove.post("/v1/ask", question=question, project=project, **times)["answer"])
    except BadReply:
        return ""


@contextmanager
def without_links(grove: Driver) -> Iterator[None]:
    with patch.object(grove.memory.recaller, "follows_links", False):
        yield


@contextmanager
def without_time_filter() -> Iterator[None]:
    """Records are folded from every revision, as of now. Turns are still filtered by time."""
    with patch("grove.graph.view.Timelines", _TimelessTimelines):
        yield


class _TimelessTimelines(Timelines):
    def __init__(self, tx: Tx, ontology: Ontology, known_at: datetime | None) -> None:
        super().__init__(tx, ontology)

    def record(self, record: str, valid_at: datetime) -> Record | None:
        return super().record(record, ASKED_AT)


def _times(scenario: Scenario) -> dict[str, str]:
    return scenario.model_dump(mode="json", include={"known_at", "valid_at"}, exclude_none=True)
