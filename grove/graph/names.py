"""Rule 5: from an id as written to the record that it means."""

import difflib
from collections import defaultdict
from collections.abc import Iterable

from grove.core.callers import Caller
from grove.core.errors import InvalidInput, NotFound
from grove.core.ids import SHARED, RecordId, canonical, is_link
from grove.core.ontology import Ontology
from grove.core.short_ids import is_short_id, shortest_record_id
from grove.graph.view import Graph
from grove.store import Tx
from grove.store.projections import Name, NameKind

CASCADE: tuple[NameKind, ...] = ("key", "alias", "title")


class Names:
    """The cascade: the id itself, then a canonical key, an alias, a title."""

    def __init__(self, tx: Tx, ontology: Ontology, caller: Caller) -> None:
        self._tx = tx
        self._ontology = ontology
        self._caller = caller
        self._known: dict[str, list[Name]] = {}

    def load(self, names: Iterable[str]) -> None:
        missing = {canonical(name) for name in names} - self._known.keys()
        found = defaultdict(list)
        for name in self._tx.projections.named(missing):
            found[name.name].append(name)
        self._known.update({name: found[name] for name in missing})

    def add(self, name: str, kind: NameKind, record: str) -> None:
        """Makes a name count before it is stored."""
        self.load([name])
        self._known[canonical(name)].append(Name(canonical(name), kind, record))

    def matches(
        self, wanted: RecordId, project: str | None, kinds: tuple[NameKind, ...] = CASCADE
    ) -> list[str]:
        """The records at the first step of the cascade that has any. No project means any."""
        self.load([wanted.key])
        candidates = [
            (name.kind, parts)
            for name in self._known[canonical(wanted.key)]
            if (parts := RecordId.split(name.record)).type == wanted.type
            and self._caller.sees_record(name.record)
        ]
        for kind in kinds:
            for scope in self._scopes(wanted, project):
                found = {
                    str(parts): parts
                    for found_as, parts in candidates
                    if found_as == kind and scope in (None, parts.project)
                }
                exact = [record for record, parts in found.items() if parts.key == wanted.key]
                if found:
                    return sorted(exact or found)
        return []

    def by_short_id(self, text: str) -> list[str]:
        """The records that these few characters stand for, in a brief or anywhere else."""
        self.load([text])
        named = {name.record for name in self._known[text]}
        return sorted(
            r for r in named if shortest_record_id(r) == text and self._caller.sees_record(r)
        )

    def _scopes(self, wanted: RecordId, project: str | None) -> list[str | None]:
        if self._ontology.type(wanted.type).shared:
            return [SHARED]
        named = wanted.project or project
        if named is None:
            return [SHARED, None]
        # The shared ones count, so that no project shadows a shared convention.
        return [*dict.fromkeys([named, *self._tx.merges.members(named), SHARED])]


def locate(graph: Graph, text: str) -> str:
    """The full id that a reader means, or an error that names the near matches."""
    if is_link(text):
        ends = graph.timelines.ends(text)
        if ends and all(map(graph.caller.sees_record, ends)):
            return text
        raise NotFound(f"There is no link {text[:80]!r}.")
    names = Names(graph.tx, graph.ontology, graph.caller)
    if is_short_id(text):
        found = names.by_short_id(text)
        if not found:
            raise NotFound(f"There is no record {text!r}. `grove list` shows what there is.")
    else:
        found = names.matches(RecordId.parse(text), graph.project)
    if len(found) > 1:
        found = sorted({graph.survivor(record) for record in found})
    if len(found) > 1:
        raise InvalidInput(f"{text!r} could mean {' or '.join(found[:5])}. Use the full id.")
    if found:
        return found[0]
    wanted = RecordId.parse(text)
    graph.ontology.require_type(wanted.type)
    keys = {RecordId.split(record).key: record for record in graph.ids(wanted.type, limit=5_000)}
    near = [keys[key] for key in difflib.get_close_matches(wanted.key, keys, 3)]
    advice = f"Near matches: {', '.join(near)}." if near else "`grove list` shows what there is."
    raise NotFound(f"There is no record {text!r}. {advice}")
