"""Pruning, as part of cleanup: expired documents and cursors, and old turns that nothing quotes."""

from array import array
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice

from grove.capture.gone_logs import cursors_to_review, review_cursors
from grove.core.pacing import StepSizer
from grove.core.schemas.runs import PhaseState
from grove.core.times import Instant
from grove.core.turns import Turn
from grove.core.values import Value, digest
from grove.features.forget.erasure import expire_turns
from grove.features.forget.remains import clear_remains
from grove.features.store_bytes import keep_measure, measured_again
from grove.phases.phase import Context, Phase, PhaseRun
from grove.store import StoredKind, Tx
from grove.store.registry import adopt_files, expired_entries, prune_entries

_EVERY = timedelta(days=1)
_TURNS_A_STEP = 100


class Sweep(Value):
    at: Instant


SWEEPS = StoredKind("retention", Sweep, forget=None)


class WithRetention:
    """The cleanup phase, with pruning before it."""

    def __init__(self, cleanup: Phase, context: Context) -> None:
        self.name = cleanup.name
        self._cleanup = cleanup
        self._context = context
        self._days = context.settings.capture.retention_days

    def due(self, tx: Tx, state: PhaseState) -> str | None:
        return self._cleanup.due(tx, state) or ("retention" if self._sweep_due(tx) else None)

    def run(self, phase_run: PhaseRun) -> None:
        with self._context.store.read() as tx:
            wanted = self._days and (phase_run.forced or self._sweep_due(tx))
            may_prune = _is_a_day_since(tx, "pruned")
        if wanted:
            self._sweep(phase_run)
        if may_prune:
            self._prune(phase_run)
        self._prune_cursors(phase_run)
        self._measure(phase_run)
        self._cleanup.run(phase_run)

    def _prune(self, phase_run: PhaseRun) -> None:
        with self._context.store.read() as tx:
            expired = list(expired_entries(tx))
        for kind, keys in expired:
            with phase_run.write() as tx:
                phase_run.counts.update(pruned=prune_entries(tx, kind, keys))
        _note_sweep(phase_run, "pruned")

    def _prune_cursors(self, phase_run: PhaseRun) -> None:
        """Only a log's own host can tell that it is gone, so each has its own day."""
        host = self._context.projects.host
        sweep = f"cursors {digest(host)}"
        with self._context.store.read() as tx:
            if not _is_a_day_since(tx, sweep):
                return
            pages = list(cursors_to_review(tx, host))
        for keys in pages:
            with phase_run.write() as tx:
                if pruned := review_cursors(tx, keys):
                    phase_run.counts.update(pruned_cursors=pruned)
        _note_sweep(phase_run, sweep)

    def _measure(self, phase_run: PhaseRun) -> None:
        with self._context.store.read() as tx:
            measured = measured_again(tx)
        if measured:
            with phase_run.write() as tx:
                keep_measure(tx, measured)

    def _sweep_due(self, tx: Tx) -> bool:
        return bool(self._days) and _is_a_day_since(tx, "last")

    def _sweep(self, phase_run: PhaseRun) -> None:
        store, home = self._context.store, self._context.settings.home
        with store.read(long=True) as tx:
            quoted = {item.locator for r in tx.revisions.scan() for item in r.evidence}
            old = iter(array("q", (t.seq for t in self._expired(tx) if t.id not in quoted)))
        with phase_run.write() as tx:
            adopt_files(tx, home)
        sizer = StepSizer(_TURNS_A_STEP)
        while seqs := list(islice(old, sizer.size)):
            with sizer.step(), phase_run.write() as tx:
                turns = _still_unquoted(tx, list(tx.turns.by_seq(seqs).values()))
                expire_turns(tx, turns).keep(tx)
            phase_run.counts.update(expired_turns=len(turns))
        clear_remains(store, home)
        _note_sweep(phase_run, "last")

    def _expired(self, tx: Tx) -> Iterator[Turn]:
        limit = tx.now - timedelta(days=min(self._days or 0, 365_000))
        # With a model, a turn is given its chance to be quoted first.
        unread = (
            {t.key: t.cursor for t in tx.threads.with_pending()} if self._context.model.name else {}
        )
        for turn in tx.turns.scan():
            if turn.at < limit and turn.seq <= unread.get(turn.thread, turn.seq):
                yield turn


def _note_sweep(phase_run: PhaseRun, sweep: str) -> None:
    with phase_run.write() as tx:
        SWEEPS.on(tx.session).put(sweep, Sweep(at=tx.now))


def _is_a_day_since(tx: Tx, sweep: str) -> bool:
    last = SWEEPS.on(tx.session).get(sweep)
    return last is None or abs(tx.now - last.at) >= _EVERY


def _still_unquoted(tx: Tx, turns: list[Turn]) -> list[Turn]:
    citing = tx.revisions.of(tx.revisions.mentioning([turn.id for turn in turns]))
    quoted = {item.locator for own in citing.values() for r in own for item in r.evidence}
    return [turn for turn in turns if turn.id not in quoted]
