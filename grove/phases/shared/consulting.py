"""Puts a question to the model once, and a bounded number of times if its replies are bad."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple, TypeVar

from grove.core.errors import BadReply, ModelOutage
from grove.core.failures import Trouble
from grove.phases.runner import LONGEST_BACK_OFF
from grove.phases.shared.plan_writer import MARKS, MOST_ATTEMPTS, Desk, Mark, open_marks
from grove.phases.shared.plans import Plan
from grove.phases.shared.records import steps
from grove.store.failures import close_failure, record_failure

T = TypeVar("T")
_FAILURE_KEY = "reply"


class Answer(NamedTuple):
    """What a reply comes to, once code has checked it."""

    plans: Sequence[Plan]
    overruled: Collection[str] = ()  # the keys of rule-based plans that it makes needless


def consult(
    desk: Desk,
    project: str,
    cases: Mapping[str, T],
    size: int,
    ask: Callable[[list[T]], Answer],
) -> None:
    """Asks about the cases that are still open, `size` at a time. Each is keyed by a hash."""
    if not cases or desk.parts.projects.is_ignored(project):
        return
    with desk.parts.store.read() as tx:
        marks = open_marks(tx, cases)
    for keys in _groups(marks, size):
        if not desk.carry_on():
            return
        before = {key: marks[key] for key in keys}
        # Counted before the call, so that a crash counts too.
        _mark(desk, {key: Mark(attempts=mark.attempts + 1) for key, mark in before.items()})
        try:
            answer = ask([cases[key] for key in keys])
        except ModelOutage as outage:
            _mark(desk, before)
            # The pause also holds up the rule-based work, which must not wait a day for a budget.
            wait = min(outage.retry_after or 0, LONGEST_BACK_OFF)
            raise ModelOutage(outage.cause, outage.next_step, wait) from None
        except BadReply as error:
            _blame(desk, error, last=marks[keys[0]].attempts + 1 == MOST_ATTEMPTS)
        else:
            desk.commit(project, answer.plans, [*keys, *answer.overruled])
            _absolve(desk)


def _groups(marks: Mapping[str, Mark], size: int) -> list[Sequence[str]]:
    """Cases that failed go last and in halves, so that one of them cannot sink the rest."""
    tried = defaultdict(list)
    for key, mark in marks.items():
        tried[mark.attempts].append(key)
    return [group for n in sorted(tried) for group in steps(tried[n], max(size >> n, 1))]


def _mark(desk: Desk, marks: Mapping[str, Mark]) -> None:
    with desk.work.write() as tx:
        MARKS.on(tx.session).put_many(marks)


def _blame(desk: Desk, error: BadReply, *, last: bool) -> None:
    work = desk.work
    work.error = str(error)
    work.counts.update(bad_replies=1)
    desk.left_undone |= not last
    trouble = Trouble(
        phase=work.phase,
        key=_FAILURE_KEY,
        source=work.phase,
        error=str(error),
        next_step="Those records are left alone until they change. Check the model, then skip this."
        if last
        else "Those records are tried again in a later run, in smaller groups.",
    )
    with work.write() as tx:
        record_failure(tx, trouble)


def _absolve(desk: Desk) -> None:
    if desk.work.error is None:
        with desk.work.write() as tx:
            close_failure(tx, desk.work.phase, _FAILURE_KEY)
