"""Why an edit was made: the request before it, and the decisions that rest on that exchange."""

from collections.abc import Sequence
from dataclasses import dataclass

from grove.core.conversation_summary import SUBAGENT, main_thread
from grove.core.records import Record
from grove.core.turn_details import Commit, TurnKind
from grove.core.turns import Turn
from grove.core.values import Flag, Standing
from grove.core.work import is_request, says_what
from grove.features.blame.rules import RULE_TYPES, is_about
from grove.graph import Graph
from grove.graph.conversations import requests_of
from grove.graph.lookups import turns_by_id
from grove.graph.work import records_of_thread, turns_after, turns_before

_LEADING_UP = 2  # requests that changed nothing, before the one that did
_MOST_RECORDS = 6
_MOST_SUCCESSORS = 5
_UNTIL_A_COMMIT = (40, 300)  # turns; most commits come soon
_BACK_TO_A_PROMPT = 300  # turns


@dataclass(frozen=True, slots=True)
class _Conversation:
    said: list[Turn]  # what the person typed or approved, in order
    decided: list[tuple[Turn, Record]]  # each decision with a turn that it quotes
    fruitful: set[str]  # the ids of the requests that changed files


class Reasons:
    """Reads each conversation once, however many of its edits are asked about."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._conversations: dict[str, _Conversation] = {}

    def request(self, edit: Turn) -> Turn | None:
        """The last that says what the work is. "Go ahead" does not."""
        before = self._requests_before(edit)
        if not before:
            earlier = turns_before(self._graph, edit, _BACK_TO_A_PROMPT)
            before = [turn for turn in earlier if turn.detail.kind is TurnKind.RELAYED]
        telling = list(filter(says_what, before)) or before
        if len(telling) > 1 and _is_plan(telling[-1]) and telling[-2].role == "human":
            return telling[-2]  # the plan answers it, and is among the decisions
        return telling[-1] if telling else None

    def decisions(self, edit: Turn, path: str) -> list[Record]:
        """Nearest first, each followed by what has replaced it."""
        conversation, start = self._conversation(edit), self._start_of_work(edit)
        earlier = [(turn, r) for turn, r in conversation.decided if _is_before(turn, edit)]
        plan = next((turn for turn, _ in reversed(earlier) if _is_plan(turn)), None)
        behind = {}
        for turn, record in reversed(earlier):
            is_of_this_work = start is None or not _is_before(turn, start)
            is_planned = turn is plan and path.rpartition("/")[2] in turn.text
            if is_of_this_work or is_planned or is_about(record, path):
                behind[record.id] = record
        # A guess that a sentence is lasting comes after what was decided.
        ranked = sorted(behind.values(), key=lambda record: Flag.NOTED in record.flags)
        return with_successors(self._graph, ranked[:_MOST_RECORDS])

    def commit(self, edit: Turn) -> Commit | None:
        """The next that the conversation made."""
        for limit in _UNTIL_A_COMMIT:
            following = turns_after(self._graph, edit, limit)
            if commits := [commit for turn in following for commit in turn.detail.commits]:
                return commits[0]
        return None

    def _requests_before(self, edit: Turn) -> list[Turn]:
        said = self._conversation(edit).said
        return [turn for turn in said if is_request(turn) and _is_before(turn, edit)]

    def _start_of_work(self, edit: Turn) -> Turn | None:
        """A choice is often made in the talk that leads up to a request."""
        request, fruitful = self.request(edit), self._conversation(edit).fruitful
        if request is None:
            return None
        earlier = [turn for turn in self._requests_before(edit) if _is_before(turn, request)]
        for turn in list(filter(says_what, earlier))[::-1][:_LEADING_UP]:
            if turn.id in fruitful:
                break
            request = turn
        return request

    def _conversation(self, edit: Turn) -> _Conversation:
        thread = main_thread(edit)
        if thread not in self._conversations:
            self._conversations[thread] = self._read(thread, edit.conversation)
        return self._conversations[thread]

    def _read(self, thread: str, name: str) -> _Conversation:
        graph = self._graph
        said = [t for t in requests_of(graph, name.partition(SUBAGENT)[0]) if t.thread == thread]
        records = records_of_thread(graph, thread)
        rules = [r for r in records if r.type in RULE_TYPES and not _is_a_dropped_guess(r)]
        quoted = turns_by_id(graph, _locators(rules))
        decided = [
            (turn, record)
            for record in rules
            for item in record.evidence
            if (turn := quoted.get(item.locator or "")) and turn.thread == thread
        ]
        decided.sort(key=lambda pair: (pair[0].at, pair[0].seq))
        events = [record for record in records if record.type == "event" and record.extracted]
        return _Conversation(said, decided, _locators(events))


def with_successors(graph: Graph, records: Sequence[Record]) -> list[Record]:
    ids = []
    for record in records:
        ids.append(record.id)
        for _ in range(_MOST_SUCCESSORS):
            successors = graph.records(filter(None, [record.replaced_by]))
            if not successors:
                break
            [record] = successors.values()
            ids.append(record.id)
    return list(graph.detailed(dict.fromkeys(ids)).values())


def _locators(records: Sequence[Record]) -> set[str]:
    return {item.locator for record in records for item in record.evidence if item.locator}


def _is_plan(turn: Turn) -> bool:
    return turn.detail.kind is TurnKind.PLAN


def _is_a_dropped_guess(record: Record) -> bool:
    return Flag.NOTED in record.flags and record.standing is Standing.RETRACTED


def _is_before(turn: Turn, other: Turn) -> bool:
    """A subagent's log is read apart from its parent's, so only time orders the two."""
    return turn.seq < other.seq if turn.thread == other.thread else turn.at <= other.at
