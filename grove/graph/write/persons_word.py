"""Rule 1: the one check that makes a quoted claim `stated`, whichever arrives first."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice

from grove.core.callers import Caller
from grove.core.rendering import clipped
from grove.core.revisions import Evidence, Revision, flatten
from grove.core.speech import Doubt, Exchange, Matter, Support, weigh
from grove.core.terms import query_terms
from grove.core.turn_details import TurnKind
from grove.core.turns import EVERYONE, Turn, normalise_quote
from grove.core.values import Basis
from grove.graph.timelines import Timelines
from grove.graph.volunteering import on_the_record
from grove.graph.write.evidence import found_in
from grove.graph.write.matters import altered_record, matter_of
from grove.store import Tx

_TERMS = 24
_HITS = 2_000
_RECENT_TURNS = 20_000  # where a quote of nothing but function words is looked for
_EXCHANGES = 200  # the newest turns that hold a quote; older ones must be cited by id
_TURNS_BACK = 30  # tool calls may lie between a question and its answer
_LONGEST_QUESTION = 400
_LOG_PRECISION = timedelta(seconds=1)


@dataclass(frozen=True, slots=True)
class Vouched:
    """A person's turn bears a claim out."""

    evidence: list[Evidence]  # their words, then any question that those answer
    at: datetime


class PersonsWord:
    """Decides whether quoted words make a claim a person's own. Lives for one commit."""

    def __init__(self, tx: Tx, timelines: Timelines) -> None:
        self._tx = tx
        self._timelines = timelines
        self._exchanges: dict[str, Exchange] = {}

    def check(
        self, claim: Revision, candidates: Iterable[tuple[Turn, Evidence]]
    ) -> Vouched | Doubt | None:
        """The first turn that vouches, else the first doubt. None if no person said the words."""
        matter: Matter | None = None
        doubt = None
        for turn, cited in candidates:
            if turn.role != "human" or not cited.quote or not turn.holds(cited.quote):
                continue
            matter = matter or matter_of(self._timelines, claim)
            verdict = weigh(
                self._exchange(turn), cited.quote, matter, cited=cited.locator == turn.id
            )
            if isinstance(verdict, Doubt):
                doubt = doubt or verdict
            elif matter.overturns and self._is_already_used(claim, turn, cited.quote):
                doubt = doubt or Doubt.ALREADY_USED
            else:
                return Vouched(self._evidence(turn, cited, verdict), _spoken_at(turn))
        return doubt

    def search(self, caller: Caller, claim: Revision) -> Iterator[tuple[Turn, Evidence]]:
        """For each quote: the turn that it cites, then the person's turns that hold it."""
        for cited in claim.evidence:
            if cited.checked and cited.locator:
                yield self._tx.turns.by_id([cited.locator])[cited.locator], cited
            if cited.quote:
                for turn in islice(self._turns_holding(caller, cited.quote), _EXCHANGES):
                    yield turn, cited

    def _turns_holding(self, caller: Caller, quote: str) -> list[Turn]:
        """Newest first."""
        tx = self._tx
        # The first and last words may be cut, so the index is asked for the ones between.
        terms = query_terms(" ".join(quote.split()[1:-1]) or quote)
        if terms:
            hits = tx.search.turns(terms[:_TERMS], caller, _HITS, every=True, role="human")
            turns: Iterable[Turn] = tx.turns.by_seq([seq for seq, _ in hits]).values()
        else:
            turns = tx.turns.scan(caller, "human", after=max(tx.head.seq - _RECENT_TURNS, 0))
        return newest_first(turn for turn in turns if turn.holds(quote))

    def _exchange(self, turn: Turn) -> Exchange:
        if turn.id not in self._exchanges:
            self._exchanges[turn.id] = Exchange(turn, self._turn_before(turn))
        return self._exchanges[turn.id]

    def _turn_before(self, turn: Turn) -> Turn | None:
        """What the agent last said, unless the person has answered that already."""
        for earlier in reversed(self._tx.turns.before(turn.thread, turn.seq, _TURNS_BACK)):
            if earlier.role == "human":
                return None
            if earlier.role == "agent" and earlier.detail.kind in (None, TurnKind.PLAN):
                return earlier if earlier.audience in (turn.audience, EVERYONE) else None
        return None

    def _evidence(self, turn: Turn, cited: Evidence, support: Support) -> list[Evidence]:
        source = "" if cited.checked and cited.locator != turn.id else cited.source
        answer = found_in(turn, cited.quote, source)
        if support.offer is None or not on_the_record(self._tx, [turn]):
            return [answer]
        asked = support.offer.turn
        label = f"the question before it, in {asked.conversation}"
        question = found_in(asked, clipped(support.question, _LONGEST_QUESTION), label)
        return [answer, question.model_copy(update={"answered_in": turn.id})]

    def _is_already_used(self, claim: Revision, turn: Turn, quote: str) -> bool:
        """Whether these words were the grounds for an earlier value that the claim overturns."""
        revisions = self._timelines.revisions(altered_record(self._timelines, claim) or "")
        _, passage = self._exchange(turn).passage(quote)
        vouched = set()
        for revision in revisions:
            quotes = [item.quote or "" for item in revision.evidence if item.locator == turn.id]
            same_words = any(normalise_quote(old) in normalise_quote(passage) for old in quotes)
            if revision.basis is Basis.STATED and same_words:
                vouched.add(revision.target or revision.revision)
        return any(
            earlier.revision in vouched and _is_overturned(earlier, claim) for earlier in revisions
        )


def newest_first(turns: Iterable[Turn]) -> list[Turn]:
    return sorted(turns, key=lambda turn: (turn.at, turn.seq), reverse=True)


def _is_overturned(earlier: Revision, claim: Revision) -> bool:
    came_before = earlier.recorded_at < claim.recorded_at and earlier.said_at <= claim.said_at
    if earlier.op != "put" or not came_before:
        return False
    if claim.op not in ("put", "reinstate"):
        # Words that turned a record down may go on to retract or replace it.
        return earlier.fields.get("status") not in ("rejected", "retired")
    old = flatten(earlier.fields)
    return any(old.get(name, value) != value for name, value in flatten(claim.fields).items())


def _spoken_at(turn: Turn) -> datetime:
    """Logs round their times down, so a turn may be a little later than it says."""
    return max(turn.at, min(turn.recorded_at, turn.at + _LOG_PRECISION))
