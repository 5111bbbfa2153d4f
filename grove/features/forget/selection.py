"""From a request to forget to the turns and revisions that it means."""

from datetime import datetime

from grove.core.errors import NotFound
from grove.core.ids import RecordId, is_link, project_of, slugify
from grove.core.line_hashes import holds_lines
from grove.core.revisions import Revision
from grove.core.schemas.forgetting import ForgetRequest
from grove.core.short_ids import is_short_id
from grove.core.turns import Turn
from grove.features.forget.plan import ForgetPlan, Matcher, named_records, nothing
from grove.graph import Graph
from grove.graph.names import Names, locate
from grove.graph.turns import full_turn_id
from grove.store.policies import FORGOTTEN
from grove.store.tombstones import plain


def spellings(phrase: str) -> set[str]:
    """The phrase, and the phrase as it is spelt in a key, with hyphens between its parts."""
    slug = slugify(phrase, limit=len(phrase) * 3 + 20)
    return {plain(phrase), *([slug] if "-" in slug else [])}


def matcher(phrase: str) -> Matcher:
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


class ForgetSelection:
    """Finds what meets every condition of one request to forget."""

    def __init__(self, graph: Graph, request: ForgetRequest, before: datetime | None) -> None:
        self._graph = graph
        self._caller = graph.caller
        self._request = request
        self._before = before
        ids = request.ids or []
        records = {name for name in ids if _names_a_record(graph, name)}
        self._turn_ids = [full_turn_id(graph, name) for name in ids if name not in records]
        self._subjects = {locate(graph, name) for name in records}

    def plan(self) -> ForgetPlan:
        request, tx = self._request, self._graph.tx
        plan = ForgetPlan.over(tx, matcher(request.matching) if request.matching else nothing)
        named = {turn.id: turn for turn in self._named_turns()}
        plan.turns = {key: turn for key, turn in named.items() if self._takes_turn(plan, turn)}
        revisions = [r for r in plan.revisions() if self._in_scope(r, named)]
        if request.matching:
            erase_matches(plan, [r for r in revisions if self._is_old(r.said_at)])
        elif request.ids or request.conversation:
            learned = [r for r in revisions if self._rests_on(r, plan) and self._is_old(r.said_at)]
            promoted = {(r.subject, r.target) for r in learned if r.op == "confirm"}
            plan.drop(
                [*learned, *(r for r in plan.revisions() if (r.subject, r.revision) in promoted)]
            )
        elif self._before:
            self._drop_untouched(plan, revisions)
        else:
            self._drop_project(plan, revisions)
        plan.close()
        return plan

    def _named_turns(self) -> list[Turn]:
        turns, conversation = self._graph.tx.turns, self._request.conversation
        if self._request.ids:
            found = turns.by_id(self._turn_ids)
            for name in self._turn_ids:
                if name not in found or not self._caller.sees_project(found[name].project):
                    raise NotFound(f"There is no turn {name!r}. A record's id is type:key.")
        candidates = found.values() if self._request.ids else turns.scan(self._caller)
        return [turn for turn in candidates if _belongs(turn, conversation)]

    def _takes_turn(self, plan: ForgetPlan, turn: Turn) -> bool:
        texts = (
            turn.text,
            turn.speaker,
            turn.conversation,
            turn.source.locator or "",
            *turn.detail.texts(),
        )
        phrase = self._request.matching
        holds_it = not phrase or any(map(plan.matches, texts)) or _wrote(turn, phrase)
        return holds_it and self._is_old(turn.at)

    def _is_old(self, moment: datetime) -> bool:
        return self._before is None or moment < self._before

    def _in_scope(self, revision: Revision, named: dict[str, Turn]) -> bool:
        caller = self._caller
        records = named_records(revision) if is_link(revision.subject) else [revision.subject]
        if not all(map(caller.sees_record, records)):
            return False
        if self._request.ids or self._request.conversation:
            cites = any(item.locator in named for item in revision.evidence)
            return cites or revision.subject in self._subjects
        homes = {revision.project, *map(project_of, records)}
        return caller.projects is None or not homes.isdisjoint(caller.projects)

    def _rests_on(self, revision: Revision, plan: ForgetPlan) -> bool:
        """Named outright, or learned from nothing but turns that are going."""
        sources = [e.locator for e in revision.evidence if e.checked and not e.answered_in]
        return revision.subject in self._subjects or all(turn in plan.turns for turn in sources)

    def _drop_untouched(self, plan: ForgetPlan, revisions: list[Revision]) -> None:
        """By age a record goes whole or not at all, and only if nothing newer speaks of it."""
        old = {(r.subject, r.revision) for r in revisions if self._is_old(r.said_at)}
        newer = [r for r in plan.revisions() if (r.subject, r.revision) not in old]
        alive = {record for r in newer for record in (r.subject, *named_records(r))}
        plan.drop(r for r in revisions if not is_link(r.subject) and r.subject not in alive)

    def _drop_project(self, plan: ForgetPlan, revisions: list[Revision]) -> None:
        plan.projects = self._caller.project_list or []
        ours = {(revision.subject, revision.revision) for revision in revisions}
        others = [r for r in plan.revisions() if (r.subject, r.revision) not in ours]
        in_use = {record for r in others for record in (r.subject, *named_records(r))}
        for revision in revisions:
            shared = not is_link(revision.subject) and not project_of(revision.subject)
            if shared and revision.subject in in_use:
                plan.disown(revision)
            else:
                plan.drop([revision])
        for slug in plan.projects:
            plan.drop(plan.ledger.get(f"project:{slug}", []))


def _names_a_record(graph: Graph, name: str) -> bool:
    names = Names(graph.tx, graph.ontology, graph.caller)
    return ":" in name or (is_short_id(name) and bool(names.by_short_id(name)))


def _belongs(turn: Turn, conversation: str | None) -> bool:
    """A conversation includes those of its subagents."""
    return conversation in (None, turn.conversation, turn.conversation.partition(":agent-")[0])


def _wrote(turn: Turn, phrase: str) -> bool:
    """An edit's text is clipped, so a line of it may be held as a hash alone."""
    hunks = [hunk for edit in turn.detail.edits for hunk in edit.hunks]
    return bool(hunks) and holds_lines(hunks, phrase)
