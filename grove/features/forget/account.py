"""The account of one forget, or of its listing."""

from itertools import islice

from grove.core.callers import Caller
from grove.core.ids import is_link
from grove.core.schemas.forgetting import DoomedTurn, ForgetCounts, Forgotten
from grove.features.forget.plan import Edits, ForgetPlan

_LISTED = 1_000


class Account:
    """Adds up the steps."""

    def __init__(self) -> None:
        self.edits: Edits = {}
        self.receipts: set[str] = set()
        self._gone: set[str] = set()
        self._turns = 0
        self._first_turns: list[DoomedTurn] = []

    def add(self, plan: ForgetPlan) -> None:
        self.edits |= plan.edits
        self._gone |= plan.gone()
        self._turns += len(plan.turns)
        listed = islice(plan.turns.values(), _LISTED - len(self._first_turns))
        self._first_turns += [DoomedTurn(**dict(turn)) for turn in listed]

    def counts(self) -> ForgetCounts:
        edited = sum(edit is not None for edit in self.edits.values())
        return ForgetCounts(
            turns=self._turns,
            records=sum(not is_link(subject) for subject in self._gone),
            revisions=len(self.edits) - edited,
            edited_revisions=edited,
            receipts=len(self.receipts),
        )

    def listing(self, caller: Caller, notes: list[str]) -> Forgotten:
        touched = sorted({subject for subject, _ in self.edits})
        records = [s for s in touched if not is_link(s) and caller.sees_record(s)]
        return Forgotten(
            confirmed=False,
            counts=self.counts(),
            turns=self._first_turns,
            records=[record for record in records if record in self._gone][:_LISTED],
            edited=[record for record in records if record not in self._gone][:_LISTED],
            notes=notes,
        )
