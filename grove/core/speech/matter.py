"""What a claim is about, and what it would do, in the terms that the checks on a quote need."""

from dataclasses import dataclass

from grove.core.speech import cues
from grove.core.speech.words import Words, names, words

_SEVERAL = 2  # words in common, which are seldom chance


@dataclass(frozen=True, slots=True)
class Wording:
    """The texts of a record, or those that one claim gives it."""

    title: str = ""
    labels: tuple[str, ...] = ()  # its key, aliases and earlier titles
    details: tuple[str, ...] = ()  # its body and attributes

    def __or__(self, newer: "Wording") -> "Wording":
        labels = (*self.labels, self.title, *newer.labels)
        return Wording(newer.title or self.title, labels, (*self.details, *newer.details))

    @property
    def headline(self) -> Words:
        return words("\n".join([self.title, *self.labels]))

    @property
    def all_words(self) -> Words:
        return self.headline | words("\n".join(self.details))

    @property
    def says_no(self) -> bool:
        return cues.is_negative(self.title) or cues.has(self.title, "avoidance", "keeping")

    def is_touched_by(self, text: str) -> bool:
        """Whether they have one word in common."""
        return (words(text) & self.all_words).weight >= 1 or self.is_named_in(text)

    def is_named_in(self, text: str) -> bool:
        """Whether the text has enough in common with it to be speaking of it."""
        heard = words(text)
        if self.is_named_fully_in(text) or names(self.title) & heard or names(text) & self.headline:
            return True
        if (heard & self.headline).weight > heard.weight / 2:
            return True
        labels = filter(None, map(words, (self.title, *self.labels)))
        return any((label & heard).weight >= label.weight / 2 for label in labels)

    def is_named_fully_in(self, text: str) -> bool:
        return (words(text) & self.all_words).weight >= _SEVERAL


@dataclass(frozen=True, slots=True)
class Matter:
    """A claim, as far as a person's words must bear it out."""

    standing: Wording  # the record before the claim; for a plain link, both its ends
    claimed: Wording = Wording()  # what the claim sets, or the record that takes its place
    protected: bool = False  # the record is a decision or a convention
    rejects: bool = False  # it turns down what was only proposed
    ends: bool = False  # it retires, retracts or reverses what was decided
    rewrites: bool = False  # it gives another value to what was decided
    replaces: bool = False  # it supersedes or merges away what was decided

    @property
    def overturns(self) -> bool:
        return self.ends or self.rewrites or self.replaces

    @property
    def wording(self) -> Wording:
        return self.standing | self.claimed
