"""The daemon's background work: file events, a slow rescan, embedding and the three phases."""

import threading
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from apscheduler.events import EVENT_SCHEDULER_STARTED
from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.blocking import BlockingScheduler
from apscheduler.triggers.interval import IntervalTrigger

from grove.capture.watcher import watch
from grove.core.errors import GroveError
from grove.core.logging import log
from grove.core.times import CLOCK_SLACK
from grove.features.forget import finish_forgetting
from grove.features.memory import Memory
from grove.graph.projection import refresh_due

_EMBED_SECONDS = 2
_INDEX_SECONDS = 5
_SETTINGS_SECONDS = 1
_IMPORT_POLL_SECONDS = 0.25
_REFRESH_SECONDS = 60
_RECOVER_SECONDS = 30
_PLAN_SECONDS = 600  # again, since the database may have restarted
_LONGEST_TICK = 30  # a phase judges for itself whether it is due, so it can be asked often
_RETRY_SCAN_SECONDS = 2
# They would slow an import down, and what they made of half a history would be done again.
_WAIT_FOR_IMPORTS = ("extract", "update", "cleanup", "consolidate", "embed", "index")


class _Every(IntervalTrigger):  # type: ignore[misc]
    """Counts from now. After a step forward, APScheduler would list every run that it missed."""

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        return now + timedelta(seconds=self.interval_length)


class Background:
    """The daemon's threads: one each for the timed jobs, for file events and for rescans."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._stopping = memory.throttle.stopping
        self._scan_wanted = threading.Event()
        self._last_errors: dict[str, str] = {}
        self._scheduler = BlockingScheduler(
            executors={"default": ThreadPoolExecutor(len(self._jobs()))},
            # Without these, a job that is late is skipped.
            job_defaults={"coalesce": True, "max_instances": 1, "misfire_grace_time": None},
            timezone=UTC,
        )
        targets = {
            "scheduler": self._scheduler.start,
            "watcher": self._watch,
            "scanner": self._scan,
        }
        self._threads = [
            threading.Thread(target=target, name=name, daemon=True)
            for name, target in targets.items()
        ]

    def start(self) -> None:
        for name, (seconds, job) in self._jobs().items():
            self._scheduler.add_job(
                self._after_imports if name in _WAIT_FOR_IMPORTS else self._guarded,
                _Every(seconds=seconds, timezone=UTC),
                (name, job),
                next_run_time=datetime.now(UTC),
            )
        started = threading.Event()
        self._scheduler.add_listener(lambda _: started.set(), EVENT_SCHEDULER_STARTED)
        for thread in self._threads:
            thread.start()
        started.wait()

    def stopped_threads(self) -> list[str]:
        return [thread.name for thread in self._threads if not thread.is_alive()]

    def follow_the_clock(self) -> None:
        """APScheduler plans by the wall clock, so a step back would put every job off as long."""
        now = datetime.now(UTC)
        for job in self._scheduler.get_jobs():
            if job.next_run_time > now + job.trigger.interval + CLOCK_SLACK:
                job.modify(next_run_time=now)
            elif job.next_run_time < now - CLOCK_SLACK:  # it went to sleep before a step forward
                self._scheduler.wakeup()

    def stop(self, patience: float) -> bool:
        """False if some work is still in hand. Abandoning it is safe: nothing is half stored."""
        self._stopping.set()
        self._scan_wanted.set()

        def finish() -> None:
            self._scheduler.shutdown()
            for thread in self._threads:
                thread.join()

        waiter = threading.Thread(target=finish, daemon=True)
        waiter.start()
        waiter.join(patience)
        return not waiter.is_alive()

    def _jobs(self) -> dict[str, tuple[float, Callable[[], object]]]:
        memory, settings = self._memory, self._memory.settings
        tick = memory.runner.tick
        return {
            # A job of its own, since it must go on while the model's outage pauses the phase.
            "extract": (settings.update.every_seconds, memory.extraction.catch_up),
            "update": (settings.update.every_seconds, partial(tick, "update")),
            "cleanup": (
                min(settings.cleanup.every_seconds, _LONGEST_TICK),
                partial(tick, "cleanup"),
            ),
            "consolidate": (
                min(settings.consolidate.every_seconds, _LONGEST_TICK),
                partial(tick, "consolidate"),
            ),
            "settings": (_SETTINGS_SECONDS, memory.live_settings.refresh),
            "embed": (
                _EMBED_SECONDS,
                partial(memory.recaller.embed_pending, until=memory.throttle.is_importing),
            ),
            "index": (
                _INDEX_SECONDS,
                partial(memory.recaller.index_pending, until=memory.throttle.is_importing),
            ),
            "refresh": (_REFRESH_SECONDS, partial(refresh_due, memory.store, memory.ontology)),
            "recover": (_RECOVER_SECONDS, self._recover),
            "plan": (
                _PLAN_SECONDS,
                partial(memory.store.backend.plan_ahead, memory.throttle.carry_on),
            ),
        }

    def _recover(self) -> None:
        """From a restore or a forget that was cut short."""
        self._memory.store.backend.undo_abandoned_filling()
        finish_forgetting(self._memory.context)

    def _watch(self) -> None:
        notes = self._memory.notes
        watch(lambda: notes.roots, self._touched, self._scan_wanted.set, self._stopping)

    def _touched(self, paths: set[Path]) -> None:
        if not self._guarded("capture", lambda: self._memory.scanner.touched(paths)):
            self._scan_wanted.set()
        if self._guarded("notes", lambda: self._memory.notes.touched(paths)) is None:
            self._scan_wanted.set()

    def _scan(self) -> None:
        # Its own thread and flag, since APScheduler would drop a wake-up that came during a run.
        while not self._stopping.is_set():
            self._scan_wanted.clear()
            failed = self._guarded("capture", self._memory.scanner.scan) is None
            failed |= self._guarded("notes", self._memory.notes.scan) is None
            rescan = self._memory.settings.capture.rescan_seconds
            self._scan_wanted.wait(min(_RETRY_SCAN_SECONDS, rescan) if failed else rescan)

    def _after_imports(self, name: str, job: Callable[[], object]) -> None:
        while self._memory.throttle.is_importing():
            if self._stopping.wait(_IMPORT_POLL_SECONDS):
                return
        self._guarded(name, job)

    def _guarded(self, name: str, job: Callable[[], object]) -> object:
        """One job's failure stops no other, and is logged once however often it repeats."""
        try:
            result = job()
        except Exception as error:
            if self._last_errors.get(name) != str(error) and not self._stopping.is_set():
                log.error(
                    "job_failed",
                    job=name,
                    error=str(error),
                    exc_info=not isinstance(error, GroveError),
                )
            self._last_errors[name] = str(error)
            self._memory.health.job_ended(name, error)
            return None
        self._memory.health.job_ended(name, None)
        if self._last_errors.pop(name, None) is not None:
            log.info("job_recovered", job=name)
        return result
