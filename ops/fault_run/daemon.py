"""Grove as the fault run starts it: with a clock that a file sets, and an extractor of its own.

The extractor makes a record of each turn that `is_noted`, so that a skipped one would show.
"""

import os
import signal
import sys
from datetime import datetime, timedelta
from pathlib import Path

import apscheduler.executors.base
import apscheduler.schedulers.base

import grove.features.memory
import grove.server.scheduler
from grove.__main__ import main
from grove.core.changes import Put
from grove.phases.cleanup import Cleanup
from grove.phases.consolidate import Consolidate
from grove.phases.extract.excerpt import Finding, citing
from grove.phases.extract.extraction import Extraction

CLOCK_FILE = "clock-offset"
KILL_FILE = "kill-in-extraction"


def install(folder):
    class SteppedDatetime(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + timedelta(seconds=int((folder / CLOCK_FILE).read_text()))

    def write_and_perhaps_die(*arguments):
        receipt = write(*arguments)
        try:
            (folder / KILL_FILE).unlink()
        except FileNotFoundError:
            return receipt
        return os.kill(os.getpid(), signal.SIGKILL)  # the records are written, and not committed

    timekeepers = (grove.features.memory, grove.server.scheduler)
    for module in (*timekeepers, apscheduler.schedulers.base, apscheduler.executors.base):
        module.datetime = SteppedDatetime
    write, Extraction._write = Extraction._write, write_and_perhaps_die
    # The scripted model knows only the update phase's prompt.
    Cleanup.due = Consolidate.due = lambda *_: None
    grove.features.memory.extractors = lambda _: [note_each_turn]


def is_noted(text, on_neo4j):
    """A commit costs far more on Neo4j, so there only one line in ten gets a record."""
    return not on_neo4j or text.endswith("1 opened")


def note_each_turn(excerpt):
    on_neo4j = "GROVE_STORE__URI" in os.environ
    for turn in (turn for turn in excerpt.turns if is_noted(turn.text, on_neo4j)):
        id = excerpt.record_id("event", turn.id)
        yield Finding(Put(op="put", id=id, title=turn.text, evidence=[citing(turn, turn.text)]))


if __name__ == "__main__":
    install(Path(sys.argv.pop(1)))
    main()
