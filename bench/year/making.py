"""Fills a store with the year: conversations, the records that they give, and people's records."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from bench import graphs
from bench.driver import Driver, Unmeasurable
from bench.year.material import Material, Sitting
from grove.capture.reading import Message
from grove.capture.turn_writer import PlacedMessage, TurnWriter
from grove.core.callers import OWNER
from grove.phases.consolidate.progress import advance
from grove.phases.extract.cursor import UnextractedTurns
from grove.phases.extract.extraction import reopen

CONVERSATIONS, TURNS_EACH, RECORDS = 20_000, 50, 36_000
PROJECTS = ["atlas", *(f"project-{number}" for number in range(1, 50))]
_SHARES = {"atlas": len(PROJECTS) - 1} | dict.fromkeys(PROJECTS[1:], 1)  # half in the first
# Extraction alone would reach the number of records, and leave no room for linked ones.
_EXTRACTED = 0.6


@dataclass(frozen=True, slots=True)
class Year:
    """The folder that holds a year's checkouts, its watched logs and Grove's home."""

    folder: Path
    size: float  # 1 is the whole year

    @property
    def home(self) -> Path:
        return self.folder / "grove"

    @property
    def logs(self) -> Path:
        return self.folder / "logs"

    def checkout(self, project: str) -> Path:
        return self.folder / "checkouts" / project


def fill(grove: Driver, year: Year, material: Material) -> None:
    for project in PROJECTS:
        _make_checkout(year.checkout(project))
        (year.logs / project).mkdir(parents=True)
    with _step("conversations"):
        _store_conversations(grove, year, material)
    if len(grove.get("/v1/projects")["projects"]) != len(PROJECTS):
        raise Unmeasurable("Some of the year's projects were taken for one.")
    with _step("extraction"):
        _extract_the_latest(grove)
    with _step("records"):
        _add_records(grove, round(RECORDS * year.size))
    with _step("vectors"):
        grove.embed()
    count_as_consolidated(grove)


def count_as_consolidated(grove: Driver) -> None:
    """A real year is consolidated as it goes. All at once, that would outlast the measuring."""
    with grove.memory.store.write() as tx:
        advance(tx, rules=tx.recorded_until)


def _make_checkout(folder: Path) -> None:
    """Without remotes of their own, projects that share commits would be taken for one."""
    (folder / ".git").mkdir(parents=True)
    remote = f"https://example.com/team/{folder.name}.git"
    (folder / ".git" / "config").write_text(f'[remote "origin"]\n\turl = {remote}\n')


def _store_conversations(grove: Driver, year: Year, material: Material) -> None:
    """Each ends in a watched log of one line, so that there is a file and a cursor for each."""
    memory, total = grove.memory, round(CONVERSATIONS * year.size)
    writer = TurnWriter(memory.projects, memory.reconciler.promote, reopen)
    began = datetime.now(UTC) - timedelta(days=366)
    for number, (project, sitting) in zip(range(total), _sittings(material), strict=False):
        name, checkout = f"conversation-{number}", str(year.checkout(project))
        start = began + timedelta(days=365) * number / total
        *earlier, last = sitting.messages(name, start)
        log, place = year.logs / project / f"{name}.jsonl", memory.projects.place(checkout)
        with memory.store.write() as tx:
            placed = [PlacedMessage(message, place, str(log)) for message in earlier]
            writer.store(tx, placed, OWNER, shared=memory.settings.capture.share)
        log.write_text(_plain_line(last, checkout))
        grove.ingest(log)


def _sittings(material: Material) -> Iterator[tuple[str, Sitting]]:
    largest, others = material.sittings(TURNS_EACH, "largest"), material.sittings(TURNS_EACH, "")
    while True:
        for project in PROJECTS[1:]:
            yield project, next(others)
            yield PROJECTS[0], next(largest)


def _plain_line(message: Message, checkout: str) -> str:
    line = {
        "role": {"human": "user", "agent": "assistant", "tool": "tool"}[message.role],
        "content": message.text,
        "timestamp": message.at.isoformat() if message.at else None,
        "conversation": message.conversation,
        "project": checkout,
    }
    return json.dumps(line) + "\n"


def _extract_the_latest(grove: Driver) -> None:
    with grove.memory.store.write() as tx:
        UnextractedTurns(tx).advance(tx, round(tx.head.seq * (1 - _EXTRACTED)))
    grove.memory.extraction.catch_up()


def _add_records(grove: Driver, total: int) -> None:
    """Linked records, such as a model or a person makes, up to the total."""
    missing = total - grove.get("/v1/status")["records"]
    for dated in graphs.history_of(missing, _SHARES):
        grove.post("/v1/statements", **dated.directive)


@contextmanager
def _step(name: str) -> Iterator[None]:
    began = time.process_time()
    yield
    print(f"{name} took {time.process_time() - began:.0f} s of CPU", file=sys.stderr, flush=True)
