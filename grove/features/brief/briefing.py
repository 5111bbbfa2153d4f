"""Chooses what an agent should know before it starts, and what gets the room."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from grove.core import record_lists
from grove.core.callers import OWNER, Caller
from grove.core.errors import NotFound
from grove.core.ids import SHARED
from grove.core.records import Record
from grove.core.rendering import day
from grove.core.schemas.briefs import Brief, CheckedBriefRequest, Mirror
from grove.core.schemas.recollection import at_its_revision
from grove.core.token_sizes import BYTES_PER_TOKEN
from grove.core.turns import normalise_quote
from grove.core.values import Standing
from grove.features.brief import confirmed, extracted, work
from grove.features.brief.candidates import Candidates
from grove.features.brief.commands import known_commands
from grove.features.brief.handoff import OTHER_HANDOFFS, handoff_item, handoffs_among
from grove.features.brief.instructions import Instructions
from grove.features.brief.page import Item, Page, Section
from grove.features.brief.words import LATEST_WORDS, latest_words, own_requests
from grove.graph import Graph
from grove.graph.merge_proposals import doubt_about
from grove.graph.turns import count_waiting
from grove.graph.volunteering import showable
from grove.local.checkout import surroundings
from grove.phases.phase import Context
from grove.store import Tx

_SMALLEST_ITEM = 50  # bytes
_SENTENCES = 40  # of the person's, which come before all but the first few decisions
_FIRST_FEW = 3
_SAID_BEFORE_SHARE = 0.2  # that confirmed records leave free
_THIS_CONVERSATION_SHARE = 0.6


def brief(context: Context, caller: Caller, request: CheckedBriefRequest) -> Brief:
    with context.store.read() as tx:
        graph = _open(context, tx, caller, request.project).abridged()
        doubt = _doubt(context, tx, caller, request.project)
        return _Briefing(context, graph, _with_surroundings(caller, request), doubt).write()


class _Briefing:
    """One brief in the making."""

    def __init__(
        self, context: Context, graph: Graph, request: CheckedBriefRequest, doubt: str | None
    ) -> None:
        self._doubt = doubt
        self._context = context
        self._graph = graph
        self._request = request
        self._zone = context.settings.zone
        self._size = request.max_tokens * BYTES_PER_TOKEN
        self._most = self._size // _SMALLEST_ITEM
        self._instructions = Instructions(request.instructions or "")
        self._curated = context.settings.review == "curated"

        self._recent = work.recent_work(graph, request.branch)
        candidates = Candidates(graph, request, self._most, self._latest(), self._is_known)
        self._known, self._records = candidates.known, candidates.records
        self._unread = candidates.unread.copy()
        waits_on = record_lists.HELD_BACK if self._curated else record_lists.LEARNED
        self._unread[waits_on] += self._unread[record_lists.ACCOUNTS]
        self._handoff, self._other_handoffs = handoffs_among(
            self._records, request.topic, request.branch
        )
        live = (r for r in self._records if record_lists.is_live(r, curated=self._curated))
        self._live = showable(graph.tx, live)
        self._mirrors = _mirrors(graph, [*filter(None, [self._handoff]), *self._live])
        self._drift = {m.id: request.drift[m.id] for m in self._mirrors if m.id in request.drift}

    def write(self) -> Brief:
        graph = self._graph
        groups = confirmed.grouped(graph, self._live, self._drift, self._most)
        page = self._page(
            confirmed.sections_of(graph, groups, self._unread, self._drift, self._most, self._zone)
        )
        shown = page.shown()
        revised = {record.id: at_its_revision(record) for record in self._records}
        project = (
            self._context.projects.whole(graph.tx, graph.project, graph.caller)
            if graph.project
            else None
        )
        return Brief(
            project=graph.project,
            locators=project.locators if project else [],
            text=page.text(),
            shown=shown,
            seen=[*(revised.get(key, key) for key in shown), *map(at_its_revision, self._known)],
            handoff=self._handoff.id if self._handoff else None,
            to_verify=[r.id for r in (*groups[confirmed.CONFLICTS], *groups[confirmed.DOUBTFUL])],
            conflicts=list(self._drift),
            mirrors=self._mirrors,
        )

    def _page(self, records: list[Section]) -> Page:
        graph, request, zone = self._graph, self._request, self._zone
        own, own_by_need = Section("", []), list[int]()
        if request.conversation:
            own, own_by_need = own_requests(graph, request.conversation, zone)
        recent = [each for each in self._recent if each.id != request.conversation]
        last = None if own.items else work.where_it_stopped(recent, request.branch)
        told = work.WorkSections(graph, self._instructions, zone, curated=self._curated)
        stopped = told.stopped(last, self._size)
        others = told.others([] if own.items else recent, last)
        handoff, said = self._handoff_section(), self._said_before()
        decisions = extracted.recent_decisions(graph, self._records, self._latest(), zone)
        words = Section(LATEST_WORDS, [])
        commands = known_commands(graph, request.instructions or "")
        sections = [own, handoff, stopped, others, *records, said, decisions, commands, words]

        page = Page(self._size, self._opening(), sections)
        page.fill_by_need(own, own_by_need, keep=self._size * (1 - _THIS_CONVERSATION_SHARE))
        page.fill(handoff, stopped)
        page.note(self._notes())
        page.fill(*records, keep=self._size * _SAID_BEFORE_SHARE * bool(said.items))
        page.fill(others, most=1)
        page.fill(decisions, said, most=_FIRST_FEW)
        page.fill(commands)
        page.fill(said, most=_SENTENCES)
        page.fill(*records, others, decisions)
        page.fill_by_need(own, own_by_need)
        page.lengthen(own, handoff, *records)
        page.fill(said)
        page.lengthen(stopped)
        if not (self._curated or own.items):
            words.items = self._latest_words(page)
            page.fill(words)
        told.add_accounts(others, page.left)
        page.lengthen(others)
        return page

    def _is_known(self, record: Record) -> bool:
        """The agent reads this in the repository's own files, and nothing about it is in doubt."""
        is_a_rule = record.type in ("convention", "decision") and not record.verify
        return (
            is_a_rule and record.standing is Standing.CURRENT and self._instructions.cover(record)
        )

    def _latest(self) -> datetime:
        return self._recent[0].ended_at if self._recent else self._graph.valid_at

    def _handoff_section(self) -> Section:
        whole = self._graph.detailed([self._handoff.id] if self._handoff else []).values()
        items = [
            handoff_item(record, confirmed.conflict(record, self._drift), self._size, self._zone)
            for record in whole
        ]
        return Section("Last handoff", items)

    def _said_before(self) -> Section:
        records = [] if self._curated else self._records
        rules = [r for r in self._live if r.type in ("convention", "decision")] if records else []
        return extracted.said_before(
            self._graph, records, rules[: self._most], self._latest(), self._most, self._zone
        )

    def _latest_words(self, page: Page) -> list[Item]:
        so_far = normalise_quote(page.text())

        def is_said_already(sentence: str) -> bool:
            return normalise_quote(sentence) in so_far or self._instructions.say(sentence)

        branch, latest = self._request.branch, self._latest()
        return latest_words(self._graph, branch, latest, is_said_already, page.left, self._zone)

    def _opening(self) -> str:
        graph = self._graph
        shared_only = graph.caller.projects == frozenset({SHARED})
        scope = graph.project or ("what all projects share" if shared_only else "all projects")
        today = day(graph.valid_at, self._zone)
        return f"Grove's memory of {scope}, on {today}. Live state may have moved on."

    def _notes(self) -> list[str]:
        notes = [self._doubt] if self._doubt else []
        if others := self._other_handoffs[:OTHER_HANDOFFS]:
            notes.append(f"Other handoffs: {', '.join(record.id for record in others)}.")
        held_back = sum(record_lists.is_held_back(r, curated=self._curated) for r in self._records)
        if proposed := held_back + self._unread[record_lists.HELD_BACK]:
            notes.append(f"Records that are only proposed, and so not shown: {proposed}.")
        if waiting := _waiting_turns(self._context, self._graph):
            notes.append(
                f"Turns that no agent or model has read: {waiting}. `pending` digests them."
            )
        return notes


def _with_surroundings(caller: Caller, request: CheckedBriefRequest) -> CheckedBriefRequest:
    """The daemon looks into a folder only for its own user, who could read it anyway."""
    folder = Path(request.project or "")
    if caller.token != OWNER.token or request.instructions is not None or not folder.is_absolute():
        return request
    found = surroundings(folder)
    return request.model_copy(update=found | {"branch": request.branch or found["branch"]})


def _open(context: Context, tx: Tx, caller: Caller, name: str | None) -> Graph:
    """A repository that is new to Grove still gets what is shared. A wrong slug is an error."""
    try:
        project = context.projects.for_reading(tx, caller, name)
    except NotFound:
        place = context.projects.place(name or "")
        if not (place.remote or place.folder):
            raise
        return Graph(tx, context.ontology, caller.within(SHARED))
    return Graph(tx, context.ontology, tx.merges.within(caller, project), project=project)


def _doubt(context: Context, tx: Tx, caller: Caller, name: str | None) -> str | None:
    """Not for a token for some projects, since it names another."""
    if name is None or caller.projects is not None:
        return None
    return doubt_about(context.projects, tx, context.projects.place(name))


def _mirrors(graph: Graph, records: Sequence[Record]) -> list[Mirror]:
    """Not shared records: their files are in some other repository."""
    return [
        Mirror(id=record.id, locator=check.locator, hash=check.hash)
        for record in records
        if record.project and graph.project
        if (check := record.verify) and check.locator and check.hash
    ]


def _waiting_turns(context: Context, graph: Graph) -> int:
    if context.model.name or not graph.caller.may("write"):
        return 0
    return count_waiting(graph)
