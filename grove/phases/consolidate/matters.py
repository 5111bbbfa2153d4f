"""Joins a later statement to an earlier one on the same matter, so that the two travel together."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from grove.core.extracted import private_mark
from grove.core.records import Record
from grove.core.values import Flag
from grove.graph import Graph
from grove.graph.lookups import records_with
from grove.phases.shared.plans import Plan, connect, pair_key
from grove.phases.shared.records import pointing_to, stands
from grove.phases.shared.wording import Relation, relation
from grove.recall.embedding.embedder import Vectors
from grove.recall.recaller import Recaller
from grove.recall.statements.scorer import unit_vectors
from grove.recall.text.wording import announces_a_change, subject_terms

REVISITS = "related_to"
# Stored as a reason, and recognised by it, so the wording must never change.
_SAME_MATTER = "a later statement on the same matter"
_RULES = ("convention", "decision")
_COMPARED = 20
_RARE = 2  # of the records compared, at most this many hold a word that names a matter
_CLOSE, _NEAR = 0.72, 0.5  # cosines


class TitleVectors:
    """Embeds each title once in a run, though it is compared with many."""

    def __init__(self, recaller: Recaller) -> None:
        self._recaller = recaller
        self._known: dict[str, Vectors] = {}

    def of(self, titles: Sequence[str]) -> Vectors | None:
        """None unless the model is at hand."""
        if new := sorted(set(titles) - self._known.keys()):
            if (vectors := self._recaller.vectors(new)) is None:
                return None
            self._known.update(zip(new, vectors, strict=True))
        return np.stack([self._known[title] for title in titles])


def same_matter(graph: Graph, titles: TitleVectors, record: Record) -> Iterator[Plan]:
    """Logs arrive in any order, so the record may be the earlier or the later of a pair."""
    if not _is_a_statement(record):
        return
    terms = subject_terms(record.title)
    others = [
        other
        for other in records_with(graph, terms, _COMPARED)
        if other.id != record.id and _is_a_statement(other) and _may_be_joined(record, other)
    ]
    if not others:
        return
    vectors = titles.of([record.title, *(other.title for other in others)])
    cosines = [0.0] * len(others)
    if vectors is not None:
        cosines = list(unit_vectors(vectors[1:]) @ unit_vectors(vectors[:1])[0])
    holders = Counter(term for other in others for term in subject_terms(other.title))
    rare = {term for term in terms if holders[term] <= _RARE}
    for other, cosine in zip(others, cosines, strict=True):
        earlier, later = sorted((record, other), key=lambda each: (each.state_from, each.id))
        if Flag.NOTED in later.flags and _are_on_one_matter(earlier, later, rare, cosine):
            link = connect(later.id, REVISITS, earlier.id, [pointing_to(later)])
            yield Plan(
                "same_matter",
                pair_key("matter", earlier, later),
                [link.model_copy(update={"reason": _SAME_MATTER})],
                [later, earlier],
                unless_linked_by=(REVISITS, "supersedes", "same_as"),
            )


def later_statements(graph: Graph, records: Sequence[Record]) -> dict[str, Record]:
    """By record: the last statement on its matter, if that was made after it."""
    links = graph.links(record.id for record in records)
    others = {
        key: [link.other(key) for link in own if link.reason == _SAME_MATTER]
        for key, own in links.items()
    }
    found = graph.records(other for each in others.values() for other in each)
    latest = {}
    for record in records:
        noted = [found[k] for k in others[record.id] if k in found and Flag.NOTED in found[k].flags]
        later = [each for each in noted if stands(each) and each.state_from > record.state_from]
        if later:
            latest[record.id] = max(later, key=lambda each: each.state_from)
    return latest


def _is_a_statement(record: Record) -> bool:
    is_a_rule = record.type in _RULES and record.active and not record.extracted
    return stands(record) and (Flag.NOTED in record.flags or is_a_rule)


def _may_be_joined(record: Record, other: Record) -> bool:
    """Never two people's private words."""
    marks = {private_mark(record.id), private_mark(other.id)} - {None}
    return len(marks) < 2 and Flag.NOTED in (*record.flags, *other.flags)


def _are_on_one_matter(earlier: Record, later: Record, rare: set[str], cosine: float) -> bool:
    old, new = set(subject_terms(earlier.title)), set(subject_terms(later.title))
    shared = old & new
    if cosine >= _CLOSE or relation(earlier.title, later.title) is Relation.OPPOSITE:
        return True
    mostly_shared = len(shared) >= 2 and 2 * len(shared) >= max(len(old), len(new))
    is_a_change = announces_a_change(later.title)
    names_it = bool(shared & rare) and (cosine >= _NEAR or (is_a_change and cosine == 0))
    return mostly_shared or (names_it and is_a_change)
