"""Where work stopped on this branch, and what other work is live."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import timedelta, tzinfo
from itertools import chain, islice

from grove.core.rendering import one_line
from grove.core.schemas.conversations import Conversation
from grove.core.turns import Turn
from grove.core.work import headline, is_request, request_text, says_what
from grove.features.brief.instructions import Instructions
from grove.features.brief.page import Item, Section
from grove.graph import Graph
from grove.graph.conversations import last_reply_seq, latest_conversations, requests_of
from grove.recall.statements.pastes import own_sentences, without_tool_output
from grove.recall.statements.standing import may_be_repeated, records_resting_on

OTHER_WORK = "Other recent work"
_LOOKED_AT = 30
_MOST_OTHERS = 3
_LIVE = timedelta(days=7)
_ONE_EXCHANGE = 2  # turns
_OTHER_TITLE = 90  # bytes
_OTHER_ACCOUNT = 180
_LISTED = 6
_REQUESTS_TRIED = 4
_ACCOUNT = "the agent said"


def recent_work(graph: Graph, branch: str | None) -> list[Conversation]:
    """Newest first, without the runs of programs."""
    found = latest_conversations(graph, _LOOKED_AT)
    found += latest_conversations(graph, _LOOKED_AT, branch=branch) if branch else []
    theirs = {each.short_id: each for each in found if not each.headless}
    return sorted(theirs.values(), key=lambda each: each.ended_at, reverse=True)


def where_it_stopped(recent: Sequence[Conversation], branch: str | None) -> Conversation | None:
    """The latest on this branch, unless it was slight and real work came shortly before it."""
    here = [each for each in recent if not branch or each.branch in (None, branch)]
    real = next(filter(_is_real_work, here), None)
    if real and here[0].ended_at - real.ended_at <= _LIVE:
        return real
    live = [each for each in here if here[0].ended_at - each.ended_at <= _LIVE]
    slight = (each for each in here if each.last_request or each.outcome)
    return next(chain(filter(_is_more_than_a_question, live), slight), None)


class WorkSections:
    """Tells of conversations in the words of theirs that may be repeated."""

    def __init__(
        self, graph: Graph, instructions: Instructions, zone: tzinfo, *, curated: bool
    ) -> None:
        self._graph = graph
        self._instructions = instructions
        self._zone = zone
        self._curated = curated
        self._others: list[Conversation] = []  # by their places in that section

    def stopped(self, conversation: Conversation | None, size: int) -> Section:
        if conversation is None:
            return Section("", [])
        requests = self._requests(conversation)
        title = self._title(conversation, requests)
        asked = self._first_said(reversed(requests))
        to_do = [each for each in conversation.unfinished if each != conversation.last_request]
        details = {
            "last asked": "" if asked == title else asked,
            _ACCOUNT: self._account(conversation),
            "unfinished": "; ".join(to_do[:_LISTED]),
            "files": ", ".join(conversation.files[-_LISTED:]),
            "last commit": "".join(conversation.commits[-1:]),
        }
        if conversation.last_request in conversation.unfinished:
            details["unfinished"] = "; ".join(["that request got no reply", *to_do[:_LISTED]])

        def text(room: int) -> str:
            lines = [self._heading(conversation, _cut(title, room), None)]
            for label, said in details.items():
                length = room * 2 if label == _ACCOUNT else room
                lines += [f"  {label}: {_cut(said, length)}"] if said else []
            return "\n".join(lines)

        on_branch = f" on branch {one_line(conversation.branch)}" if conversation.branch else ""
        item = Item([conversation.id], text(size // 36), text(size // 12))
        return Section(f"Where work stopped{on_branch}", [item])

    def others(self, recent: Sequence[Conversation], shown: Conversation | None) -> Section:
        """The latest of each other branch comes first."""
        live = [
            each
            for each in recent
            if each is not shown and recent[0].ended_at - each.ended_at <= _LIVE
            if _is_more_than_a_question(each)
        ]
        by_branch = {each.branch: each for each in reversed(live)}
        by_branch.pop(shown.branch if shown else None, None)
        items = []
        for each in sorted(live, key=lambda c: by_branch.get(c.branch) is not c)[:_MOST_OTHERS]:
            if title := self._title(each, self._requests(each)):
                line = self._heading(each, _cut(title, _OTHER_TITLE), each.branch)
                items.append(Item([each.id], line))
                self._others.append(each)
        return Section(OTHER_WORK, items)

    def add_accounts(self, others: Section, room: int) -> None:
        """Each takes a search for every sentence, which is wasted on a page that is full."""
        for place in others.texts:
            item, conversation = others.items[place], self._others[place]
            is_worth_it = len(_cut(conversation.outcome, _OTHER_ACCOUNT)) < room
            if is_worth_it and (account := _cut(self._account(conversation), _OTHER_ACCOUNT)):
                others.items[place] = replace(item, long=f"{item.short} {_ACCOUNT}: {account}")

    def _account(self, conversation: Conversation) -> str:
        near = last_reply_seq(self._graph, conversation)
        return without_tool_output(self._graph, conversation.outcome, near)

    def _requests(self, conversation: Conversation) -> list[Turn]:
        found = [turn for turn in requests_of(self._graph, conversation.id) if is_request(turn)]
        return list(filter(says_what, found)) or found

    def _title(self, conversation: Conversation, requests: list[Turn]) -> str:
        start = conversation.title.rstrip("…")
        is_a_request = any(one_line(turn.text).startswith(start) for turn in requests)
        return self._first_said(requests) if is_a_request else conversation.title

    def _first_said(self, requests: Iterable[Turn]) -> str:
        return next(filter(None, map(self._said, islice(requests, _REQUESTS_TRIED))), "")

    def _said(self, turn: Turn) -> str:
        if turn.role != "human":
            return request_text(turn)
        records = records_resting_on(self._graph, [turn])
        kept = []
        for sentence in (each.text for each in own_sentences(self._graph, turn)):
            is_known = self._instructions.say(sentence)
            if may_be_repeated(records, turn, sentence, curated=self._curated) and not is_known:
                kept.append(sentence)
        return " ".join(kept)

    def _heading(self, conversation: Conversation, title: str, branch: str | None) -> str:
        ended = f"{conversation.ended_at.astimezone(self._zone):%a %Y-%m-%d}"
        facts = f"{ended}, on {branch}" if branch else ended
        return one_line(f"- [{conversation.short_id}] {title} ({facts})")


def _is_real_work(conversation: Conversation) -> bool:
    went_on = conversation.last_request and conversation.turns > _ONE_EXCHANGE
    return bool(conversation.files or conversation.pull_requests or went_on)


def _is_more_than_a_question(conversation: Conversation) -> bool:
    asked = conversation.last_request
    return _is_real_work(conversation) or bool(asked and not asked.endswith(("?", "？")))


def _cut(text: str, size: int) -> str:
    """To about `size` bytes, in any script."""
    line = headline(text, size)
    return headline(line, size * len(line) // len(line.encode())) if line else ""
