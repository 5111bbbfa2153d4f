"""What is to go, and everything that must go with it."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from grove.core.ids import SHARED, is_link
from grove.core.revisions import Evidence, Revision, flatten, nest
from grove.core.turns import Turn, normalise_quote
from grove.core.values import Basis
from grove.store import Tx
from grove.store.policies import FORGOTTEN, nothing, strings

Matcher = Callable[[str], bool]
# For each revision that changes, by subject and number: what it becomes, or None if it goes.
Edits = dict[tuple[str, int], Revision | None]
_TELLING = 6  # characters; a shorter quote could come from anywhere
_CLAIMS = ("put", "link", "unlink")


def named_records(revision: Revision) -> list[str]:
    return [revision.fields[end] for end in ("from", "to", "by") if end in revision.fields]


class Quote(NamedTuple):
    """As it is compared."""

    text: str
    inner_words: frozenset[str]  # the first and the last may be cut

    @classmethod
    def of(cls, evidence: Evidence) -> "Quote":
        quote = evidence.quote or ""
        return cls(normalise_quote(quote), frozenset(map(normalise_quote, quote.split()[1:-1])))


class Said:
    """Finds a quote of the turns that does not name its turn."""

    def __init__(self, turns: Collection[Turn]) -> None:
        self._turns = turns

    def holds(self, quote: Quote) -> bool:
        # The words are checked first, since searching the whole text for every quote is slow.
        is_plausible = len(quote.text) >= _TELLING and quote.inner_words <= self._words
        return is_plausible and quote.text in self._text

    @cached_property
    def _text(self) -> str:
        return "\0".join(normalise_quote(turn.text) for turn in self._turns)

    @cached_property
    def _words(self) -> set[str]:
        return set(map(normalise_quote, {word for t in self._turns for word in t.text.split()}))


@dataclass(slots=True)
class ForgetPlan:
    """What one transaction erases. It reads just the subjects that this may concern."""

    tx: Tx
    matches: Matcher = nothing
    earlier: Edits = field(default_factory=dict)  # count as made, for a listing that makes none
    ledger: dict[str, list[Revision]] = field(default_factory=dict)  # of the subjects read so far
    turns: dict[str, Turn] = field(default_factory=dict)
    edits: Edits = field(default_factory=dict)

    def load(self, subjects: Collection[str]) -> list[Revision]:
        """Returns all their revisions, as they are."""
        unread = [subject for subject in subjects if subject not in self.ledger]
        for subject, stored in self.tx.revisions.of(unread).items():
            self.ledger[subject] = _edited(stored, self.earlier)
        return [revision for subject in subjects for revision in self.ledger[subject]]

    def load_around(self, subjects: Collection[str]) -> list[Revision]:
        """Returns the revisions of their links, and of whatever else names or cites them."""
        revisions = self.tx.revisions
        return self.load(revisions.slots_touching(subjects) | revisions.mentioning(subjects))

    def revisions(self) -> Iterator[Revision]:
        return (revision for revisions in self.ledger.values() for revision in revisions)

    def remaining(self, subject: str) -> list[Revision]:
        return _edited(self.ledger[subject], self.edits)

    def touched(self) -> set[str]:
        return {subject for subject, _ in self.edits}

    def gone(self) -> set[str]:
        return {subject for subject in self.touched() if not self.remaining(subject)}

    def drop(self, revisions: Iterable[Revision]) -> None:
        for revision in list(revisions):
            self.edits[revision.subject, revision.revision] = None

    def edit(self, revision: Revision, **update: Any) -> None:
        key = (revision.subject, revision.revision)
        current = self.edits.get(key, revision)
        if current and any(getattr(current, name) != value for name, value in update.items()):
            self.edits[key] = current.model_copy(update={**update, "erased": True})

    def erase_text(self, revision: Revision) -> None:
        """Drops each part that matches. The rest stays, so a cleared blocker stays cleared."""
        matches, fields = self.matches, revision.fields
        if revision.op in ("put", "verify"):
            fields = nest(dict(self._erased(flatten(fields))))
        self.edit(
            revision,
            fields=fields,
            evidence=[item for item in revision.evidence if not self._cites(item)],
            reason=None if matches(revision.reason or "") else revision.reason,
            author="" if matches(revision.author) else revision.author,
            settled_fields=[
                "-" if self._holds(name, None) else name for name in revision.settled_fields
            ],
        )

    def disown(self, revision: Revision) -> None:
        """A shared record that others use keeps its fields, and loses the project's words."""
        self.edit(revision, evidence=[], reason=None, project=SHARED)

    def close(self) -> None:
        """Adds what cannot stay without what is going. First load what may quote it unchecked."""
        self.load(self.tx.revisions.mentioning(self.turns))
        self._drop_extracted()
        said = Said(self.turns.values())
        for subject in self.ledger:
            for revision in self.remaining(subject):
                kept = [
                    item
                    for item in revision.evidence
                    if item.locator not in self.turns
                    and (item.checked or not said.holds(Quote.of(item)))
                ]
                self.edit(revision, evidence=kept)
        self._drop_claimless()
        self._drop_what_retells()
        gone = self.gone()
        self.drop(r for r in self.revisions() if not gone.isdisjoint(named_records(r)))
        self._drop_claimless()

    def _drop_extracted(self) -> None:
        """Extraction copies text from each turn that it cites, so any one of them takes it."""
        extracted = [revision for revision in self.revisions() if revision.extracted]
        self.drop(r for r in extracted if any(item.locator in self.turns for item in r.evidence))
        for subject in {revision.subject for revision in extracted} & self.touched():
            remaining = self.remaining(subject)
            if not is_link(subject) and not any("title" in r.fields for r in remaining):
                self.drop(remaining)  # it was only kept or closed, in no words of its own

    def _drop_what_retells(self) -> None:
        """Upkeep quotes records by their ids, and what it derives puts them in other words."""
        while True:
            gone = self.gone()
            self.load_around(gone)
            retelling = {
                revision.fields["from"]
                for revision in self.revisions()
                if revision.fields.get("verb") == "derived_from" and revision.fields["to"] in gone
            }
            self.load(retelling)
            for subject in self.ledger:
                for revision in self.remaining(subject):
                    kept = [item for item in revision.evidence if item.locator not in gone]
                    self.edit(revision, evidence=kept)
                    if subject in retelling and revision.basis is Basis.DERIVED:
                        self.drop([revision])
            self._drop_claimless()
            if self.gone() == gone:
                return

    def _drop_claimless(self) -> None:
        for subject in self.touched():
            remaining = self.remaining(subject)
            if not any(r.op in _CLAIMS and (r.fields or is_link(subject)) for r in remaining):
                self.drop(remaining)

    def _erased(self, fields: dict[str, Any]) -> Iterator[tuple[str, Any]]:
        for name, value in fields.items():
            if not self._holds(name, value):
                yield name, value
            elif name == "aliases":
                yield name, [alias for alias in value if not self.matches(alias)]
            elif name in ("title", "body") or (
                name.startswith("attributes.") and not self._holds(name, None)
            ):
                yield name, FORGOTTEN  # with no value at all, an outdated one would show again

    def _holds(self, name: str, value: Any) -> bool:
        if name in ("status", "valid_to"):
            return False  # the ontology's words and dates, and nobody's text
        key = [name.removeprefix("attributes.")] if name.startswith("attributes.") else []
        texts = strings(list(value.values()) if name == "verify" and value else value)
        return any(map(self.matches, [*key, *texts]))

    def _cites(self, evidence: Evidence) -> bool:
        return any(map(self.matches, strings([evidence.source, evidence.locator, evidence.quote])))


def _edited(revisions: list[Revision], edits: Edits) -> list[Revision]:
    edited = (edits.get((revision.subject, revision.revision), revision) for revision in revisions)
    return [revision for revision in edited if revision]
