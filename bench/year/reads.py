"""What a daemon's answers cost at one size of the year."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median

from bench.context import Context
from bench.daemon import Daemon, cpu_seconds, serving
from bench.timing import each_timed, p95, seconds
from bench.year.making import PROJECTS, Year
from grove.core.settings import CaptureSettings
from grove.hook.events import RECALL

HOOK_TRIES = 5
_REPEATS = 15
_LARGEST, _OTHER = PROJECTS[:2]
_QUIET = 0.05  # of a core
_A_TURN = {"id": "latest", "conversation": "latest", "role": "human", "text": "Go on."}


@dataclass(frozen=True, slots=True)
class Reads:
    """Times are in seconds."""

    first_recall: float  # in the largest project, which was worked in last
    first_recall_unforeseen: float  # in the same, when another was
    first_recall_elsewhere: float
    medians: dict[str, float]
    prompt_p95: float
    briefs_in_time: int
    idle_share: float


def measure(context: Context, year: Year, prompts: Sequence[str]) -> Reads:
    with serving(context, "--watch", year.logs) as daemon:  # it may have a store to bring up
        wait_until_quiet(daemon)
    with serving(context, "--watch", year.logs) as daemon:
        first = seconds(lambda: recall(daemon, year, _LARGEST, prompts[0]))
        elsewhere = seconds(lambda: recall(daemon, year, _OTHER, prompts[1]))
        wait_until_quiet(daemon)
        medians = {
            name: median(seconds(read) for _ in range(_REPEATS))
            for name, read in _everyday_reads(daemon, year).items()
        }
        times = each_timed(lambda prompt: recall(daemon, year, _LARGEST, prompt), prompts[2:])
        in_time = sum(_hook_gives_a_brief(year, session) for session in range(HOOK_TRIES))
        idle = _share_of_a_core(daemon, context.sized(round(CaptureSettings().rescan_seconds), 1))
        daemon.post("/v1/turns", turns=[_A_TURN | {"project": str(year.checkout(_OTHER))}])
    with serving(context, "--watch", year.logs) as daemon:
        unforeseen = seconds(lambda: recall(daemon, year, _LARGEST, prompts[0]))
    return Reads(first, unforeseen, elsewhere, medians, p95(times), in_time, idle)


def recall(daemon: Daemon, year: Year, project: str, prompt: str) -> None:
    """As the prompt hook asks."""
    daemon.post("/v1/recall", query=prompt, project=str(year.checkout(project)), **RECALL)


def wait_until_quiet(daemon: Daemon) -> None:
    daemon.wait_for_backlog("capture", "embed")
    while _share_of_a_core(daemon, 2) > _QUIET:
        pass


def _everyday_reads(daemon: Daemon, year: Year) -> dict[str, Callable[[], object]]:
    project = str(year.checkout(_LARGEST))

    def metrics() -> bytes:
        with daemon.transport.open("GET", "/metrics", None, None) as response:
            return response.read()

    return {
        "The brief": lambda: daemon.post("/v1/resume", project=project),
        "Status": daemon.status,
        "Metrics": metrics,
        "`pending`": lambda: daemon.get("/v1/pending", project=project, digest=True),
        "The inbox": lambda: daemon.get("/v1/inbox"),
    }


def _hook_gives_a_brief(year: Year, session: int) -> bool:
    event = {
        "hook_event_name": "SessionStart",
        "session_id": f"new-{session}",
        "cwd": str(year.checkout(_LARGEST)),
        "source": "startup",
    }
    command = [sys.executable, "-m", "grove", "hook"]
    done = subprocess.run(command, input=json.dumps(event), capture_output=True, text=True)
    return "Grove briefed" in done.stdout


def _share_of_a_core(daemon: Daemon, window: float) -> float:
    before = cpu_seconds(daemon.pid)
    time.sleep(window)
    return (cpu_seconds(daemon.pid) - before) / window
