"""Sentences, clauses, and the words that show what a text is about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from grove.core.speech import cues
from grove.core.terms import query_terms

_SENTENCE_END = re.compile(r"(?<=[^\d\s][.!?؟।])\s+|(?<=\d[!?])\s+|(?<=[。！？])|\s*\n\s*")
_CLAUSE_END = re.compile(r"[,;:，、；：(]|\s[-–—]+\s|—")
_TOKEN = re.compile(r"[^\s,;:/_()\[\]{}<>\"`*!?¿¡。，、！？-]+")
_ADDRESS = re.compile(r"https?://\S+")
_LATIN_NAME = re.compile(r"[A-Z][A-Za-z0-9]+")
_LATIN_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]+")
_OTHER_SCRIPT = re.compile("[\u0370-\u17ff\u3040-\ud7af]{2}")
_SHORTEST_STEM = 4
# A script without spaces gives a term for each pair of letters, so each counts for less.
_PAIR_OF_THAI = re.compile("[\u0e00-\u17ff]{1,2}")
_PAIR_OF_CJK = re.compile("[\u3005-\ud7af\uf900-\ufaff]{1,2}")
_ONLY_HIRAGANA = re.compile("[\u3040-\u309f]+")  # endings and particles


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if sentence.strip()]


def clauses(text: str) -> list[str]:
    """In plain, lower-case form."""
    found = []
    for sentence in sentences(text):
        for part in _CLAUSE_END.split(cues.plain(sentence)):
            found += cues.pattern("joining").split(part)
    return [clause.strip() for clause in found if clause.strip()]


def is_question(sentence: str) -> bool:
    return sentence.rstrip("*_`)\"'” !").endswith(("?", "？", "؟"))


@dataclass(frozen=True, slots=True)
class Words:
    """The terms of a text that name something, each with its weight. A full word weighs 1."""

    weights: dict[str, float]

    def __bool__(self) -> bool:
        return bool(self.weights)

    def __and__(self, other: "Words") -> "Words":
        return Words({term: weight for term, weight in self.weights.items() if term in other})

    def __sub__(self, other: "Words") -> "Words":
        return Words({term: weight for term, weight in self.weights.items() if term not in other})

    def __or__(self, other: "Words") -> "Words":
        return Words(self.weights | other.weights)

    def __contains__(self, term: str) -> bool:
        return term in self.weights or any(_same_stem(term, own) for own in self.weights)

    @property
    def weight(self) -> float:
        return sum(self.weights.values())


@lru_cache(maxsize=512)
def words(text: str) -> Words:
    weights: dict[str, float] = {}
    for token in _TOKEN.findall(_ADDRESS.sub(" ", text)):
        spelt = cues.plain(token).strip(".'")
        for term in query_terms(cues.numbers().get(spelt, spelt)):
            if term not in _empty_terms() and (weight := _weight(term, token)):
                weights[term] = weight
    return Words(weights)


def names(text: str) -> Words:
    """Products, people and acronyms, known by capitals that no sentence's start explains."""
    return words(" ".join(name for sentence in sentences(text) for name in _names(sentence)))


@cache
def endings() -> Words:
    return words(" ".join(cues.entries("ending")))


def figures(text: str) -> Words:
    return Words({term: 1 for term in words(text).weights if term[0].isdigit()})


def _names(sentence: str) -> Iterator[str]:
    if _OTHER_SCRIPT.search(sentence):
        yield from _LATIN_WORD.findall(sentence)  # what is left untranslated is a name
        return
    is_heading = sentence.istitle() or sentence.isupper()
    if is_heading and len(sentence.split()) > 2:
        return
    for name in _LATIN_NAME.finditer(sentence):
        opens = not any(letter.isalpha() for letter in sentence[: name.start()])
        if not opens or not name[0].istitle():
            yield name[0]


@cache
def _empty_terms() -> frozenset[str]:
    lists = ("filler", "assent", "negation", "keeping")
    listed = [entry for name in lists for entry in cues.entries(name) if " " not in entry]
    return frozenset(query_terms(" ".join(listed)))


def _weight(term: str, token: str) -> float:
    if _ONLY_HIRAGANA.fullmatch(term):
        return 0
    if _PAIR_OF_THAI.fullmatch(term):
        return 0.25
    if _PAIR_OF_CJK.fullmatch(term) or term.isdigit():
        return 0.5
    # In most languages the shortest words are function words, unless they are acronyms.
    letters = len(token.strip(".'"))
    if letters > 3 or (letters > 1 and token.isupper()):
        return 1 if len(term) > 1 else 0
    return 0.5 if letters == 3 else 0


def _same_stem(first: str, second: str) -> bool:
    """One begins with the other, or they differ in an ending, since only English is stemmed."""
    shorter, longer = sorted((first, second), key=len)
    if len(shorter) < _SHORTEST_STEM or shorter[0].isdigit():
        return False
    may_inflect = len(shorter) > _SHORTEST_STEM and len(longer) - len(shorter) <= 1
    return longer.startswith(shorter[:-1] if may_inflect else shorter)
