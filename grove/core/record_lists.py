"""Ordered lists of records, kept so that a reader can take the first few.

A record's lists and its places on them follow from its present state alone. When a rule here
changes, raise `INDEX_VERSION` in `grove.graph.projection`.
"""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from grove.core.conversation_summary import place_at
from grove.core.handoffs import BRANCH, is_handoff
from grove.core.notes import chance_of, lifetime, weight_of
from grove.core.records import Record
from grove.core.times import TICK, micros
from grove.core.values import Basis, Flag, Standing, digest

ACCOUNT = "account by"  # opens the source of words that somebody gave as prose

# Of live records, best vouched for first. Each is on at most one of these.
LISTED_TYPES = ("blocker", "task", "convention", "decision", "goal", "question")  # a list each
FINDINGS = "findings"  # a person's observations
LEARNED = "learned"  # an agent's observations and rules
ACCOUNTS = "accounts"  # an agent's rules that wait for review
DOUBTFUL = "doubtful"

# Newest first, unless said otherwise.
DUE = "due"  # live records that are to be checked, by the time of that
MIRRORS = "mirrors"  # live records that were taken from a file
DERIVED = "derived"  # live too
HELD_BACK = "held back"
HANDOFFS = "handoffs"
EXTRACTED_DECISIONS = "extracted decisions"
OPEN_BLOCKERS = "open blockers"
NOTES = "notes"  # the weightiest first
NOTES_TO_REVIEW = "notes to review"  # the most repeated first

_LAST_DAY = datetime.max.replace(tzinfo=UTC)
_ABOVE_ZERO = 100_000  # lifts any weight, so that it sorts as text


class ListEntry(NamedTuple):
    list_name: str
    order: str  # the greatest comes first
    fades_at: int | None = None  # in microseconds


def list_entries(record: Record) -> Iterator[ListEntry]:
    newest = f"{place_at(record.state_from)} {place_at(record.recorded_at)}"
    if is_handoff(record.id):
        if record.active or is_only_proposed(record):  # it is still the last word
            yield ListEntry(HANDOFFS, newest)
            yield ListEntry(handoffs_on(record.attributes.get(BRANCH)), newest)
        return
    if is_live(record):
        yield from _as_live(record, newest)
    if is_held_back(record):
        yield ListEntry(HELD_BACK, newest)
    if record.extracted and record.type == "decision" and record.active:
        yield ListEntry(EXTRACTED_DECISIONS, newest)
    if record.type == "blocker" and record.active:
        yield ListEntry(OPEN_BLOCKERS, place_at(record.valid_from))
    if Flag.NOTED in record.flags and record.standing is Standing.CURRENT:
        yield from _as_noted(record, newest)


def handoffs_on(branch: object) -> str:
    """The list of those that were left on one branch, or on none."""
    return f"{HANDOFFS} {digest(branch)}"


def due_by(moment: datetime) -> str:
    """The place on `DUE` before which are the records that are due by then."""
    return place_at(moment + TICK)


def listed_on(record: Record) -> str | None:
    """For a live record that is not in doubt."""
    if record.type == "observation" or is_an_agents_rule(record):
        return FINDINGS if record.basis is Basis.STATED else LEARNED
    return record.type if record.type in LISTED_TYPES else None


def is_live(record: Record, *, curated: bool = False) -> bool:
    """A person, an agent or a model wrote it, and it holds."""
    is_written = not record.extracted and not is_handoff(record.id)
    return is_written and (record.active or is_an_agents_rule(record, curated=curated))


def is_held_back(record: Record, *, curated: bool = False) -> bool:
    if is_handoff(record.id) or Flag.NOTED in record.flags or is_live(record, curated=curated):
        return False
    is_unsettled = record.status == "proposed" and record.standing is Standing.CURRENT
    return is_unsettled or is_only_proposed(record)


def is_only_proposed(record: Record) -> bool:
    return record.standing is Standing.PROPOSED and Flag.ENDED not in record.flags


def is_an_agents_rule(record: Record, *, curated: bool = False) -> bool:
    """Only a person can make a convention active, but what an agent worked out is worth knowing."""
    if record.type != "convention" or record.basis is not Basis.INFERRED or record.extracted:
        return False
    if is_only_proposed(record):  # as `grove remember` leaves it, away from a terminal
        return not curated and any(item.source.startswith(ACCOUNT) for item in record.evidence)
    is_current = record.standing is Standing.CURRENT and Flag.ENDED not in record.flags
    return is_current and record.status == "proposed"


def is_a_standing_note(record: Record) -> bool:
    holds = record.standing is Standing.CURRENT and Flag.ENDED not in record.flags
    return Flag.NOTED in record.flags and holds and (record.active or record.status == "proposed")


def is_to_review(record: Record) -> bool:
    is_noted = Flag.NOTED in record.flags and record.standing is Standing.CURRENT
    return is_noted and record.type == "convention"


def is_in_doubt(record: Record) -> bool:
    return Flag.CHECK_FAILED in record.flags or record.standing is Standing.DISPUTED


def _as_live(record: Record, newest: str) -> Iterator[ListEntry]:
    strongest, check = f"{record.basis.strength} {newest}", record.verify
    if not is_live(record, curated=True):
        yield ListEntry(ACCOUNTS, strongest)
    elif list_name := DOUBTFUL if is_in_doubt(record) else listed_on(record):
        yield ListEntry(list_name, strongest)
    if check and check.due:
        yield ListEntry(DUE, place_at(check.due))
    if check and check.locator and check.hash:
        yield ListEntry(MIRRORS, newest)
    if record.basis is Basis.DERIVED:
        yield ListEntry(DERIVED, newest)


def _as_noted(record: Record, newest: str) -> Iterator[ListEntry]:
    if is_to_review(record):
        repeats = f"{len(record.evidence):09d} {chance_of(record):.2f}"
        yield ListEntry(NOTES_TO_REVIEW, f"{repeats} {newest}")
    if is_a_standing_note(record):
        weight = weight_of(record, _LAST_DAY, record.revision) + _ABOVE_ZERO
        fades_at = micros(record.state_from) + lifetime(record) // TICK
        yield ListEntry(NOTES, f"{weight:017.9f} {newest}", fades_at)
