"""Puts interpreted turns back in the update phase's queue, for a better model to read."""

from datetime import datetime
from typing import NamedTuple

from grove.core.callers import Caller
from grove.core.errors import InvalidInput, NoModel
from grove.core.records import Record
from grove.core.schemas.reinterpreting import Reinterpretation, ReinterpretRequest
from grove.core.times import end_of, start_of
from grove.core.turns import ConversationState, Turn
from grove.graph.lookups import records_citing
from grove.phases.phase import Context
from grove.phases.shared.records import steps
from grove.phases.update.batches import Batches
from grove.phases.update.cursor import rewind
from grove.phases.update.estimate import Sitting, sittings_of, tokens_to_read_again
from grove.phases.update.interpreter import model_limits
from grove.store import Tx
from grove.store.kinds import ALL

_CONVERSATIONS_A_COMMIT = 200


class _Stretch(NamedTuple):
    """The part of one conversation that is read again."""

    thread: str
    first: int  # seq
    last: int
    turns: int
    sittings: list[Sitting]
    records: list[Record]  # that cite it


def reinterpret(context: Context, caller: Caller, request: ReinterpretRequest) -> Reinterpretation:
    model, zone = context.model, context.settings.zone
    if not model.name:
        raise NoModel("No model is named to read them. Set GROVE_MODEL__NAME.")
    since = start_of(request.since, zone) if request.since else None
    until = end_of(request.until, zone) if request.until else None
    if since and until and until < since:
        raise InvalidInput("`until` is before `since`. Swap them.")
    with context.store.read() as tx:
        threads = _conversations(context, tx, caller, request.project, since)
        found = (_stretch(context, tx, t, _read_between(tx, t, since, until)) for t in threads)
        stretches = [stretch for stretch in found if stretch]
        spent = model.budget.today(tx).tokens
    if request.confirm:
        _queue(context, stretches)
    sittings = [sitting for stretch in stretches for sitting in stretch.sittings]
    records = [record for stretch in stretches for record in stretch.records]
    return Reinterpretation(
        model=model.name,
        conversations=len(stretches),
        turns=sum(stretch.turns for stretch in stretches),
        tokens=tokens_to_read_again(context, sittings, records),
        tokens_left_today=max(model.budget.daily_tokens - spent, 0),
        queued=request.confirm,
    )


def _conversations(
    context: Context, tx: Tx, caller: Caller, project: str | None, since: datetime | None
) -> list[ConversationState]:
    reader = tx.merges.within(caller, context.projects.for_reading(tx, caller, project))
    ignored = context.projects.ignored_slugs(tx, caller)
    threads = []
    for thread in tx.threads.all():
        is_allowed = thread.project not in ignored and not thread.off_the_record
        is_too_old = since is not None and thread.last_turn_at < since
        if is_allowed and not is_too_old and reader.sees_turn(thread.project, thread.audience):
            threads.append(thread)
    return threads


def _read_between(
    tx: Tx, thread: ConversationState, since: datetime | None, until: datetime | None
) -> list[Turn]:
    """Those that were interpreted. The rest will be read anyway."""
    read_to = max(thread.cursor, thread.read_to)
    turns = []
    for turn in tx.turns.after(thread.key, 0, ALL) if read_to else []:
        is_outside = (since and turn.at < since) or (until and turn.at > until)
        if turn.seq <= read_to and not is_outside:
            turns.append(turn)
    return turns


def _stretch(
    context: Context, tx: Tx, thread: ConversationState, turns: list[Turn]
) -> _Stretch | None:
    project, readers = tx.merges.head(thread.project), (thread.project, thread.audience)
    sittings = list(sittings_of(turns, project, readers, model_limits(context.settings)))
    if not sittings:
        return None
    records = records_citing(Batches(context).graph_of(tx, thread), [turn.id for turn in turns])
    return _Stretch(thread.key, turns[0].seq, turns[-1].seq, len(turns), sittings, records)


def _queue(context: Context, stretches: list[_Stretch]) -> None:
    for step in steps(stretches, _CONVERSATIONS_A_COMMIT):
        with context.store.write() as tx:
            threads = tx.threads.get_many([stretch.thread for stretch in step])
            for stretch in step:
                thread = threads.get(stretch.thread)
                if thread and not thread.off_the_record:  # either may have changed meanwhile
                    rewind(tx, thread, stretch.first - 1, stretch.last)
