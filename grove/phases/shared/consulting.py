"""Puts a question to the model once, and a bounded number of times if its replies are bad."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple, TypeVar

from grove.core.errors import BadReply, ModelOutage
from grove.core.failures import NewFailure
from grove.phases.retries import LONGEST_BACK_OFF, halved
from grove.phases.shared.plan_writer import (
    ATTEMPTS,
    MOST_ATTEMPTS,
    Attempt,
    PlanWriter,
    open_attempts,
)
from grove.phases.shared.plans import Plan
from grove.phases.shared.records import steps
from grove.store.failures import close_failure, record_failure

T = TypeVar("T")
_FAILURE_KEY = "reply"


class ModelAnswer(NamedTuple):
    """What a reply comes to, once code has checked it."""

    plans: Sequence[Plan]
    overruled: Collection[str] = ()  # the keys of rule-based plans that it makes needless


def consult(
    writer: PlanWriter,
    project: str,
    cases: Mapping[str, T],
    size: int,
    ask: Callable[[list[T]], ModelAnswer],
) -> None:
    """Asks about the cases that are still open, `size` at a time. Each is keyed by a hash."""
    if not cases or writer.is_ignored(project):
        return
    with writer.context.store.read() as tx:
        attempts = open_attempts(tx, cases)
    for keys in _groups(attempts, size):
        if not writer.carry_on():
            return
        before = {key: attempts[key] for key in keys}
        # Counted before the call, so that a crash counts too.
        _save_attempts(
            writer, {key: Attempt(attempts=attempt.attempts + 1) for key, attempt in before.items()}
        )
        try:
            answer = ask([cases[key] for key in keys])
        except ModelOutage as outage:
            _save_attempts(writer, before)
            # The pause also holds up the rule-based work, which must not wait a day for a budget.
            wait = min(outage.retry_after or 0, LONGEST_BACK_OFF)
            raise ModelOutage(outage.cause, outage.next_step, wait) from None
        except BadReply as error:
            _record_failure(writer, error, last=attempts[keys[0]].attempts + 1 == MOST_ATTEMPTS)
        else:
            writer.commit(project, answer.plans, [*keys, *answer.overruled])
            _clear_failure(writer)


def _groups(attempts: Mapping[str, Attempt], size: int) -> list[Sequence[str]]:
    """Cases that failed go last and in halves, so that one of them cannot sink the rest."""
    tried = defaultdict(list)
    for key, attempt in attempts.items():
        tried[attempt.attempts].append(key)
    return [group for n in sorted(tried) for group in steps(tried[n], halved(size, n))]


def _save_attempts(writer: PlanWriter, attempts: Mapping[str, Attempt]) -> None:
    with writer.phase_run.write() as tx:
        ATTEMPTS.on(tx.session).put_many(attempts)


def _record_failure(writer: PlanWriter, error: BadReply, *, last: bool) -> None:
    phase_run = writer.phase_run
    phase_run.error = str(error)
    phase_run.counts.update(bad_replies=1)
    writer.left_undone |= not last
    new_failure = NewFailure(
        phase=phase_run.phase,
        key=_FAILURE_KEY,
        source=phase_run.phase,
        error=str(error),
        next_step="Those records are left alone until they change. Check the model, then skip this."
        if last
        else "Those records are tried again in a later run, in smaller groups.",
    )
    with phase_run.write() as tx:
        record_failure(tx, new_failure)


def _clear_failure(writer: PlanWriter) -> None:
    if writer.phase_run.error is None:
        with writer.phase_run.write() as tx:
            close_failure(tx, writer.phase_run.phase, _FAILURE_KEY)
