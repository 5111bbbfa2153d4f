"""From a request to forget to the turns and revisions that it means."""

from collections.abc import Collection, Container, Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from itertools import chain

from grove.core.callers import GROVE
from grove.core.conversation_summary import SUBAGENT
from grove.core.errors import NotFound
from grove.core.ids import RecordId, is_link, project_of, slugify
from grove.core.line_hashes import holds_lines
from grove.core.revisions import Revision
from grove.core.schemas.forgetting import ForgetRequest
from grove.core.short_ids import is_short_id
from grove.core.times import Instant
from grove.core.turns import ConversationState, Turn
from grove.core.values import Value
from grove.features.forget.plan import ForgetPlan, Matcher, named_records
from grove.graph import Graph
from grove.graph.conversation_projection import pages_of
from grove.graph.names import Names, locate
from grove.graph.turns import full_turn_id
from grove.store import Tx
from grove.store.policies import FORGOTTEN, nothing
from grove.store.tombstones import plain


def spellings(phrase: str) -> set[str]:
    """The phrase, and the phrase as it is spelt in a key, with hyphens between its parts."""
    slug = slugify(phrase, limit=len(phrase) * 3 + 20)
    return {plain(phrase), *([slug] if "-" in slug else [])}


def matcher(phrase: str | None) -> Matcher:
    if not phrase:
        return nothing
    wanted = spellings(phrase)
    return lambda text: any(spelling in plain(text) for spelling in wanted)


def erase_matches(plan: ForgetPlan, revisions: list[Revision]) -> None:
    """A record that is named by the text goes whole. Any other loses the parts that hold it."""
    for revision in revisions:
        plan.erase_text(revision)
    for subject in {revision.subject for revision in revisions if not is_link(revision.subject)}:
        titled = any("title" in revision.fields for revision in plan.ledger[subject])
        still_titled = any(
            r.fields.get("title", FORGOTTEN) != FORGOTTEN for r in plan.remaining(subject)
        )
        if plan.matches(RecordId.split(subject).key) or (titled and not still_titled):
            plan.drop(plan.ledger[subject])


class Asked(Value):
    """When a forget was confirmed. However late it ends, it spares what was stored after that."""

    at: Instant
    recorded_until: Instant


class Conditions(Value):
    """A request to forget, with its names looked up."""

    subjects: set[str]
    turns: set[str]
    conversation: str | None
    projects: list[str] | None  # the members of the one named, or all that the token may see
    matching: str | None
    before: Instant | None
    asked: Asked | None = None  # a listing needs none

    @classmethod
    def of(cls, graph: Graph, request: ForgetRequest, before: datetime | None) -> "Conditions":
        ids = request.ids or []
        records = {name for name in ids if _names_a_record(graph, name)}
        turns = [full_turn_id(graph, name) for name in ids if name not in records]
        subjects = {locate(graph, name) for name in records}
        found = graph.tx.turns.by_id(turns)
        for name in turns:
            if name not in found or not graph.caller.sees_project(found[name].project):
                raise NotFound(f"There is no turn {name!r}. A record's id is type:key.")
        return cls(
            subjects=subjects,
            turns=set(turns),
            conversation=request.conversation,
            projects=graph.caller.project_list,
            matching=request.matching,
            before=before,
        )

    @property
    def has_ids(self) -> bool:
        return bool(self.subjects or self.turns)

    @property
    def is_narrow(self) -> bool:
        """Whether indexes find all that it means."""
        return self.has_ids or bool(self.conversation)

    @property
    def is_whole_conversation(self) -> bool:
        return bool(self.conversation) and not (self.has_ids or self.matching or self.before)

    @property
    def phrase_everywhere(self) -> str | None:
        """The phrase, if there is no other condition."""
        is_everywhere = self.projects is None and not (self.is_narrow or self.before)
        return self.matching if is_everywhere else None

    @property
    def is_only_of_records(self) -> bool:
        return bool(self.subjects) and not (self.turns or self.matching)

    @property
    def whole_projects(self) -> list[str]:
        return [] if self.is_narrow or self.matching or self.before else self.projects or []


class ForgetSelection:
    """Finds what meets every condition of one request to forget."""

    def __init__(self, conditions: Conditions) -> None:
        self.conditions = conditions
        self.matches = matcher(conditions.matching)
        projects = None if conditions.projects is None else frozenset(conditions.projects)
        self._caller = replace(GROVE, projects=projects)  # an admin forgets everyone's turns
        self._project_records = {f"project:{slug}" for slug in conditions.whole_projects}

    def named_turns(self, tx: Tx, after: int) -> Iterator[Turn]:
        """Those of the ids, conversation and project that have a later seq."""
        conditions = self.conditions
        if conditions.has_ids:
            found = tx.turns.by_id(conditions.turns).values()
            candidates: Iterable[Turn] = sorted(found, key=lambda turn: turn.seq)
        elif conditions.conversation:
            threads = tx.threads.related_to(conditions.conversation)
            pages = (page for thread in threads for page in pages_of(tx, thread, after))
            candidates = chain.from_iterable(pages)
        else:
            candidates = tx.turns.scan(self._caller, after=after)
        return (turn for turn in candidates if turn.seq > after and self._is_named(turn))

    def whole_threads(self, tx: Tx) -> list[str]:
        """The keys of the conversations that go whole."""
        name = self.conditions.conversation
        if not name or not self.conditions.is_whole_conversation:
            return []
        threads = tx.threads.get_many(tx.threads.related_to(name))
        return [key for key, thread in threads.items() if self._is_within(thread)]

    def takes(self, turn: Turn) -> bool:
        """Whether a named turn meets the other conditions."""
        phrase = self.conditions.matching
        if self._is_new(turn):
            return False
        return self._is_old(turn.at) and (not phrase or self._holds(turn, phrase))

    def apply(self, plan: ForgetPlan, subjects: Collection[str]) -> None:
        """Has the plan erase what the conditions mean of these subjects."""
        conditions, own = self.conditions, plan.load(subjects)
        named = self._named_in(plan.tx, own) if conditions.is_narrow else {}
        revisions = self._without_new(plan.tx, [r for r in own if self._in_scope(r, named)])
        if conditions.matching:
            erase_matches(plan, [r for r in revisions if self._is_old(r.said_at)])
        elif conditions.is_narrow:
            going = {turn.id for turn in named.values() if self.takes(turn)}
            learned = [r for r in revisions if self._rests_on(r, going) and self._is_old(r.said_at)]
            promoted = {(r.subject, r.target) for r in learned if r.op == "confirm"}
            plan.drop([*learned, *(r for r in own if (r.subject, r.revision) in promoted)])
            # Later changes cannot keep a record that was named. One that was made anew is another.
            outright = conditions.subjects.intersection(r.subject for r in learned)
            plan.drop(r for r in own if r.subject in outright and self._is_old(r.said_at))
        elif conditions.before:
            self._drop_untouched(plan, revisions)
        else:
            self._drop_project(plan, revisions)
            its_record = plan.load(self._project_records.intersection(subjects))
            plan.drop(self._without_new(plan.tx, its_record))

    def _is_new(self, turn: Turn) -> bool:
        """Stored after the request, and nothing that its tombstones are there to keep out."""
        conditions, asked = self.conditions, self.conditions.asked
        if asked is None or turn.recorded_at <= asked.recorded_until:
            return False
        has_tombstones = conditions.is_whole_conversation or conditions.phrase_everywhere
        return turn.at > asked.at or not has_tombstones

    def _without_new(self, tx: Tx, revisions: list[Revision]) -> list[Revision]:
        """Those that were stored by the request, and what a phase has since made of nothing new."""
        if (asked := self.conditions.asked) is None:
            return revisions

        def is_new(revision: Revision) -> bool:
            if revision.recorded_at <= asked.recorded_until:
                return False
            if not (revision.run or revision.extracted):
                return True
            cited = tx.turns.by_id([item.locator for item in revision.evidence if item.locator])
            return any(map(self._is_new, cited.values()))

        return [revision for revision in revisions if not is_new(revision)]

    def _named_in(self, tx: Tx, revisions: list[Revision]) -> dict[str, Turn]:
        cited = {item.locator for r in revisions for item in r.evidence if item.locator}
        return {key: turn for key, turn in tx.turns.by_id(cited).items() if self._is_named(turn)}

    def _is_named(self, turn: Turn) -> bool:
        conditions = self.conditions
        return (turn.id in conditions.turns or not conditions.has_ids) and self._is_within(turn)

    def _is_within(self, said: Turn | ConversationState) -> bool:
        """A conversation includes those of its subagents."""
        names = (None, said.conversation, said.conversation.partition(SUBAGENT)[0])
        return self.conditions.conversation in names and (
            self.conditions.projects is None or said.project in self.conditions.projects
        )

    def _holds(self, turn: Turn, phrase: str) -> bool:
        texts = (
            turn.text,
            turn.speaker,
            turn.conversation,
            turn.source.locator or "",
            *turn.detail.texts(),
        )
        return any(map(self.matches, texts)) or _wrote(turn, phrase)

    def _is_old(self, moment: datetime) -> bool:
        return self.conditions.before is None or moment < self.conditions.before

    def _in_scope(self, revision: Revision, named: Container[str | None] = ()) -> bool:
        caller = self._caller
        records = named_records(revision) if is_link(revision.subject) else [revision.subject]
        if not all(map(caller.sees_record, records)):
            return False
        if self.conditions.is_narrow:
            cites = any(item.locator in named for item in revision.evidence)
            return cites or revision.subject in self.conditions.subjects
        homes = {revision.project, *map(project_of, records)}
        return caller.projects is None or not homes.isdisjoint(caller.projects)

    def _rests_on(self, revision: Revision, going: set[str]) -> bool:
        """Named outright, or learned from nothing but turns that are going."""
        sources = [e.locator for e in revision.evidence if e.checked and not e.answered_in]
        return revision.subject in self.conditions.subjects or going.issuperset(sources)

    def _drop_untouched(self, plan: ForgetPlan, revisions: list[Revision]) -> None:
        """By age a record goes whole or not at all, and only if nothing newer speaks of it."""
        old = [r for r in revisions if self._is_old(r.said_at) and not is_link(r.subject)]
        alive = self._in_other_use(plan, {revision.subject for revision in old})
        plan.drop(revision for revision in old if revision.subject not in alive)

    def _drop_project(self, plan: ForgetPlan, revisions: list[Revision]) -> None:
        records = {revision.subject for revision in revisions if not is_link(revision.subject)}
        in_use = self._in_other_use(plan, {record for record in records if not project_of(record)})
        for revision in revisions:
            if revision.subject in in_use:
                plan.disown(revision)
            else:
                plan.drop([revision])

    def _in_other_use(self, plan: ForgetPlan, records: set[str]) -> set[str]:
        """Those that a revision speaks of which is too new, or is another project's."""
        near = [*plan.load(records), *plan.load_around(records)]
        old = [r for r in near if self._in_scope(r) and self._is_old(r.said_at)]
        going = {(r.subject, r.revision) for r in self._without_new(plan.tx, old)}
        others = [r for r in near if (r.subject, r.revision) not in going]
        return records & {record for r in others for record in (r.subject, *named_records(r))}


def _names_a_record(graph: Graph, name: str) -> bool:
    names = Names(graph.tx, graph.ontology, graph.caller)
    return ":" in name or (is_short_id(name) and bool(names.by_short_id(name)))


def _wrote(turn: Turn, phrase: str) -> bool:
    """An edit's text is clipped, so a line of it may be held as a hash alone."""
    hunks = [hunk for edit in turn.detail.edits for hunk in edit.hunks]
    return bool(hunks) and holds_lines(hunks, phrase)
