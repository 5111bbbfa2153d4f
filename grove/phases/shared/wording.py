"""How two short texts stand to each other, judged by their words alone."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from grove.core.ids import canonical
from grove.core.terms import query_terms


class Relation(Enum):
    SAME = auto()  # apart from case, punctuation, inflection or a slip of spelling
    NEAR = auto()  # much alike, and nothing sets them apart
    OPPOSITE = auto()  # the same, but one denies what the other says
    DISTINCT = auto()  # a number, a date, a negation or an opposite word sets them apart
    UNLIKE = auto()


def _listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


_FILLERS = _listed("a an the is are be do does we our will should must always please pls also")
_NEGATIONS = _listed("not no never")
_DATES = _listed("""
    january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec spring summer autumn winter
    monday tuesday wednesday thursday friday saturday sunday today yesterday tomorrow
    one two three four five six seven eight nine ten first second third ii iii iv
""")
# Of two texts that differ by one such pair, only one can hold.
_CONTRARIES = _listed("""
    enable/disable allow/forbid allow/deny allow/ban use/avoid with/without on/off up/down
    before/after include/exclude accept/reject pass/fail succeed/fail true/false keep/drop
    require/forbid required/optional increase/decrease public/private faster/slower
""")
# Both may hold, but they are about different things.
_COUNTERPARTS = _listed("""
    import/export encrypt/decrypt encode/decode upload/download upgrade/downgrade start/stop
    read/write add/remove open/close input/output inbound/outbound internal/external login/logout
    min/max minimum/maximum old/new east/west north/south primary/replica staging/production
""")
_NEGATING_PREFIXES = ("un", "in", "im", "non", "dis")
_CONTRACTED_NOT = re.compile(r"\b(?:can['’]?t|cannot|won['’]t)\b|n['’]t\b|(?<=\bdo)nt\b")
_WORD = re.compile(r"\d+(?:[.:/-]\d+)+|[^\W_]+[+#]*|[<>=≤≥]")
_LONGEST_TEXT = 2_000
_SHORTEST_WITH_A_SLIP = 6
_NEAR_SCORE = 75


class _Wording(NamedTuple):
    words: tuple[str, ...]  # without fillers and negations
    stems: tuple[str, ...]
    negated: bool
    figures: tuple[str, ...]


def relation(first: str, second: str) -> Relation:
    one, other = _read(first), _read(second)
    if one.figures != other.figures:
        return Relation.DISTINCT
    if canonical(first) == canonical(second):
        return Relation.SAME
    flipped = one.negated != other.negated
    differing = _differing(one, other)
    if differing == []:
        return Relation.OPPOSITE if flipped else Relation.SAME
    if differing and len(differing) == 1 and _are_contrary(*differing[0]):
        return Relation.DISTINCT if flipped else Relation.OPPOSITE
    if flipped or _hold_opposite_words(one, other):
        return Relation.DISTINCT
    score = fuzz.token_sort_ratio(" ".join(one.stems), " ".join(other.stems))
    return Relation.NEAR if one.stems and score >= _NEAR_SCORE else Relation.UNLIKE


def says_the_same(first: str, second: str) -> bool:
    """The same, or one adds a few words to the other. A word put in another's place is a change."""
    found = relation(first, second)
    if found is not Relation.NEAR:
        return found is Relation.SAME
    return includes(first, second) or includes(second, first)


def includes(longer: str, shorter: str) -> bool:
    """The longer has all the shorter's words in their order, and denies just what that denies."""
    whole, part = _with_denials(longer), _with_denials(shorter)
    remaining = iter(whole)
    if not part or not all(stem in remaining for stem in part):
        return False
    # "Use pnpm, never npm" includes "use pnpm". "Never use pnpm" does not.
    end = len(whole) - len(list(remaining))
    return whole[:end].count("not") == part.count("not")


def _with_denials(text: str) -> list[str]:
    words = _WORD.findall(_CONTRACTED_NOT.sub(" not", text[:_LONGEST_TEXT].casefold()))
    return ["not" if word in _NEGATIONS else _stem(word) for word in words if word not in _FILLERS]


def figures(text: str) -> tuple[str, ...]:
    """The numbers, versions and dates in a text, in order."""
    return _read(text).figures


@lru_cache(maxsize=4_096)
def _read(text: str) -> _Wording:
    folded = unicodedata.normalize("NFKC", text[:_LONGEST_TEXT]).casefold()
    found = _WORD.findall(_CONTRACTED_NOT.sub(" not", folded))
    if found[-1:] == ["a"]:
        found[-1] = "a."  # "plan A" ends with a name, not an article
    words = tuple(word for word in found if word not in _FILLERS and word not in _NEGATIONS)
    return _Wording(
        words,
        tuple(map(_stem, words)),
        sum(word in _NEGATIONS for word in found) % 2 == 1,
        tuple(word for word in words if word in _DATES or any(map(str.isdigit, word))),
    )


@lru_cache(maxsize=16_384)  # two texts are compared word against word
def _stem(word: str) -> str:
    is_english = word.isascii() and word.isalpha()
    return next(iter(query_terms(word)), word) if is_english else word


def _differing(one: _Wording, other: _Wording) -> list[tuple[str, str]] | None:
    """The words that differ place by place, or None if the texts do not line up."""
    if not one.words or len(one.words) != len(other.words):
        return None
    places = zip(one.words, other.words, one.stems, other.stems, strict=True)
    return [(a, b) for a, b, stem, rival in places if stem != rival and not _is_slip(a, b)]


def _is_slip(first: str, second: str) -> bool:
    short, long = sorted((first, second), key=len)
    both = short + long
    if len(short) < _SHORTEST_WITH_A_SLIP or not (both.isascii() and both.isalpha()):
        return False
    shortened = long.startswith(short) and len(long) - len(short) <= 2
    return shortened or (short[0] == long[0] and OSA.distance(short, long) == 1)


def _are_contrary(first: str, second: str) -> bool:
    short, long = sorted((first, second), key=len)
    prefixed = len(short) > 3 and any(long == prefix + short for prefix in _NEGATING_PREFIXES)
    return prefixed or frozenset((_stem(first), _stem(second))) in _pairs(_CONTRARIES)


def _hold_opposite_words(one: _Wording, other: _Wording) -> bool:
    return any(
        _are_contrary(a, b) or frozenset((_stem(a), _stem(b))) in _pairs(_COUNTERPARTS)
        for a in set(one.words) - set(other.words)
        for b in set(other.words) - set(one.words)
    )


@lru_cache
def _pairs(listed: frozenset[str]) -> set[frozenset[str]]:
    return {frozenset(map(_stem, pair.split("/"))) for pair in listed}
