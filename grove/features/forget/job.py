"""Carries out a forget in short transactions. A note in the store outlasts a crash between them."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from grove.core.pacing import StepSizer
from grove.core.times import Instant, from_micros
from grove.core.values import Value, digest
from grove.features.forget.account import Account
from grove.features.forget.erasure import erase
from grove.features.forget.remains import REMAINS, Remains, RemainsSearch, clear_remains
from grove.features.forget.selection import Asked, Conditions, ForgetSelection, spellings
from grove.features.forget.survey import Survey
from grove.local.locks import is_held, locked
from grove.phases.phase import Context
from grove.store import Forgetting, StoredKind, Tx
from grove.store.policies import only_if_empty
from grove.store.registry import adopt_files, forget_all_entries, remove_unowned_files
from grove.store.tombstones import add_phrase_tombstone, add_tombstones
from grove.store.transaction import Head

_STEP = 25  # subjects, at first
_LOCK = "forget.lock"
_LEFT_TO_ITS_HOME = timedelta(minutes=10)


class Unfinished(Value):
    conditions: Conditions | None  # None once no turn or revision meets them
    of_turns: bool  # whether the index of turns may hold what is forgotten
    home: str  # where it began
    began: Instant


# It is exported, so that a restored store does not stay half-forgotten either.
UNFINISHED = StoredKind("forget", Unfinished, merge=only_if_empty, forget=None)


def is_forgetting(tx: Tx) -> bool:
    return bool(UNFINISHED.on(tx.session).items(last=1))


def owe_scrub(tx: Tx, context: Context) -> None:
    """For what was erased by other means. `finish_forgetting` removes its traces."""
    _note(tx, context, None)


def finish_forgetting(context: Context, *, wait: bool = False) -> None:
    """Takes up those that were cut short. Without `wait`, it leaves this to a forget that runs."""
    with context.store.read() as tx:
        is_owed = is_forgetting(tx) or REMAINS.on(tx.session).items(last=1)
    if is_owed and (wait or not is_held(context.settings.home / _LOCK)):
        with _sole_forget(context):
            _take_up(context)


def carry_out(context: Context, conditions: Conditions) -> Account:
    with _sole_forget(context):
        with context.store.write() as tx:
            asked = Asked(at=tx.now, recorded_until=from_micros(tx.head.recorded_at))
            key = _note(tx, context, conditions.model_copy(update={"asked": asked}))
            _keep_out(tx, conditions)
        return _Job(context, key).run()


def _keep_out(tx: Tx, conditions: Conditions) -> None:
    """Turn ids stop a second reading. These stop what has not been read yet, from now on."""
    add_tombstones(tx, "thread", ForgetSelection(conditions).whole_threads(tx))
    if phrase := conditions.phrase_everywhere:
        for spelling in spellings(phrase):
            add_phrase_tombstone(tx, spelling)


def _are_in_use_again(tx: Tx, projects: list[str]) -> bool:
    """What was stored in them since the request still needs their names and locators."""
    return bool(tx.turns.count(projects) or tx.projections.record_ids(projects, limit=1))


@contextmanager
def _sole_forget(context: Context) -> Iterator[None]:
    """Of this home. A crash frees the lock.

    The phases and recall's index wait as for an import, since each step would outdate their work.
    """
    home = context.settings.home
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with locked(home / _LOCK), context.throttle.importing():
        with context.store.write(long=True) as tx:
            adopt_files(tx, home)
        yield


def _take_up(context: Context) -> None:
    with context.store.read() as tx:
        now, notes = tx.now, UNFINISHED.on(tx.session).items()
    for key, note in notes.items():
        if note.home == _home(context) or abs(now - note.began) > _LEFT_TO_ITS_HOME:
            _Job(context, key).run()
    clear_remains(context.store, context.settings.home)


def _note(tx: Tx, context: Context, conditions: Conditions | None) -> str:
    of_records = conditions is not None and conditions.is_only_of_records
    note = Unfinished(
        conditions=conditions, of_turns=not of_records, home=_home(context), began=tx.now
    )
    UNFINISHED.on(tx.session).put(key := uuid.uuid4().hex, note)
    return key


def _home(context: Context) -> str:
    """A SQLite store has only one, whatever its host and its path are now called."""
    settings = context.settings
    return digest(context.projects.host, settings.home) if settings.store.uri else ""


class _Job:
    """One forget, from wherever it has got to. Every step is safe to repeat, or for two to run."""

    def __init__(self, context: Context, key: str) -> None:
        self._context = context
        self._store = context.store
        self._key = key
        self._account = Account()

    def run(self) -> Account:
        home = self._context.settings.home
        with self._store.read() as tx:
            note = UNFINISHED.on(tx.session).get(self._key)
        if note is None:
            return self._account
        if note.conditions:
            self._erase(note.conditions)
        self._account.receipts |= clear_remains(self._store, home)
        remove_unowned_files(self._store, home)
        self._store.backend.scrub(turns=note.of_turns)
        with self._store.write() as tx:
            UNFINISHED.on(tx.session).delete(self._key)
        return self._account

    def _erase(self, conditions: Conditions) -> None:
        """One pass does: a turn that a correction or a restore moves gets a seq ahead of it."""
        survey, sizer = Survey(ForgetSelection(conditions)), StepSizer(_STEP)
        while not self._look(survey, self._head()):
            pass
        while True:
            with sizer.step(), self._store.write(long=True) as tx:
                note = UNFINISHED.on(tx.session).get(self._key)
                if note is None or note.conditions is None:  # another daemon got there first
                    return
                survey.advance(tx, tx.head)
                self._step(tx, survey, sizer.size, conditions)
                if survey.is_done:
                    self._close(tx, note, conditions)
                    return

    def _head(self) -> Head:
        with self._store.write() as tx:  # on Neo4j, a reader may see half of a commit
            return tx.head

    def _look(self, survey: Survey, head: Head) -> bool:
        """True if so little was new that the rest can be looked through under the lock."""
        with self._store.read(long=True) as tx:
            return survey.advance(tx, head)

    def _step(self, tx: Tx, survey: Survey, size: int, conditions: Conditions) -> None:
        plan = survey.step(tx, size, earlier={})
        if plan.turns or plan.edits:
            erase(self._context.ontology, plan).keep(tx)
            self._account.add(plan)
        if conditions.is_whole_conversation:  # a subagent's log may have been found since
            add_tombstones(tx, "thread", {turn.thread for turn in plan.turns.values()})

    def _close(self, tx: Tx, note: Unfinished, conditions: Conditions) -> None:
        if conditions.whole_projects and not _are_in_use_again(tx, conditions.whole_projects):
            for slug in conditions.whole_projects:
                forget_all_entries(tx, Forgetting(project=slug))
        if search := RemainsSearch.of(tx, conditions):
            Remains(search=search).keep(tx)
        UNFINISHED.on(tx.session).put(self._key, note.model_copy(update={"conditions": None}))
        tx.rewrote_history()
