"""Works out the status. Health is judged from the work, not only from errors."""

import os
import shutil
from datetime import datetime

from grove import __version__
from grove.capture.files import shown
from grove.capture.scanner import Scanner, Unread
from grove.capture.tailer import PHASE as CAPTURE
from grove.core.callers import Caller
from grove.core.errors import GroveError, StoreUnavailable
from grove.core.failures import Failure
from grove.core.redaction.text import redact
from grove.core.schemas.runs import PhaseState
from grove.core.schemas.status import Backlog, SearchLimit, Spending, Status
from grove.core.times import CLOCK_SLACK
from grove.core.turns import ConversationState
from grove.core.validation import MAX_BODY_BYTES
from grove.features.forget import is_forgetting
from grove.features.store_bytes import store_bytes
from grove.graph import Graph
from grove.graph.ignoring import ignored_notice
from grove.graph.merge_proposals import proposal_lines, stray_lines
from grove.graph.write.review import inbox_size
from grove.local.missed_hooks import missed_hooks
from grove.phases.leases import LEASES
from grove.phases.phase import Context
from grove.phases.runner import Runner
from grove.phases.update.choosing import BUSY_PATIENCE
from grove.phases.update.phase import NO_MODEL
from grove.store import Tx
from grove.store.failures import list_failures

# For a caller with no valid token, since the cause names the store's address.
STORE_DOWN = "The store does not answer. Try again; `grove doctor` on the server names the cause."
_MISSED_RUNS = 3
_FORGETTING = (
    "A forget has not finished, so some of its text is still stored. If it was cut short, "
    "the daemon or the next `grove forget --confirm` finishes it."
)
_WITHHELD = "a token for all projects can read the cause."


class _Waiting:
    """The turns that wait to be interpreted, in the caller's projects that are not ignored."""

    def __init__(self, tx: Tx, caller: Caller, ignored: list[str]) -> None:
        self._tx = tx
        parts = tx.threads.waiting()
        self._projects = {p.project for p in parts if caller.sees_project(p.project)} - set(ignored)
        self.turns = sum(parts[part] for part in parts if part.project in self._projects)
        self.since = tx.threads.waiting_since(self._projects)

    def conversations(self) -> list[ConversationState]:
        """It reads them all."""
        return [each for each in self._tx.threads.with_pending() if each.project in self._projects]


class Health:
    """Says how the store and the background work are doing, and what to do about it."""

    def __init__(self, context: Context, runner: Runner, scanner: Scanner) -> None:
        self.serving_since: datetime | None = None  # set by a daemon, which owes the phases runs
        self.stopped_threads: list[str] = []  # of that daemon
        self._context = context
        self._runner = runner
        self._scanner = scanner
        self._patience = context.settings.update.stuck_seconds
        self._job_errors: dict[str, str] = {}

    def job_ended(self, name: str, error: Exception | None) -> None:
        """For background work that failed without reaching the ledger."""
        # Status meets an outage for itself, and a slow job would report it long after its end.
        if error is None or (isinstance(error, StoreUnavailable) and name != "capture"):
            self._job_errors.pop(name, None)
        elif isinstance(error, GroveError):
            self._job_errors[name] = redact(str(error))
        else:
            self._job_errors[name] = f"{type(error).__name__} in Grove itself; see its log."

    def check_store(self) -> None:
        try:
            with self._context.store.read() as tx:
                _ = tx.head
        except StoreUnavailable:
            raise StoreUnavailable(STORE_DOWN) from None

    def status(self, caller: Caller) -> Status:
        kind = self._context.store.backend.kind
        try:
            with self._context.store.read() as tx:
                return self._status(tx, caller)
        except StoreUnavailable as error:
            return Status(health="failing", store=kind, version=__version__, problems=[str(error)])

    def _status(self, tx: Tx, caller: Caller) -> Status:
        context, whole = self._context, caller.projects is None
        states = self._runner.states(tx)
        job_errors = self._job_errors.copy()
        if not whole:  # a cause may name any project's file or record
            states = {name: _without_cause(state) for name, state in states.items()}
            job_errors = dict.fromkeys(job_errors, _WITHHELD)
        ignored = context.projects.ignored_slugs(tx, caller)
        waiting = _Waiting(tx, caller, ignored)
        unread = self._scanner.unread(tx) if whole else Unread(0, 0)
        failures = list_failures(tx, caller)
        troubles = [
            f"{name} is paused: {s.pause_reason}" for name, s in states.items() if s.paused_until
        ]
        troubles += [f"{len(failures)} open failure(s); see `grove failures`."] * bool(failures)
        troubles += [_FORGETTING] * is_forgetting(tx)
        if not whole and any(_is_of_a_log(failure) for failure in tx.failures.with_pending()):
            troubles.append(f"A log that may be your project's cannot be read; {_WITHHELD}")
        troubles += [f"The {name} job keeps failing: {why}" for name, why in job_errors.items()]
        just_missed, missed_earlier = missed_hooks(context.settings.home) if whole else ([], [])
        troubles += just_missed
        stuck = self._full_disk() + self._stuck(tx, states, waiting, unread) + self._hung(tx)
        stuck += [
            f"The {name} thread has stopped. Read the daemon's log, and restart it."
            for name in self.stopped_threads
        ]
        records, links = _graph_size(tx, context, caller)
        usage = context.model.budget.today(tx)
        merges = proposal_lines(context.projects, tx) if whole else []
        search, why_lexical = context.recaller.search_mode()
        return Status(
            health="failing" if stuck else "degraded" if troubles else "ok",
            turns=tx.turns.count(caller.project_list),
            records=records,
            links=links,
            failures=len(failures),
            inbox=inbox_size(tx, caller) + len(merges),
            project_doubts=merges + stray_lines(context.projects, tx) if whole else [],
            backlog=Backlog(
                capture=unread.bytes,
                embed=context.recaller.backlog(tx) if whole else 0,
                interpret=waiting.turns,
            ),
            lag_seconds=max(0, (tx.now - (waiting.since or tx.now)).total_seconds()),
            phases=states,
            model=Spending(
                name=context.model.name,
                tokens_today=usage.tokens,
                calls_today=usage.calls,
                daily_tokens=context.model.budget.daily_tokens,
            ),
            store_bytes=store_bytes(tx, context.settings) if whole else {},
            search=search,
            why_lexical=why_lexical,
            watch=[shown(root) for root in self._scanner.roots if whole],
            store=context.store.backend.kind,
            version=__version__,
            problems=stuck + troubles,
            notes=[
                *self._notes(why_lexical, whole),
                *map(ignored_notice, ignored),
                *_clock_notes(tx),
                *missed_earlier,
            ],
        )

    def _stuck(
        self,
        tx: Tx,
        states: dict[str, PhaseState],
        waiting: _Waiting,
        unread: Unread,
    ) -> list[str]:
        """Work that is overdue although no pause or failure accounts for it."""

        def idle_seconds(*moments: datetime | None) -> float:
            return (tx.now - max(filter(None, (*moments, self.serving_since)))).total_seconds()

        stuck = []
        if unread.stalled_seconds > self._patience:
            stuck.append(
                f"Capture has read nothing for {unread.stalled_seconds:.0f} s, with bytes unread."
            )
        update, cleanup = states["update"], states["cleanup"]
        patience = self._patience + self._context.settings.update.quiet_seconds * BUSY_PATIENCE
        is_owed = self._context.model.name and waiting.since and not update.paused_until
        if is_owed and idle_seconds(waiting.since, update.last_run) > patience:
            # One run over a large backlog may take hours, but it keeps starting batches.
            threads = waiting.conversations()
            owed = [thread.waiting_since for thread in threads if not thread.parked]
            attempts = (thread.attempted_at for thread in threads)
            retries = (f.next_retry for f in tx.failures.with_pending() if f.phase == "update")
            idle = idle_seconds(min(owed, default=tx.now), update.last_run, *attempts, *retries)
            if idle > patience:
                stuck.append(f"Update has got nowhere for {idle:.0f} s, with turns waiting.")
        if self.serving_since and not cleanup.paused_until:
            idle = idle_seconds(cleanup.last_run)
            if idle > self._patience + self._context.settings.cleanup.every_seconds * _MISSED_RUNS:
                stuck.append(f"Cleanup has finished no run for {idle:.0f} s.")
        return stuck

    def _hung(self, tx: Tx) -> list[str]:
        """Consolidation owes no run, so it is stuck only if a living daemon's run does not end."""
        held = LEASES.on(tx.session).get("consolidate")
        if held is None or not held.is_running(tx.now):
            return []
        seconds = (tx.now - held.since).total_seconds()
        return [f"A consolidation has run for {seconds:.0f} s."] * (seconds > self._patience)

    def _full_disk(self) -> list[str]:
        """Reads still work on a full disk, so nothing else here would notice."""
        settings = self._context.settings
        if settings.store.uri or (free := shutil.disk_usage(settings.home).free) >= MAX_BODY_BYTES:
            return []
        return [f"The store's disk has only {free:,} bytes free, so writes fail. Make room."]

    def _notes(self, why_lexical: SearchLimit | None, whole: bool) -> list[str]:
        notes = [] if self._context.model.name else [NO_MODEL]
        notes += [f"Search is lexical: {why_lexical.detail}"] if why_lexical else []
        missing = [root for root in self._scanner.roots if whole and not os.path.exists(root)]  # noqa: PTH110
        return notes + [f"The watched path {root} does not exist yet." for root in missing]


def _clock_notes(tx: Tx) -> list[str]:
    if tx.recorded_until <= tx.now + CLOCK_SLACK:
        return []
    return [
        f"Something was recorded at {tx.recorded_until:%Y-%m-%d %H:%M} UTC, which is ahead of the "
        "clock. If the clock is wrong, set it. If it was wrong then, work goes on as usual, but "
        "`known_at` reads see later writes only from that time."
    ]


def _is_of_a_log(failure: Failure) -> bool:
    """What cannot be read names no project, so it could be anyone's."""
    return failure.phase == CAPTURE and failure.project is None


def _without_cause(state: PhaseState) -> PhaseState:
    return state.model_copy(update={"pause_reason": state.pause_reason and _WITHHELD})


def _graph_size(tx: Tx, context: Context, caller: Caller) -> tuple[int, int]:
    if caller.projects is None:
        return tx.projections.count_records(), tx.projections.count_links(tx.now)
    ids = Graph(tx, context.ontology, caller).ids()
    return len(ids), tx.projections.count_links(tx.now, among=ids)
