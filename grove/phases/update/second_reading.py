"""Fits the claims of a second reading to the first one's records.

A prompt asks the model to reuse ids. This holds where it does not: the same words give no second
record, and nothing that a person or an agent has since done to a record is undone.
"""

from collections.abc import Mapping, Sequence

from rapidfuzz import fuzz

from grove.core.callers import GROVE
from grove.core.changes import Change, Connect, Put
from grove.core.errors import InvalidInput, NotFound
from grove.core.ids import RecordId, canonical
from grove.core.records import Record
from grove.core.revisions import Revision
from grove.core.turns import Turn, normalise_quote
from grove.core.values import Basis, Standing
from grove.graph import Graph
from grove.graph.lookups import records_citing
from grove.graph.names import locate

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
        twins = self._twins(changes)
        fitted: list[Change] = []
        held = set()
        for change in (_renamed(change, twins) for change in changes):
            record = self._record(change.from_ if isinstance(change, Connect) else change.id)
            if record is None or (record.extracted and record.id not in self._earlier):
                fitted.append(change)
                continue
            is_settled = self._is_edited(record) or record.standing is Standing.RETRACTED
            if is_settled and record.id in self._earlier:
                continue
            if isinstance(change, Put):
                change = self._as_correction(change, record)
            if self._overrules_a_person(change, record):
                held.add(len(fitted))
            fitted.append(change)
        return fitted, frozenset(held)

    def _twins(self, changes: Sequence[Change]) -> dict[str, str]:
        """For each new id, the earlier record of the same words. One sentence may give several."""
        puts = [change for change in changes if isinstance(change, Put) and change.id]
        known = {put.id: record.id for put in puts if (record := self._record(put.id))}
        pairs = [
            (fuzz.token_set_ratio(put.title or "", record.title), put.id or "", record.id)
            for put in puts
            for record in self._earlier.values()
            if put.id not in known and self._rest_on_the_same_words(put, record)
        ]
        twins: dict[str, str] = {}
        for _, new, old in sorted(pairs, reverse=True):
            if new not in twins and old not in (*twins.values(), *known.values()):
                twins[new] = old
        return twins

    def _rest_on_the_same_words(self, put: Put, record: Record) -> bool:
        if RecordId.parse(put.id or "").type != record.type:
            return False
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


def _renamed(change: Change, twins: Mapping[str, str]) -> Change:
    names = {field: getattr(change, field, None) or "" for field in _NAMING}
    return change.model_copy(update={f: twins[name] for f, name in names.items() if name in twins})
