"""Puts interpreted turns back in the update phase's queue, for a better model to read."""

from datetime import datetime
from typing import NamedTuple

from grove.core.callers import Caller
from grove.core.errors import InvalidInput, NoModel
from grove.core.schemas.reinterpreting import Reinterpretation, ReinterpretRequest
from grove.core.times import end_of, start_of
from grove.core.turns import ConversationState, Turn
from grove.phases.phase import Context
from grove.phases.shared.records import steps
from grove.phases.update.cursor import rewind
from grove.phases.update.digest import news_of
from grove.phases.update.estimate import input_tokens
from grove.phases.update.interpreter import model_limits
from grove.phases.update.packing import size
from grove.store import Tx
from grove.store.kinds import ALL

_CONVERSATIONS_A_COMMIT = 200


class _Stretch(NamedTuple):
    """The part of one conversation that is read again."""

    thread: str
    first: int  # seq
    last: int
    turns: int
    digest_turns: int
    digest_characters: int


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
        found = (_stretch(context, _read_between(tx, thread, since, until)) for thread in threads)
        stretches = [stretch for stretch in found if stretch]
        spent = model.budget.today(tx).tokens
    if request.confirm:
        _queue(context, stretches)
    characters = sum(stretch.digest_characters for stretch in stretches)
    shown = sum(stretch.digest_turns for stretch in stretches)
    return Reinterpretation(
        model=model.name,
        conversations=len(stretches),
        turns=sum(stretch.turns for stretch in stretches),
        tokens=input_tokens(context, characters, shown, len(stretches), whole_calls=True),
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


def _stretch(context: Context, turns: list[Turn]) -> _Stretch | None:
    digest = news_of(turns, with_work=model_limits(context.settings).with_work)
    if not digest:
        return None
    first, last = turns[0], turns[-1]
    return _Stretch(first.thread, first.seq, last.seq, len(turns), len(digest), size(digest))


def _queue(context: Context, stretches: list[_Stretch]) -> None:
    for step in steps(stretches, _CONVERSATIONS_A_COMMIT):
        with context.store.write() as tx:
            threads = tx.threads.get_many([stretch.thread for stretch in step])
            for stretch in step:
                thread = threads.get(stretch.thread)
                if thread and not thread.off_the_record:  # either may have changed meanwhile
                    rewind(tx, thread, stretch.first - 1, stretch.last)
