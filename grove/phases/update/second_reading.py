"""Fits the claims of a second reading to the first one's records.

A prompt asks the model to reuse ids. This holds where it does not: the same words give no second
record, and nothing that a person or an agent has since done to a record is undone.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from rapidfuzz import fuzz
from rapidfuzz.utils import default_process

from grove.core.callers import GROVE
from grove.core.changes import Change, Connect, Put, Retract
from grove.core.errors import InvalidInput, NotFound
from grove.core.ids import canonical
from grove.core.records import Record
from grove.core.revisions import Revision
from grove.core.turns import Turn, normalise_quote
from grove.core.values import Basis, Standing
from grove.graph import Graph
from grove.graph.lookups import records_citing
from grove.graph.names import locate

_ALIKE = 75  # of 100, for the titles of two types
_WORDING = ("title", "body", "status")
_NAMING = ("id", "from_", "to", "by")


class SecondReading:
    """What memory holds from some turns that were interpreted before."""

    def __init__(self, graph: Graph, turns: Sequence[Turn]) -> None:
        self._graph = graph
        citing = records_citing(graph, [turn.id for turn in turns])
        self._earlier = {r.id: r for r in citing if not r.extracted or self._is_edited(r)}

    def fit(self, changes: Sequence[Change]) -> tuple[list[Change], frozenset[int]]:
        """The changes to make, and the indexes of those that only propose."""
        fitted: list[Change] = []
        held = set()
        for change in self._without_doubles(changes):
            record = self._record(change.from_ if isinstance(change, Connect) else change.id)
            if record is None or (record.extracted and record.id not in self._earlier):
                fitted.append(change)
                continue
            if record.id in self._earlier and self._is_settled(record):
                continue
            if isinstance(change, Put):
                change = self._as_correction(change, record)
            if self._overrules_a_person(change, record):
                held.add(len(fitted))
            fitted.append(change)
        return fitted, frozenset(held)

    def _without_doubles(self, changes: Sequence[Change]) -> Iterator[Change]:
        """A twin of the same type lends its id. One of another type gives way, unless settled."""
        twins = self._twins(changes)
        same_ids = {new: old.id for new, old in twins.items() if _type(new) == old.type}
        retyped = {new: old for new, old in twins.items() if new not in same_ids}
        unwanted = {new for new, old in retyped.items() if self._is_settled(old)}
        for change in changes:
            if unwanted.intersection(_names(change).values()):
                continue
            yield _renamed(change, same_ids)
            if isinstance(change, Put) and (old := retyped.pop(change.id or "", None)):
                reason = f"a second reading of the same words made {change.id}"
                yield Retract(id=old.id, reason=reason, evidence=change.evidence)

    def _twins(self, changes: Sequence[Change]) -> dict[str, Record]:
        """For each new id, the earlier record of the same words. One sentence may give several."""
        puts = [change for change in changes if isinstance(change, Put) and change.id]
        known = {put.id: record.id for put in puts if (record := self._record(put.id))}
        pairs = []
        for put, record in product(puts, self._earlier.values()):
            new = put.id or ""
            likeness = fuzz.token_set_ratio(
                put.title or "", record.title, processor=default_process
            )
            same_type = _type(new) == record.type
            may_be_twin = new not in known and (same_type or likeness >= _ALIKE)
            if may_be_twin and self._rest_on_the_same_words(put, record):
                pairs.append((same_type, likeness, new, record.id))
        twins: dict[str, Record] = {}
        taken = set(known.values())
        for *_, new, old in sorted(pairs, reverse=True):
            if new not in twins and old not in taken:
                twins[new] = self._earlier[old]
                taken.add(old)
        return twins

    def _rest_on_the_same_words(self, put: Put, record: Record) -> bool:
        if canonical(put.title or "") == canonical(record.title):
            return True
        quotes = {item.locator: normalise_quote(item.quote or "") for item in put.evidence}
        for revision in self._revisions(record):
            for item in revision.evidence:
                new, old = quotes.get(item.locator), normalise_quote(item.quote or "")
                if new and old and (new in old or old in new):
                    return True
        return False

    def _as_correction(self, put: Put, record: Record) -> Put:
        """Other words for the same turn replace the first reading's, and are no dispute."""
        turns = {item.locator for item in put.evidence}
        first = [
            revision
            for revision in self._revisions(record)
            if revision.op == "put" and any(item.locator in turns for item in revision.evidence)
        ]
        if not first or first[-1].extracted:
            return put.model_copy(update={"corrects": None})
        earlier = first[-1]
        given = put.model_dump(include=set(_WORDING), exclude_none=True)
        if earlier.basis is Basis.STATED:
            # What stands as a person's word keeps its wording, and gains only what it lacks.
            said = {name for r in first for name in ("title", "body") if r.fields.get(name)}
            given = {name: value for name, value in given.items() if name not in said}
        differs = any(earlier.fields.get(name) != value for name, value in given.items())
        corrects = {"corrects": earlier.revision if differs else None}
        return put.model_copy(update=dict.fromkeys(_WORDING) | given | corrects)

    def _overrules_a_person(self, change: Change, record: Record) -> bool:
        if record.basis is not Basis.STATED or isinstance(change, Connect):
            return False
        if isinstance(change, Put):
            corrected = [r for r in self._revisions(record) if r.revision == change.corrects]
            said = corrected[0].fields.get("status") if corrected else None
            return bool(said and change.status and change.status != said)
        return change.op == "retract" or self._is_edited(record)

    def _is_settled(self, record: Record) -> bool:
        return self._is_edited(record) or record.standing is Standing.RETRACTED

    def _is_edited(self, record: Record) -> bool:
        return any(revision.token != GROVE.token for revision in self._revisions(record))

    def _revisions(self, record: Record) -> Sequence[Revision]:
        return self._graph.timelines.revisions(record.id)

    def _record(self, name: str | None) -> Record | None:
        try:
            found = locate(self._graph, name or "")
        except (NotFound, InvalidInput):
            return None
        return self._graph.records([found]).get(found)


def _type(name: str) -> str:
    return name.partition(":")[0].rpartition("/")[2]  # of any text: the reconciler judges the id


def _names(change: Change) -> dict[str, str]:
    return {field: getattr(change, field, None) or "" for field in _NAMING}


def _renamed(change: Change, ids: Mapping[str, str]) -> Change:
    names = _names(change).items()
    return change.model_copy(update={field: ids[name] for field, name in names if name in ids})
