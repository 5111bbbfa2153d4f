"""Rule 5, for a writer: which record a change means, or what a new one is called."""

from collections.abc import Sequence
from datetime import datetime, tzinfo

from grove.core.changes import Change, Connect, Put, Supersede
from grove.core.errors import InvalidInput
from grove.core.ids import SHARED, RecordId, canonical, is_link, slugify
from grove.core.projects import DEFAULT_PROJECT
from grove.core.values import Flag, digest
from grove.graph.names import Names
from grove.graph.write.commit import GraphCommit
from grove.graph.write.submission import Declined, Missing


def mentioned(change: Change) -> list[str]:
    """The ids in a change, as written."""
    if isinstance(change, Connect):
        return [change.from_, change.to]
    if isinstance(change, Supersede):
        return [change.id, change.by]
    return [change.id] if change.id else []


class Targets:
    """Finds the records that the changes of one commit name."""

    def __init__(self, commit: GraphCommit, project: str | None, zone: tzinfo) -> None:
        self._commit = commit
        self._ontology = commit.timelines.ontology
        self._zone = zone
        self.project = project
        self.now = commit.now
        self.names = Names(commit.tx, self._ontology, commit.caller)

    def preload(self, changes: Sequence[Change]) -> None:
        """A few queries for the whole directive, in place of several for each change."""
        written = {text for change in changes for text in mentioned(change)}
        likely = {text: self._full(RecordId.split(text)) for text in written}
        names = [RecordId.split(text).key for text in written]
        for change in changes:
            if isinstance(change, Put):
                names += filter(None, [change.title, *(change.aliases or [])])
        self.names.load(names)
        slots = [
            self._ontology.slot(likely[change.from_], change.verb, likely[change.to])
            for change in changes
            if isinstance(change, Connect)
        ]
        self._commit.timelines.load([*likely.values(), *slots])

    def existing(self, text: str, *, follow_merges: bool = True) -> str:
        if is_link(text):
            raise Declined(f"{text} is a link; this change needs a record")
        wanted = self._parse(text)
        found = self._single(text, self.names.matches(wanted, self.project), follow_merges)
        if found is None:
            raise Missing(f"there is no record {text!r}; put it first")
        return found

    def slot(self, text: str) -> str:
        ends = self._commit.timelines.ends(text)
        if not ends or not all(map(self._commit.caller.sees_record, ends)):
            raise Missing(f"there is no link {text!r}")
        return text

    def for_put(self, put: Put, valid_from: datetime | None) -> str:
        if put.id:
            wanted = self._parse(put.id)
            if put.type and put.type != wanted.type:
                raise Declined(f"the id says {wanted.type!r}, but 'type' says {put.type!r}")
            matches = self.names.matches(wanted, self.project or DEFAULT_PROJECT, ("key", "alias"))
        else:
            wanted, matches = self._by_title(put, valid_from)
        found = self._single(str(wanted), matches, follow_merges=put.corrects is None)
        if found is None:
            found = self._full(wanted, shared=bool(put.shared))
        if put.shared and RecordId.split(found).project:
            raise Declined(f"{found} belongs to a project; only a new record can be shared")
        if not self._commit.caller.sees_record(found):
            raise Declined(f"this token may not write {found}")
        return found

    def _by_title(self, put: Put, valid_from: datetime | None) -> tuple[RecordId, list[str]]:
        kind, title = put.type or "", put.title or ""
        self._known_type(kind)
        wanted, scope = RecordId(SHARED, kind, slugify(title)), self.project or DEFAULT_PROJECT
        named = RecordId(SHARED, kind, title)
        by_key = self.names.matches(named, scope, ("key",))
        matches = [record for record in by_key if not self._keyed_for_another(record, title)]
        matches = matches or self.names.matches(named, scope, ("alias", "title"))
        if not matches and self.names.matches(wanted, scope, ("key",)):
            # A key drops punctuation, but "+5%" is not "-5%".
            wanted = RecordId(SHARED, kind, f"{wanted.key}-{digest(canonical(title))[:6]}")
            matches = self.names.matches(wanted, scope, ("key",))
        if kind == "event" and valid_from and matches:
            # "The deploy failed" on two days is two events.
            day = valid_from.astimezone(self._zone).date()
            matches = [record for record in matches if self._began(record).date() == day]
            wanted = RecordId(SHARED, kind, f"{wanted.key}-{day}")
        return wanted, matches

    def _keyed_for_another(self, record: str, title: str) -> bool:
        """Whether its key was made from a different title, as `net` is from ".NET"."""
        first = self._commit.timelines.revisions(record)[0].fields.get("title", title)
        return slugify(first) == RecordId.split(record).key and canonical(first) != canonical(title)

    def _began(self, record: str) -> datetime:
        first = self._commit.timelines.revisions(record)[0]
        return (first.valid_from or first.said_at).astimezone(self._zone)

    def _single(self, text: str, matches: list[str], follow_merges: bool) -> str | None:
        found = sorted({self._survivor(m) for m in matches} if follow_merges else matches)
        if len(found) > 1:
            raise Declined(f"{text!r} could mean {' or '.join(found[:5])}; use the full id")
        return found[0] if found else None

    def _survivor(self, record: str) -> str:
        timelines, seen = self._commit.timelines, {record}
        while timelines.revisions(self._ontology.slot(record, "same_as", record)):
            state = timelines.record(record, self.now)
            if state is None or Flag.MERGED not in state.flags or state.replaced_by is None:
                break
            if state.replaced_by in seen or not self._commit.caller.sees_record(state.replaced_by):
                break
            record = state.replaced_by
            seen.add(record)
        return record

    def _full(self, wanted: RecordId, *, shared: bool = False) -> str:
        if self._ontology.type(wanted.type).shared or (shared and not wanted.project):
            return str(RecordId(SHARED, wanted.type, wanted.key))
        project = wanted.project or self.project or DEFAULT_PROJECT
        return str(RecordId(project, wanted.type, wanted.key))

    def _parse(self, text: str) -> RecordId:
        try:
            wanted = RecordId.parse(text)
        except InvalidInput as error:
            raise Declined(str(error)) from None
        self._known_type(wanted.type)
        return wanted

    def _known_type(self, name: str) -> None:
        try:
            self._ontology.require_type(name)
        except InvalidInput as error:
            raise Declined(str(error)) from None
