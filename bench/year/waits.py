"""How long a small write waits while a daemon forgets, exports or restores, and its peak memory."""

import shutil
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from bench.context import Context
from bench.daemon import Daemon, peak_megabytes, serving
from bench.driver import Unmeasurable
from bench.timing import ms, seconds
from bench.year.making import PROJECTS, Year
from bench.year.reads import recall, wait_until_quiet
from grove.core.errors import Conflict, Unavailable

_LARGEST, _FORGOTTEN, _WRITTEN_TO = PROJECTS[:3]
_PHRASE = "the tests"
_RECALLS = 10
_BETWEEN_WRITES = 0.02  # seconds
_AT_REST = 3

_numbers = count()


@dataclass(frozen=True, slots=True)
class Waits:
    """Of the writes that were sent during some work. Times are in seconds."""

    work: float
    longest: float
    sent: int
    refused: int

    def __str__(self) -> str:
        refused = f", {self.refused:,} refused" if self.refused else ""
        return f"{ms(self.longest)} ({self.sent:,} writes in {self.work:.1f} s{refused})"


@dataclass(frozen=True, slots=True)
class Measured:
    forgetting_a_record: float  # seconds, with no other writer
    audit: float
    peak_megabytes: float
    during: dict[str, Waits]


def measure(
    context: Context, year: Year, prompts: Sequence[str], empty: Callable[[], None]
) -> Measured:
    """It forgets some of the year. `empty` removes all that is stored."""
    export, during = context.folder / "export.jsonl", {}

    def watch(name: str, work: Callable[[], object], write: Callable[[], None]) -> None:
        during[name] = _waits(work, write)
        print(f"{name}: {during[name]}", file=sys.stderr, flush=True)  # the whole takes long

    with serving(context, "--watch", year.logs) as daemon:  # it may have a store to bring up
        wait_until_quiet(daemon)
    with serving(context, "--watch", year.logs) as daemon:
        for prompt in prompts[:_RECALLS]:
            recall(daemon, year, _LARGEST, prompt)
        audit = seconds(lambda: daemon.get("/v1/audit"))
        write = partial(_write, daemon, project=str(year.checkout(_WRITTEN_TO)))
        works: dict[str, Callable[[], object]] = {
            "nothing": partial(time.sleep, _AT_REST),
            "the store's first forget, of a record": partial(
                _forget, daemon, ids=[_a_record(daemon)]
            ),
            "forgetting a conversation": partial(_forget, daemon, conversation="conversation-1"),
            "forgetting a phrase": partial(_forget, daemon, matching=_PHRASE),
            "forgetting a small project": partial(_forget, daemon, project=_FORGOTTEN),
        }
        for name, work in works.items():
            watch(name, work, write)
        wait_until_quiet(daemon)
        one_record = seconds(partial(_forget, daemon, ids=[_a_record(daemon)]))
        peak = peak_megabytes(daemon.pid)
        watch("an export", partial(_export, daemon, export), write)
        watch("a restore into its own store", partial(_restore, daemon, export), write)
    empty()
    with serving(context) as daemon:
        # Its guard fails under the lock. One that was stored would put the store in use.
        write = partial(_write, daemon, project=_WRITTEN_TO, expected_revision=1)
        watch("a restore into an empty store", partial(_restore, daemon, export), write)
    export.unlink()
    return Measured(one_record, audit, peak, during)


def _waits(work: Callable[[], object], write: Callable[[], None]) -> Waits:
    times, refused = [], 0
    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(seconds, work)
        while not working.done():
            began = time.perf_counter()
            try:
                write()
            except Unavailable:
                refused += 1
            times.append(time.perf_counter() - began)
            time.sleep(_BETWEEN_WRITES)
    return Waits(working.result(), max(times, default=0), len(times), refused)


def _write(daemon: Daemon, project: str, **guard: int) -> None:
    number = next(_numbers)
    change = {"op": "put", "id": f"event:write-{number}", "title": f"Write {number}", **guard}
    try:
        daemon.post("/v1/directives", project=project, changes=[change])
    except Conflict:
        if not guard:
            raise


def _a_record(daemon: Daemon) -> str:
    return str(daemon.get("/v1/records", project=_LARGEST, limit=1)["records"][0]["id"])


def _forget(daemon: Daemon, **what: object) -> None:
    if not any(daemon.post("/v1/forget", confirm=True, **what)["counts"].values()):
        raise Unmeasurable(f"The year holds nothing to forget by {what}.")


def _export(daemon: Daemon, path: Path) -> None:
    with daemon.transport.open("GET", "/v1/export", None, None) as answer, path.open("wb") as file:
        shutil.copyfileobj(answer, file)


def _restore(daemon: Daemon, path: Path) -> None:
    with (
        path.open("rb") as file,
        daemon.transport.open("POST", "/v1/restore", file, None) as answer,
    ):
        answer.read()
