"""Puts every scenario to every system."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from bench.continuity.baselines import Logs
from bench.continuity.history import Session, sessions
from bench.continuity.replay import Replay, without_links, without_time_filter
from bench.continuity.scenarios import Project, Scenario
from bench.continuity.scoring import Verdict, score
from grove.core.schemas.briefs import BRIEF_TOKENS
from grove.core.settings import load_settings
from grove.llm.budget import Usage

System = Callable[[str, Scenario], str]
DIRECTED = "Grove: capture and directives"


@dataclass(frozen=True, slots=True)
class Trial:
    scenario: Scenario
    text: str
    verdict: Verdict
    seconds: float


@dataclass(frozen=True, slots=True)
class Result:
    system: str
    trials: list[Trial]
    usage: Usage = field(default_factory=Usage)


class Evaluation:
    def __init__(self, projects: Sequence[Project], tokens: int, folder: Path) -> None:
        self.sessions: list[Session] = [each for p in projects for each in sessions(p)]
        self._projects, self._tokens, self._folder = projects, tokens, folder

    def results(self) -> list[Result]:
        named = load_settings().model.name
        return [*self.baselines(), *self.without_model(), *(self.with_model() if named else [])]

    def baselines(self) -> Iterator[Result]:
        logs = Logs(self.sessions, self._tokens)
        yield self._try("Most recent turns", logs.recent)
        yield self._try("grep", logs.grep)
        yield self._try("grep, with a line of context", partial(logs.grep, context=1))

    def without_model(self) -> Iterator[Result]:
        with Replay(self._folder, "capture", self._tokens) as grove:
            grove.live_through(self.sessions)
            yield replace(self._try("Grove: capture alone", grove.recall), usage=grove.usage())
            name = f"… and the brief, in {BRIEF_TOKENS:,} tokens more"
            yield self._try(name, grove.after_the_brief, BRIEF_TOKENS)
        with Replay(self._folder, "directives", self._tokens) as grove:
            grove.live_through(self.sessions)
            yield replace(self._try(DIRECTED, grove.recall), usage=grove.usage())
            with without_links(grove):
                yield self._try("… link expansion off", grove.recall)
            with without_time_filter():
                yield self._try("… the fold's time filter off", grove.recall)

    def with_model(self) -> Iterator[Result]:
        """The usage of `ask` includes that of the interpretation which it rests on."""
        with Replay(self._folder, "model", self._tokens) as grove:
            grove.live_through(self.sessions)
            name = f"Grove: interpreted by {grove.memory.model.name}"
            yield replace(self._try(name, grove.recall), usage=grove.usage())
            yield replace(self._try(f"{name}, and ask", grove.ask), usage=grove.usage())

    def _try(self, name: str, system: System, more_tokens: int = 0) -> Result:
        trials, tokens = [], self._tokens + more_tokens
        for project in self._projects:
            for scenario in project.scenarios:
                began = time.perf_counter()
                text = system(project.project, scenario)
                seconds = time.perf_counter() - began
                trials.append(Trial(scenario, text, score(scenario, text, tokens), seconds))
        return Result(name, trials)
