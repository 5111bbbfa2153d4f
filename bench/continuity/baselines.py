"""What an agent can do with the logs alone."""

import re
from collections.abc import Iterable, Sequence

from bench.continuity.history import Session
from bench.continuity.scenarios import Scenario
from bench.continuity.scoring import room
from grove.recall.text.query import telling_terms


class Logs:
    """Both baselines stop reading at the date that a request names."""

    def __init__(self, sessions: Sequence[Session], tokens: int) -> None:
        self._sessions = sessions
        self._room = room(tokens)

    def recent(self, project: str, scenario: Scenario) -> str:
        return self._fitted(reversed(self._lines(project, scenario)))

    def grep(self, project: str, scenario: Scenario, context: int = 0) -> str:
        """One search for the stem of each word. Lines that match most come first, then newest."""
        lines = self._lines(project, scenario)
        stems = {word: telling_terms(word) for word in re.findall(r"[\w']+", scenario.request)}
        hits = {word: _matching(lines, word, terms[0]) for word, terms in stems.items() if terms}
        matched = set().union(*hits.values())
        ranked = sorted(matched, key=lambda n: (-sum(n in found for found in hits.values()), -n))
        shown = [line for n in ranked for line in lines[max(n - context, 0) : n + context + 1]]
        unmatched = ", ".join(word for word, found in hits.items() if not found)
        return self._fitted([f"no match for: {unmatched}", *shown] if unmatched else shown)

    def _lines(self, project: str, scenario: Scenario) -> list[str]:
        last_day = scenario.known_at or scenario.valid_at
        return [
            f"{session.at.date()} {line.speaker}: {line.text}"
            for session in self._sessions
            if session.project == project and (not last_day or session.at.date() <= last_day)
            for line in session.lines
        ]

    def _fitted(self, lines: Iterable[str]) -> str:
        text = "\n".join(dict.fromkeys(lines)) + "\n"
        return text.encode()[: self._room].rpartition(b"\n")[0].decode()


def _matching(lines: Sequence[str], word: str, stem: str) -> set[int]:
    pattern = re.compile(rf"\b(?:{re.escape(word)}|{re.escape(stem)})", re.IGNORECASE)
    return {number for number, line in enumerate(lines) if pattern.search(line)}
