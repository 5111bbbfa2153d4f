"""How long until a page can be used: `python -m bench.viewer [--scale 1 10] [--keep FOLDER]`.

A real daemon serves the generated graph from SQLite, and headless Chromium draws it with no GPU.
Each round starts a new daemon and a new browser profile, so its first visit finds nothing cached.
The daemon is given some seconds to finish starting before that visit.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from bench.graphs import DAYS, LINKS, RECORDS, fill
from grove.cli.commands.view import viewer_link
from grove.client.http import HttpTransport
from grove.core.settings import load_settings

TOKEN = "benchmark"
IDLE = "86400"
STARTUP_SECONDS = 8  # a new daemon loads its secret rules and indexes, which is no part of this
FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
# Labels are placed in the same frame that paints the canvas.
DRAWN = ".app[aria-busy=false] .labels .area"
OPENED = ".app[aria-busy=false]:has(.summary) .said"
LONG_TURNS = 5_000
NEXT_FRAME = "() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="Keep the graphs here, and reuse them.")
    arguments = parser.parse_args()
    chromium = shutil.which("chromium") or sys.exit("This needs chromium on PATH.")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        isolate(scratch)
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        print(f"Chromium {browser.version}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
        for scale in arguments.scale:
            home = (arguments.keep or Path(scratch)) / f"scale-{scale}"
            if not home.exists():
                fill(load_settings(home=home), scale)
                add_long_conversation(home)
            report(scale, [visit(browser, home) for _ in range(arguments.rounds)])


def isolate(scratch: str) -> None:
    """None of the user's settings, stores or keys can reach the daemon."""
    for name in [n for n in os.environ if n.startswith(("GROVE_", "ANTHROPIC_", "CLAUDE"))]:
        del os.environ[name]
    os.environ.update(
        HOME=scratch,
        GROVE_TOKEN=TOKEN,
        GROVE_EMBEDDING__MODEL="none",
        GROVE_CLEANUP__EVERY_SECONDS=IDLE,
        GROVE_CONSOLIDATE__EVERY_SECONDS=IDLE,
    )


@contextmanager
def serving(home: Path) -> Iterator[HttpTransport]:
    command = [sys.executable, "-m", "grove", "serve", "--json", "--port", "0"]
    environment = os.environ | {"GROVE_HOME": str(home), "GROVE_LOG_LEVEL": "error"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as daemon:
        try:
            assert daemon.stdout
            yield HttpTransport(json.loads(daemon.stdout.readline())["url"], TOKEN)
        finally:
            daemon.terminate()


def add_long_conversation(home: Path) -> None:
    """The newest one: a request, eight tool calls and a reply, over and over."""
    roles = ["human", *["tool"] * 8, "agent"]
    turns = [
        {
            "id": f"{number:032x}",
            "conversation": "long",
            "project": "atlas",
            "role": roles[number % len(roles)],
            "text": f"Step {number} of the migration. " * 20,
            "at": datetime.now(UTC).isoformat(),
            "source": {"path": "long.jsonl", "line": number + 1},
        }
        for number in range(LONG_TURNS)
    ]
    with serving(home) as daemon:
        for start in range(0, LONG_TURNS, 500):
            daemon.call("POST", "/v1/turns", {"turns": turns[start : start + 500]}, None, None)


def visit(browser: Browser, home: Path) -> dict[str, float]:
    with serving(home) as daemon, browser.new_context(reduced_motion="reduce") as context:
        page = context.new_page()
        page.set_viewport_size({"width": 1440, "height": 900})
        page.set_default_timeout(300_000)
        time.sleep(STARTUP_SECONDS)
        steps = steps_of(page, viewer_link(daemon))
        return {name: timed(page, *step) for name, step in steps.items()}


def steps_of(page: Page, link: str) -> dict[str, tuple[Callable[[], object], str]]:
    """What a person does, and what is on the screen once it is done."""
    midway = (datetime.now(UTC) - timedelta(days=DAYS / 2)).date().isoformat()
    known_at = page.get_by_label("Known at", exact=True)
    atlas = page.locator(".area[data-id='project:atlas']")
    conversations = page.get_by_role("link", name="Conversations")
    return {
        "first visit, until usable": (lambda: page.goto(link.replace("#", "?page=map#")), DRAWN),
        "next visit, until usable": (page.reload, DRAWN),
        "open the largest region": (atlas.click, ".labels .record[data-id^='atlas/']"),
        "select a record": (page.locator(".labels .record").first.click, ".panel dl"),
        "go back 90 days": (lambda: known_at.fill(midway), ".growth > span:not(:text('Today'))"),
        "list the conversations": (conversations.click, ".day li"),
        f"open {LONG_TURNS:,} turns": (page.locator(".day li > a").first.click, OPENED),
    }


def timed(page: Page, act: Callable[[], object], shown: str) -> float:
    began = time.perf_counter()
    act()
    page.wait_for_selector(shown)
    page.evaluate(NEXT_FRAME)
    return time.perf_counter() - began


def report(scale: int, rounds: list[dict[str, float]]) -> None:
    print(f"\n{RECORDS * scale:,} records and {LINKS * scale:,} links; seconds, median (range)")
    by_step = defaultdict(list)
    for timings in rounds:
        for name, seconds in timings.items():
            by_step[name].append(seconds)
    for name, all_seconds in by_step.items():
        spread = f"{min(all_seconds):.2f} to {max(all_seconds):.2f}"
        print(f"  {name:<28}{statistics.median(all_seconds):6.2f}  ({spread})", flush=True)


if __name__ == "__main__":
    main()
